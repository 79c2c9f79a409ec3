"""Cells, summaries and panels as the events of their assets."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import dagster as dg

from tieout.domain.analyses import Analysis
from tieout.domain.base import content_hash, digest
from tieout.domain.panel import Cell, CompanySummary, Panel
from tieout.domain.runs import Usage
from tieout.orchestration import metadata, specs
from tieout.orchestration.asset_checks import cell_checks, panel_coverage
from tieout.orchestration.ledger import Ledger
from tieout.orchestration.partitions import cell_key
from tieout.research.built_in import analyses_of
from tieout.research.catalog import FUNDAMENTAL, LENSES, SCANNER, SUCCESS_FACTORS
from tieout.store import Store
from tieout.store.calls import Calls

Event = dg.AssetMaterialization | dg.AssetCheckEvaluation

# The recipes behind each asset.
RECIPES: Mapping[dg.AssetKey, tuple[str, ...]] = {
    specs.FUNDAMENTALS.key: (FUNDAMENTAL.name,),
    specs.PERSPECTIVES.key: tuple(LENSES),
    specs.SUCCESS_FACTORS.key: tuple(SUCCESS_FACTORS),
    specs.SCANNER_SCORES.key: (SCANNER.name,),
}


class Recorder:
    def __init__(
        self, context: dg.OpExecutionContext, store: Store, selected: Collection[dg.AssetKey]
    ) -> None:
        self._ledger = Ledger(context)
        self._calls = Calls(store.engine)
        self._selected = selected

    def cell(self, cell: Cell) -> Iterator[Event]:
        partition = cell_key(cell.ticker, cell.year)
        if specs.FILINGS.key in self._selected:
            yield from self._filing(cell, partition)
        found, versions = analyses_of(cell), cell.versions()
        figures = partial(metadata.key_ratios, cell) if cell.ratios else dict
        yield from self._analyses(specs.FUNDAMENTALS, partition, cell, found, versions, figures)
        yield from self._analyses(specs.PERSPECTIVES, partition, cell, found, versions, dict)

    def company(self, company: CompanySummary) -> Iterator[Event]:
        found, score = dict(company.success_factors), company.compounder_score
        if score:
            found[SCANNER.name] = score
        versions = {name: digest(one.model_dump_json().encode()) for name, one in found.items()}
        years = {"years": ", ".join(map(str, company.years))}
        scores = years | metadata.scores(company)
        for spec, shown in ((specs.SUCCESS_FACTORS, years), (specs.SCANNER_SCORES, scores)):
            yield from self._analyses(spec, company.ticker, company, found, versions, shown.copy)

    def aggregates(self, panel: Panel, usage: Usage) -> Iterator[Event]:
        if specs.AGGREGATES.key in self._selected:
            content = content_hash(panel.ids)
            yield from self._ledger.materialized(
                specs.AGGREGATES, None, content, lambda: metadata.aggregates(panel, usage)
            )
            yield panel_coverage(panel)

    def exports(self, paths: Sequence[Path]) -> Iterator[Event]:
        if paths and specs.EXPORTS.key in self._selected:
            yield from self._ledger.materialized(
                specs.EXPORTS, None, content_hash(paths), lambda: metadata.exports(paths)
            )

    def _filing(self, cell: Cell, partition: str) -> Iterator[Event]:
        if cell.status == "failed" and not cell.document:
            self._ledger.failed(specs.FILINGS, partition)
            return
        content = f"{cell.document} {cell.metrics}" if cell.document else str(cell.reason)
        show = metadata.filing if cell.document else metadata.gap
        for event in self._ledger.materialized(
            specs.FILINGS, partition, content, lambda: show(cell)
        ):
            yield event
            yield from cell_checks(cell)

    def _analyses(
        self,
        spec: dg.AssetSpec,
        partition: str,
        made: Cell | CompanySummary,
        available: Mapping[str, Analysis],
        versions: Mapping[str, str],
        figures: Callable[[], metadata.Metadata],
    ) -> Iterator[Event]:
        if spec.key not in self._selected:
            return
        found = {name: available[name] for name in RECIPES[spec.key] if name in available}
        if made.status == "missing":
            yield from self._ledger.materialized(
                spec, partition, str(made.reason), lambda: metadata.gap(made)
            )
        elif len(found) < len(RECIPES[spec.key]):
            self._ledger.failed(spec, partition)
        else:
            content = " ".join(versions[name] for name in found)
            yield from self._ledger.materialized(
                spec, partition, content, lambda: metadata.analyses(found, self._price) | figures()
            )

    def _price(self, keys: Sequence[str]) -> float | None:
        costs = [call.cost_usd for key in keys for call in self._calls.for_key(key)]
        return None if None in costs else sum(cost or 0 for cost in costs)
