"""One company in one run: its trends, its analyses of a year, and what changed in that year."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Literal

from tieout.domain.analyses import Analysis, CompounderScore, Finding, Stance
from tieout.domain.base import Frozen
from tieout.domain.errors import BadInput
from tieout.domain.formatting import format_exact
from tieout.domain.metrics import METRICS
from tieout.domain.panel import Cell, CompanySummary, Status
from tieout.reports.key_figures import KEY_FIGURES
from tieout.reports.screens.measures import MEASURES, Measure, Spot, find, part_year, spot
from tieout.reports.screens.prose import Cited, Linker
from tieout.reports.screens.redline import Stretch, redline
from tieout.research.built_in import analyses_of
from tieout.research.outlines import CellReader
from tieout.store import Store


class Point(Frozen):
    field: str
    title: str
    statement: tuple[Cited, ...]
    stance: Stance
    score: int | None  # of a part of the scanner
    figures: tuple[Cited, ...]
    quotes: tuple[Cited, ...]


class Opinion(Frozen):
    """An analysis."""

    field: str
    title: str
    analyst: str
    summary: tuple[Cited, ...]
    verdict: str | None
    score: float | None
    points: tuple[Point, ...]
    strengths: tuple[Point, ...]
    risks: tuple[Point, ...]
    withheld: int


class Trend(Frozen):
    measure: Measure
    spots: dict[int, Spot]


class Redline(Frozen):
    field: str  # its sides are this with .before and .after
    kind: Literal["added", "dropped", "reworded", "restated", "split"]
    title: str
    stretches: tuple[Stretch, ...]


class CompanyPage(Frozen):
    ticker: str
    name: str | None
    years: dict[int, Status]
    trends: tuple[Trend, ...]
    scanner: Opinion | None
    factors: tuple[Opinion, ...]
    summary_reason: str | None
    # The rest is of one year.
    year: int
    reason: str | None
    analyses: tuple[Opinion, ...]
    risks: tuple[Redline, ...]
    risks_reason: str | None
    restated: tuple[Redline, ...]
    restated_reason: str | None


def company_page(store: Store, run_id: str, ticker: str, year: int | None) -> CompanyPage:
    """With no year, or one that the run lacks, the latest that has a filing."""
    keys = {one.year: one.key for one in store.runs.noted(run_id, ticker=ticker)}
    summary = store.results.load(keys.pop(None), CompanySummary) if None in keys else None
    cells = sorted(CellReader(store.results).whole([*keys.values()]), key=lambda one: one.year)
    if not cells:
        raise BadInput(f"Run {run_id[:8]} has no filing of {ticker}. Analyze it in the panel.")
    filed = [one for one in cells if one.filing]
    cell = next((one for one in cells if one.year == year), (filed or cells)[-1])
    overall = Linker(cells, filed[-1].currency if filed else None)
    yearly = Linker([cell], cell.currency)
    score, factors = (summary.compounder_score, summary.success_factors) if summary else (None, {})
    changes, document = cell.changes, cache(store.blobs.document)
    return CompanyPage(
        ticker=ticker,
        name=next((one.filing.company for one in reversed(cells) if one.filing), None),
        years={one.year: one.status for one in cells},
        trends=tuple(_trends(cells)),
        scanner=score and _opinion("compounder_score", score, overall),
        factors=tuple(_opinion(f"success_factors.{n}", a, overall) for n, a in factors.items()),
        summary_reason=summary.reason if summary else "This run has not summed up the company.",
        year=cell.year,
        reason=cell.reason,
        analyses=tuple(_opinion(n, a, yearly) for n, a in analyses_of(cell).items()),
        risks=tuple(
            Redline(
                field=f"changes.risks.{n}",
                kind=one.kind,
                title=one.title,
                stretches=redline(one, document),
            )
            for n, one in enumerate(changes.risks if changes else ())
        ),
        risks_reason=changes.risks_reason if changes else cell.reason,
        restated=tuple(
            Redline(
                field=f"changes.restated.{n}",
                kind=one.cause,
                title=f"{METRICS[one.after.metric].label}, {one.after.period_end}",
                stretches=(
                    Stretch("before", format_exact(one.before.value, one.before.unit)),
                    Stretch("after", format_exact(one.after.value, one.after.unit)),
                ),
            )
            for n, one in enumerate(changes.restated if changes else ())
        ),
        restated_reason=changes.restated_reason if changes else cell.reason,
    )


def _trends(cells: Sequence[Cell]) -> Iterable[Trend]:
    for name in KEY_FIGURES:
        spots = {
            c.year: spot(name, find(c, name).value, c.status, c.currency, part_year(c))
            for c in cells
        }
        if any(one.value is not None for one in spots.values()):
            yield Trend(measure=MEASURES[name], spots=spots)


def _opinion(field: str, analysis: Analysis, linker: Linker) -> Opinion:
    score = analysis.score.value if analysis.score else None
    parts: dict[str, int | None] = {}
    if isinstance(analysis, CompounderScore):
        score, parts = analysis.total_score, analysis.parts

    def points(group: str, findings: Iterable[tuple[str | int, Finding]]) -> tuple[Point, ...]:
        return tuple(
            _point(f"{field}.{group}.{name}", one, parts.get(str(name)), linker)
            for name, one in findings
        )

    findings = {f"{field}.findings.{name}": one for name, one in analysis.findings.items()}
    return Opinion(
        field=field,
        title=analysis.title,
        analyst=analysis.analyst,
        summary=linker.linked(analysis.summary, field, findings),
        verdict=analysis.verdict,
        score=score,
        points=points("findings", analysis.findings.items()),
        strengths=points("strengths", enumerate(analysis.strengths)),
        risks=points("risks", enumerate(analysis.risks)),
        withheld=analysis.withheld,
    )


def _point(field: str, finding: Finding, score: int | None, linker: Linker) -> Point:
    return Point(
        field=field,
        title=finding.title,
        statement=linker.linked(finding.statement, field, {field: finding}),
        stance=finding.stance,
        score=score,
        figures=linker.figures(field, finding),
        quotes=linker.quotes(field, finding),
    )
