"""A step's output for a reader. Each figure has the address at which it can be explained."""

from collections.abc import Iterator
from math import ceil

from pydantic import JsonValue

from tieout.domain.analyses import BUILT_IN, Analysis, Answer, CompounderScore, Stance
from tieout.domain.base import Frozen
from tieout.domain.documents import Evidence
from tieout.domain.errors import BadInput
from tieout.domain.facts import Figure
from tieout.domain.formatting import NOT_AVAILABLE, format_figure
from tieout.domain.metrics import METRICS
from tieout.domain.panel import CompanySummary, Comparison, Standing, Status
from tieout.research.comparing import figure_in
from tieout.research.fields import Trail, children
from tieout.research.why import Explanation, explanation
from tieout.store import Store
from tieout.workflows.comparing import column_name
from tieout.workflows.grid import SCANNER, Entry, Grid
from tieout.workflows.packets import Packet, state_of
from tieout.workflows.views import Opened

PAGE = 25
SCORED = "+"  # ends the place of a company that is opened with its compounder score
HEADLINE = ("revenue", "net_income", "return_on_equity")


class Shown(Frozen):
    label: str
    text: str
    note: str | None = None  # why there is no value, or what it means
    # "2.0:ratios/net_margin": the first member of the third entry, and the way to the figure.
    address: str | None = None


class ShownPoint(Frozen):
    title: str
    statement: str
    stance: Stance | None = None
    address: str | None = None
    figures: tuple[Shown, ...] = ()
    quotes: tuple[Evidence, ...] = ()


class ShownSection(Frozen):
    title: str
    analyst: str | None = None
    summary: str = ""
    points: tuple[ShownPoint, ...] = ()
    figures: tuple[Shown, ...] = ()


class ShownEntry(Frozen):
    place: str
    label: str
    company: str | None
    status: Status
    reason: str | None
    rank: int | None
    headline: tuple[Shown, ...]


class EntryDetail(Frozen):
    sections: tuple[ShownSection, ...]
    members: tuple[ShownEntry, ...]


class StepOutput(Frozen):
    shape: tuple[int, int] | None
    total: int  # entries or records, on all pages
    pages: int
    entries: tuple[ShownEntry, ...]
    data: JsonValue
    state: dict[str, JsonValue]  # what agents and slots have put in it so far


def page_of(packet: Packet, page: int, store: Store) -> StepOutput:
    grid, data, state = packet.grid or Grid(), packet.data, state_of(packet.writes)
    total = len(data if isinstance(data, list) else grid.entries)
    own = slice(page * PAGE, (page + 1) * PAGE)
    return StepOutput(
        shape=packet.grid and packet.grid.shape,
        total=total,
        pages=ceil(total / PAGE),
        entries=tuple(Showing(grid, str(n), store).brief() for n in range(len(grid.entries))[own]),
        data=data[own] if isinstance(data, list) else data,
        state={} if state == data else state,
    )


class Showing:
    """One entry of a grid, by its place."""

    def __init__(self, grid: Grid, place: str, store: Store) -> None:
        self._grid, self._place, self._store = grid, place, store
        within = grid.entries
        for part in place.removesuffix(SCORED).split("."):
            if not part.isdecimal() or int(part) >= len(within):
                raise BadInput(f"The step's output has no entry {place}.")
            self._entry = within[int(part)]
            within = self._entry.members
        if place.endswith(SCORED):
            self._entry = _scored(self._entry, store)
        self._opened = Opened(self._entry, store)
        self._cell = self._opened.cell

    def brief(self) -> ShownEntry:
        entry, cell, figures = self._entry, self._cell, self._figures()
        scores = [one for name, (_, one) in figures.items() if "." in name]
        answers = [
            Shown(label=name, text=_said(one), address=self._at("answers", name))
            for name, one in (cell.answers if cell else {}).items()
        ]
        own = [figures[name][1] for name in HEADLINE if name in figures]
        if cell and entry.level == "company":
            own = [one.model_copy(update={"label": f"{one.label} {cell.year}"}) for one in own]
        return ShownEntry(
            **entry.model_dump(include={"status", "reason", "rank"}),
            place=self._place,
            label=entry.label,
            company=cell.filing.company if cell and cell.filing else None,
            headline=(*answers, *scores, *own[: max(1, len(own) - len(answers) - len(scores))]),
        )

    def detail(self) -> EntryDetail:
        cell, averages = self._cell, self._opened.averages
        sections = [self._section(*pair) for pair in reversed(self._opened.analyses.items())]
        if cell and cell.answers:
            points = tuple(
                ShownPoint(
                    title=f"{name}: {_said(one)}",
                    statement=one.explanation,
                    address=self._at("answers", name),
                    quotes=one.evidence,
                )
                for name, one in cell.answers.items()
            )
            sections.insert(0, ShownSection(title="Answers", points=points))
        if averages:
            means = tuple(
                Shown(
                    label=one.label,
                    text=format_figure(Figure("", "", one.unit, one.value), one.currency),
                    note=one.reason or f"The mean of {one.cells} of the {one.of} below",
                )
                for _, group in averages
                for one in group.values()
            )
            sections.append(ShownSection(title="Averages", figures=means))
        if own := tuple(one for name, (_, one) in self._figures().items() if "." not in name):
            sections.append(ShownSection(title=f"Figures of {cell and cell.year}", figures=own))
        members = tuple(one.brief() for one in self._members())
        return EntryDetail(sections=tuple(sections), members=members)

    def explain(self, path: str, run_id: str, *, transcript: bool) -> Explanation:
        """From the very results that the step gave, whatever later steps or runs have made."""
        names, opened = path.split("/"), self._opened
        trail: Trail = (
            ("", {"analyses": opened.analyses} if names[0] == "analyses" else self._cell),
        )
        for name in names:
            if name not in (below := dict(children(trail[-1][1]))):
                raise BadInput(f"{self._entry.label} has no field {path} in that step's output.")
            trail = (*trail, (name, below[name]))
        filings = [Opened(one, self._store).cell for one in self._entry.filings() if one.cell]
        cells = [one for one in filings if one] if names[0] == "analyses" else [self._cell]
        # A Fact's address holds its year but not its company.
        is_one_company = len({one.ticker for one in cells if one}) == 1
        year = self._entry.year if names[0] == "analyses" else self._cell and self._cell.year
        head = {"ticker": self._entry.ticker, "year": year, "run_id": run_id, "field": path}
        own = [one for one in cells if one and is_one_company]
        return explanation(self._store, head, trail, own, transcript)

    def _at(self, *path: object) -> str:
        return f"{self._place}:{'/'.join(map(str, path))}"

    def _members(self) -> "Iterator[Showing]":
        for place in range(len(self._entry.members)):
            yield Showing(self._grid, f"{self._place}.{place}", self._store)

    def _shown(self, figure: Figure, *path: object) -> Shown:
        text = format_figure(figure, self._cell and self._cell.currency)
        return Shown(label=figure.label, text=text, note=figure.reason, address=self._at(*path))

    def _figures(self) -> dict[str, tuple[float | None, Shown]]:
        """Its own, by the names that a comparison gives them. A score's name has a dot."""
        found: dict[str, tuple[Figure, tuple[str, ...]]] = {}
        for path, one in self._opened.analyses.items():
            if isinstance(one, CompounderScore):
                total = Figure("", "Compounder score", "number", one.total_score, reason=one.reason)
                found[f"{path}.total_score"] = total, ("analyses", path, "total_score")
            elif one.score:
                score = Figure("", one.title, "number", one.score.value, reason=one.score.reason)
                found[f"{path}.score"] = score, ("analyses", path, "score")
        if cell := self._cell:
            for group in ("metrics", "absent", "ratios"):
                names = [n for n in getattr(cell, group) if n in METRICS or n in cell.ratios]
                found |= {name: (figure_in(cell, name), (group, name)) for name in names}
        return {name: (one.value, self._shown(one, *path)) for name, (one, path) in found.items()}

    def _section(self, name: str, analysis: Analysis) -> ShownSection:
        findings = {("findings", key): one for key, one in analysis.findings.items()}
        for group in ("strengths", "risks"):
            findings |= {(group, str(n)): one for n, one in enumerate(getattr(analysis, group))}
        points = [
            ShownPoint(
                title=one.title,
                statement=one.statement,
                stance=one.stance,
                address=self._at("analyses", name, *path),
                figures=tuple(
                    self._shown(figure, "analyses", name, *path, "figures", place)
                    for place, figure in enumerate(one.figures)
                ),
                quotes=one.evidence,
            )
            for path, one in findings.items()
        ]
        table = self._table(analysis.table) if isinstance(analysis, Comparison) else []
        return ShownSection(
            title=" · ".join(filter(None, (analysis.title, analysis.verdict))),
            analyst=analysis.analyst,
            summary=(getattr(analysis, "answered", None) and getattr(analysis, "text", None))
            or analysis.summary,
            points=(*table, *points),
        )

    def _table(self, lines: tuple[Standing, ...]) -> list[ShownPoint]:
        """A figure ties out to the member that it was taken from."""
        addresses, waiting = {}, [self]
        for member in waiting:
            waiting += member._members()
            ticker, year = member._entry.ticker, member._cell and member._cell.year
            is_company = member._entry.level == "company"
            own = Showing(self._grid, member._place + SCORED, self._store) if is_company else member
            for path, (value, shown) in own._figures().items():
                addresses[ticker, year, column_name(path), value] = shown.address
        return [
            ShownPoint(
                title=f"{line.rank}. {line.label}" if line.rank else line.label,
                statement=line.comment or line.reason or "",
                figures=tuple(
                    Shown(
                        label=one.label,
                        text=format_figure(one, line.currency),
                        note=one.reason,
                        address=addresses.get((line.ticker, line.year, one.name, one.value)),
                    )
                    for one in line.figures
                ),
            )
            for line in lines
        ]


def _scored(company: Entry, store: Store) -> Entry:
    """A comparison scores the companies that no step has, and the grid does not keep the score."""
    cells = [one.year for one in company.filings() if one.status == "ok"]
    for _, key in () if SCANNER in company.summaries else store.runs.keys(company.ticker, None):
        summary = store.results.load(key, CompanySummary)
        score = summary.compounder_score
        if score and score.analyst == BUILT_IN and sorted(summary.years) == cells:
            return company.having(summaries=company.summaries | {SCANNER: key})
    return company


def _said(answer: Answer) -> str:
    value = answer.value
    if value is None:
        return answer.status.replace("_", " ") if answer.status != "answered" else NOT_AVAILABLE
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return (
        "; ".join(value)
        if isinstance(value, tuple)
        else value
        if isinstance(value, str)
        else f"{value:,f}"
    )
