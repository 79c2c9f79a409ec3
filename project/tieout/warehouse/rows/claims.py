"""Findings and answers, numbered within their company so that quotes can name them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tieout.domain.analyses import Analysis, CompounderScore
from tieout.domain.documents import Evidence
from tieout.domain.panel import Cell
from tieout.reports.links import Citations, quote_link
from tieout.warehouse.tables import Rows


class Claims:
    def __init__(self, ticker: str) -> None:
        self._ticker, self._count = ticker, 0

    def of_analyses(
        self, year: int | None, analyses: Mapping[str, Analysis], cells: Sequence[Cell]
    ) -> Rows:
        for name, analysis in analyses.items():
            about = {"year": year, "analysis": name, "analyst": analysis.analyst}
            summary = about | {
                "topic": "summary",
                "title": analysis.title,
                "statement": analysis.summary,
                "verdict": analysis.verdict,
                "score": analysis.score and analysis.score.value,
                "inputs": analysis.score and analysis.score.inputs,
            }
            yield from self.one("findings", summary, (), cells)
            parts = analysis.parts if isinstance(analysis, CompounderScore) else {}
            for topic, finding in (
                *analysis.findings.items(),
                *(("strength", one) for one in analysis.strengths),
                *(("risk", one) for one in analysis.risks),
            ):
                row = about | {
                    "topic": topic,
                    "title": finding.title,
                    "statement": finding.statement,
                    "stance": finding.stance,
                    "score": parts.get(topic),
                    "inputs": sorted({one for figure in finding.figures for one in figure.inputs}),
                }
                yield from self.one("findings", row, finding.evidence, cells)

    def one(
        self, table: str, row: dict[str, Any], evidence: Iterable[Evidence], cells: Sequence[Cell]
    ) -> Rows:
        """`cells` are those whose filings the evidence may quote."""
        self._count += 1
        claim = {"ticker": self._ticker, "claim": self._count}
        yield table, row | claim
        for one in evidence:
            source = one.source
            place = {"document": source.document, "item": source.item}
            span = {"quote": one.quote, "start": source.start, "end": source.end}
            yield "quotes", claim | place | span | _filing_of(one, cells)


def _filing_of(evidence: Evidence, cells: Sequence[Cell]) -> dict[str, Any]:
    document = evidence.source.document
    for cell in cells:
        if cell.filing and cell.document == document:
            url = Citations([cell]).link(evidence).url
            return {"filing_year": cell.year, "accession": cell.filing.accession, "url": url}
    for cell in cells:  # what has changed is also quoted from the filing of the year before
        if (changes := cell.changes) and changes.prior:
            before = [r.before for r in changes.risks] + [r.before_row for r in changes.restated]
            if any(one and one.source.document == document for one in before):
                url, accession = (
                    quote_link(evidence, changes.prior, "").url,
                    changes.prior.accession,
                )
                return {"filing_year": cell.year - 1, "accession": accession, "url": url}
    return {}
