"""`why`, laid out to stand beside the filing: each figure over the numbers that it rests on."""

from collections.abc import Iterable

from tieout.domain.analyses import Analysis, Answer, CompounderScore, Finding
from tieout.domain.base import Frozen, record
from tieout.domain.calls import ModelCall
from tieout.domain.documents import Evidence
from tieout.domain.errors import BadInput
from tieout.domain.facts import Fact, Figure, fact_address
from tieout.domain.filings import Filing, Restatement, RiskChange
from tieout.domain.formatting import format_amount, format_answer, format_exact, format_figure
from tieout.domain.metrics import METRICS
from tieout.domain.panel import Cell, Status
from tieout.reports.links import element_link, filing_link, quote_link
from tieout.reports.screens.measures import MEASURES, find, months_between
from tieout.research.fields import Trail, find_field
from tieout.research.outlines import CellReader
from tieout.research.why import Explanation, SourcedFact, explain, latest_with, unit_of
from tieout.store import Store


@record
class Place:
    """A number or a quote in a filing. One that only the XBRL data holds has no `start`."""

    text: str
    label: str  # a number's printed row, or a quote's year and Item
    element: str | None  # a number's XBRL tag
    filing: str
    url: str | None
    document: str
    start: int | None
    end: int | None


class Input(Frozen):
    """A Fact, which is the sum of its places."""

    label: str
    period: str
    text: str
    places: tuple[Place, ...]


class Working(Frozen):
    label: str
    text: str
    formula: str
    reason: str | None
    inputs: tuple[int, ...]  # among the tie-out's


class TieOut(Frozen):
    run_id: str
    ticker: str
    year: int | None
    status: Status
    title: str
    text: str | None  # its value
    statement: str | None
    reason: str | None
    analyst: str | None
    working: tuple[Working, ...]
    inputs: tuple[Input, ...]
    quotes: tuple[Place, ...]
    first: Place | None  # the one to show
    calls: tuple[ModelCall, ...]


def tie_out(
    store: Store, ticker: str, year: int | None, field: str, run: str, transcript: bool
) -> TieOut:
    """`field` is one that `why` takes, or the name of a measure, which a gap has too."""
    run_id, result, _ = latest_with(store, ticker, year, "", run)
    title, lack = "No result", result.reason
    if isinstance(result, Cell) and field in MEASURES:
        title, (field, value) = MEASURES[field].label, find(result, field)
        lack = value if isinstance(value, str) else None
    try:
        trail = find_field(result, field)
    except BadInput:
        if not result.reason:
            raise
        field, trail = "", find_field(result, "")
    why = explain(store, ticker, year, field, run_id, transcript)
    keys = [one.key for one in store.runs.noted(run_id, ticker=result.ticker) if one.year]
    cells = [result] if isinstance(result, Cell) else CellReader(store.results).outlines(keys)
    tie = traced(store, why, trail, cells)
    gap = {
        "status": result.status,
        "reason": result.reason or why.reason or lack,
        "first": tie.first or (_opening(result) if isinstance(result, Cell) else None),
    }
    return tie.model_copy(update=gap if field else gap | {"title": title, "text": None})


def traced(store: Store, why: Explanation, trail: Trail, cells: Iterable[Cell]) -> TieOut:
    """`cells` are those in which its numbers and quotes stand."""
    title, text = _heading(trail, why, store) if trail[1:] else ("", None)
    filings = _Filings(cells)
    facts = {fact_address(one.fiscal_year, one.fact): one for one in why.facts}
    figures = _with_parts(unit_of(trail), why.working) if trail[1:] else why.working
    used = [address for figure in figures for address in figure.inputs if address in facts]
    numbered = {address: n for n, address in enumerate(dict.fromkeys([*used, *facts]))}
    inputs = [filings.input(facts[address]) for address in numbered]
    quotes = [filings.quote(one.evidence) for one in why.quotes]
    working = [
        Working(
            label=figure.label,
            text=format_figure(figure, why.currency),
            formula=figure.formula.replace("_", " "),
            reason=figure.reason,
            inputs=tuple(numbered[one] for one in figure.inputs if one in numbered),
        )
        for figure in figures
    ]
    shown = [*(place for one in inputs for place in one.places), *quotes]
    if isinstance(clicked := trail[-1][1], Evidence):
        shown = [filings.quote(clicked)]
    if change := next((one for _, one in trail if isinstance(one, Restatement)), None):
        inputs, quotes = filings.restated(change), []
        shown = list(inputs[trail[-1][0] != "before"].places)
    return TieOut(
        run_id=why.run_id,
        ticker=why.ticker,
        year=why.year,
        status="ok",
        title=title,
        text=text,
        statement=None if why.statement == title else why.statement,
        reason=why.reason,
        analyst=why.analyst,
        working=tuple(working),
        inputs=tuple(inputs),
        quotes=tuple(quotes),
        first=min(shown, key=lambda one: one.start is None, default=None),
        calls=why.calls,
    )


def _opening(cell: Cell) -> Place | None:
    """With nothing to mark, the filing is still there to be read."""
    if not cell.document:
        return None
    name, url = _name(cell.filing, f"FY{cell.year}"), filing_link("", cell.filing).url
    return Place("", "Nothing in it is marked", None, name, url, cell.document, 0, 0)


def _with_parts(unit: object, figures: tuple[Figure, ...]) -> tuple[Figure, ...]:
    """The scanner's total is the sum of its parts, which are not Figures."""
    if not isinstance(unit, CompounderScore):
        return figures
    parts = []
    for name, score in unit.parts.items():
        finding = unit.findings[name]
        inputs = tuple(dict.fromkeys(one for figure in finding.figures for one in figure.inputs))
        label, reason = f"{finding.title}, of 100", finding.statement if score is None else None
        parts.append(Figure(name, label, "number", score, "", inputs, reason))
    return (*parts, *figures)


def _heading(trail: Trail, why: Explanation, store: Store) -> tuple[str, str | None]:
    """What it is, and its value."""
    name = trail[-1][0]
    match unit_of(trail):
        case Figure() as figure:
            return figure.label, format_figure(figure, why.currency)
        case Fact() as fact:
            return METRICS[fact.metric].label, format_amount(fact.value, fact.unit)
        case Restatement(after=fact):
            return f"{METRICS[fact.metric].label}, as printed in each year", None
        case Answer() as answer:
            run = store.runs.get(why.run_id)
            asked = {one.name: one.text for one in run.order.questions} if run else {}
            return asked.get(trail[2][0], trail[2][0]), format_answer(answer)
        case CompounderScore(total_score=total) as score:
            return score.title, None if total is None else f"{total} of 600"
        case Analysis() as analysis:
            points = analysis.score.value if analysis.score else None
            return analysis.title, None if points is None else f"{points:.0f} of 100"
        case Finding(title=title) | RiskChange(title=title):
            is_part = trail[-2][0] == "parts" and why.value is not None
            return title, f"{why.value} of 100" if is_part else None
    label = METRICS[name].label if name in METRICS else name.replace("_", " ").capitalize()
    return label, None if why.value is None else str(why.value)


class _Filings:
    """Names the filing of each place."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        self._all = list(cells)
        self._cells = {cell.year: cell for cell in self._all}

    def input(self, sourced: SourcedFact) -> Input:
        fact, cell = sourced.fact, self._cells[sourced.fiscal_year]
        return _input(METRICS[fact.metric].label, fact, cell.filing, cell.year, cell.document)

    def restated(self, change: Restatement) -> list[Input]:
        """The same number in the two filings."""
        cell = next(one for one in self._all if one.changes and change in one.changes.restated)
        assert cell.changes
        was = change.before_row.source.document if change.before_row else None
        return [
            _input(
                f"As filed for FY{cell.year - 1}",
                change.before,
                cell.changes.prior,
                cell.year - 1,
                was,
            ),
            _input(
                f"As filed for FY{cell.year}", change.after, cell.filing, cell.year, cell.document
            ),
        ]

    def quote(self, evidence: Evidence) -> Place:
        source, cells = evidence.source, self._all
        own = [(one.filing, one.year) for one in cells if one.document == source.document]
        # Only what changed quotes a filing that is not a cell's own, and that is of one cell.
        before = [(one.changes.prior, one.year - 1) for one in cells if one.changes]
        filing, year = (own or before)[0]
        link = quote_link(evidence, filing, f"FY{year}")
        name = _name(filing, f"FY{year}")
        return Place(
            evidence.quote,
            link.text,
            None,
            name,
            link.url,
            source.document,
            source.start,
            source.end,
        )


def _input(label: str, fact: Fact, filing: Filing | None, year: int, document: str | None) -> Input:
    places = [
        Place(
            text=format_exact(one.value, fact.unit),
            label=one.label or label,
            element=one.element,
            filing=_name(filing, f"FY{year}"),
            url=element_link("", filing, one).url,
            document=document or "",
            start=one.start if document else None,
            end=one.end,
        )
        for one in fact.sources
    ]
    start, end = fact.period_start, fact.period_end
    period = f"{months_between(start, end)} months to {end}" if start else f"at {end}"
    text = format_exact(fact.value, fact.unit)
    return Input(label=label, period=period, text=text, places=tuple(places))


def _name(filing: Filing | None, year: str) -> str:
    return f"{filing.company}, {year} {filing.form}, filed {filing.filed}" if filing else year
