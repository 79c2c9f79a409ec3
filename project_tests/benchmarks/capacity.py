"""The tables of docs/capacity.md, from what `scale` measures for a cell."""

from typing import NamedTuple

from genai_prices import Usage, calc_price

COMPANIES, YEARS = 6_000, 15
CELLS = COMPANIES * YEARS
MODELS = ("gpt-5-nano", "gpt-5-mini", "gpt-5")
TOKENS_A_MINUTE = (500_000, 10_000_000)  # two limits that a provider might set


class PerCell(NamedTuple):
    fill_cpu: float  # seconds, in all processes
    own_cpu: float  # the part of it in the run's own process, which more cores do not shorten
    export_seconds: float
    repeat_seconds: float
    lists: float  # requests for lists of filings, for a company rather than a cell
    requests_a_second: float
    store_bytes: float
    dagster_bytes: float
    export_bytes: float
    calls: float
    input_tokens: float
    output_tokens: float
    model_cpu: float
    model_bytes: float


def print_capacity(one):
    def time(what, working, seconds):
        took = f"{seconds / 3600:.1f} h" if seconds > 3600 else f"{seconds / 60:.0f} min"
        print(f"| {what} | {working} | {took} |")

    def each(what, seconds, cores=1):
        shared = f" ÷ {cores}" if cores > 1 else ""
        time(what, f"{CELLS:,} × {1000 * seconds:.3g} ms{shared}", CELLS * seconds / cores)

    print("\n| Limit | Working | Time |\n|---|---|---|")
    # Each company's first cell reads the year before too.
    requests = COMPANIES * (YEARS + 1 + one.lists)
    rate = one.requests_a_second
    working = f"{COMPANIES:,} × ({YEARS + 1} filings + {one.lists:.1f} lists) ÷ {rate:.1f} a second"
    time("EDGAR's rate", working, requests / rate)
    for cores in (2, 8):
        each(f"Reading and analyzing, on {cores} cores", one.fill_cpu, cores)
    each("Of that, the run's own process", one.own_cpu)
    each("The exports", one.export_seconds)
    each("The same command again", one.repeat_seconds)
    each("A model's prompts and checks, on 2 cores", one.model_cpu, 2)
    tokens = round(one.input_tokens + one.output_tokens, -2)
    for limit in TOKENS_A_MINUTE:
        working = f"{CELLS:,} × {tokens:,.0f} tokens ÷ {limit:,}"
        time(f"A model, at {limit:,} tokens a minute", working, CELLS * tokens / limit * 60)

    print("\n| Disk | A cell | In all |\n|---|---|---|")
    for what, size in {
        "The store": one.store_bytes,
        "Dagster's events": one.dagster_bytes,
        "One set of exports": one.export_bytes,
        "A model's calls and results": one.model_bytes,
    }.items():
        print(f"| {what} | {size / 1e3:,.0f} kB | {CELLS * size / 1e9:.1f} GB |")

    print(f"\nA cell: {one.calls:.1f} calls, {one.input_tokens:,.0f} tokens in, ", end="")
    print(f"{one.output_tokens:,.0f} out.\n")
    print("| Model | $ a million tokens, in and out | A cell | In all |\n|---|---|---|---|")
    for model in MODELS:
        tokens_in, tokens_out = (
            1000 * float(calc_price(Usage(**{kind: 1000}), model).total_price)
            for kind in ("input_tokens", "output_tokens")
        )
        cell = (one.input_tokens * tokens_in + one.output_tokens * tokens_out) / 1e6
        prices = f"{tokens_in:.2f}, {tokens_out:.2f}"
        print(f"| `{model}` | {prices} | ${cell:.4f} | ${CELLS * cell:,.0f} |")
