"""Phrases that the workbook and the note share."""

from collections import Counter
from collections.abc import Iterable, Sequence

from tieout.domain.analyses import BUILT_IN, Answer
from tieout.domain.facts import Figure
from tieout.domain.formatting import format_figure
from tieout.domain.panel import Cell, Panel
from tieout.domain.stored_cells import marks_of, picked

MOST_TICKERS_IN_A_TITLE = 6

ANSWER_STATUSES = {
    "answered": "Answered",
    "not_stated": "The filing does not say",
    "withheld": "Withheld: failed its check",
    "passages_only": "Passages only: no model was named",
}

SCORING = (
    "The compounder score is the sum of six parts, each from 0 to 100, over the years shown. A "
    "company with a part that cannot be judged has no total and no rank, as a gap is never scored "
    "as zero. No share price is used, so nothing here says whether a company is cheap."
)
FIGURES = (
    "Amounts are as each filing states them, in its own currency: nothing is converted. A later "
    "restatement or share split does not change an earlier year. Growth compares the periods "
    "printed in one filing. Years are fiscal years, as the filer names them."
)


def title_of(panel: Panel) -> str:
    tickers = list(panel.by_ticker())
    few = 0 < len(tickers) <= MOST_TICKERS_IN_A_TITLE
    return ", ".join(tickers) if few else f"{len(tickers):,} companies"


def span_of(years: Iterable[int]) -> str:
    ordered = sorted(years)
    return "–".join(f"FY{year}" for year in dict.fromkeys(ordered[:1] + ordered[-1:]))


def period_of(cell: Cell) -> str:
    is_quarter = cell.fiscal_period not in (None, "FY")
    return f"FY{cell.year} to {cell.fiscal_period}" if is_quarter else f"FY{cell.year}"


def analyst_name(panel: Panel) -> str:
    names = panel.analyst.split(", ")
    return " and ".join(
        "built-in rules" if name == BUILT_IN else f"the model {name.removeprefix('model:')}"
        for name in names
    )


def analyst_note(panel: Panel) -> str:
    if panel.analyst == BUILT_IN:
        return (
            "Tieout's built-in rules wrote every statement from the filings' figures and chose the "
            "quotes. No language model took part."
        )
    return (
        f"The statements are by {analyst_name(panel)}. Code computed every score and ratio, found "
        "each quote in its filing and matched each figure in the prose to its source. That shows "
        "that the words and numbers are there, not that the reasoning is sound."
    )


def coverage(panel: Panel) -> str:
    counts = Counter[str](mark.status for mark in panel.marks)
    gaps = [f"{counts[status]:,} {status}" for status in ("missing", "failed") if counts[status]]
    return ", ".join([f"{counts['ok']:,} of {counted(len(panel.cells), 'filing')} analyzed", *gaps])


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def figure_lines(figures: Iterable[Figure], currency: str | None) -> list[str]:
    return [f"{figure.label}: {format_figure(figure, currency)}" for figure in figures]


def answer_text(answer: Answer) -> str:
    if answer.value is None:
        return ANSWER_STATUSES[answer.status]
    if isinstance(answer.value, bool):
        return "Yes" if answer.value else "No"
    if isinstance(answer.value, tuple):
        return "; ".join(answer.value)
    return answer.value if isinstance(answer.value, str) else f"{answer.value.normalize():,f}"


def latest_read(cells: Sequence[Cell]) -> Cell | None:
    """A company's last cell that has a filing's contents."""
    return next(iter(each_latest_read(cells)), None)


def each_latest_read(cells: Sequence[Cell]) -> Sequence[Cell]:
    """The `latest_read` of every company that has one."""
    latest = {mark.ticker: place for place, mark in enumerate(marks_of(cells)) if mark.document}
    return picked(cells, latest.values())


def summary_currency(cells: Sequence[Cell]) -> str | None:
    """The currency of figures that span a company's years, unless it changed between them."""
    currencies = {mark.currency for mark in marks_of(cells) if mark.currency}
    return currencies.pop() if len(currencies) == 1 else None


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
