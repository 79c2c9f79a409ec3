"""The outcome of each asset check."""

from collections import Counter

import dagster as dg

from tieout.domain.panel import Cell, Panel
from tieout.orchestration.partitions import cell_key
from tieout.orchestration.specs import BALANCES, FILING_COVERAGE, PANEL_COVERAGE

HEADLINE_METRICS = ("revenue", "net_income", "total_assets", "operating_cash_flow")
MAIN_ITEMS = ("1", "1A", "7", "8")


def cell_checks(cell: Cell) -> list[dg.AssetCheckEvaluation]:
    partition = cell_key(cell.ticker, cell.year)
    if not cell.document:
        return [_outcome(FILING_COVERAGE, False, cell.reason or "", partition)]
    gaps = [
        f"{name}: {cell.absent.get(name)}" for name in HEADLINE_METRICS if name not in cell.metrics
    ]
    gaps += [
        f"Item {name}: {cell.item_notes[name]}" for name in MAIN_ITEMS if name in cell.item_notes
    ]
    # With no balance sheet there is nothing to evaluate, and the coverage check says why.
    balances = [check for check in cell.checks if check.name == BALANCES.name]
    return [
        _outcome(FILING_COVERAGE, not gaps, "\n".join(gaps) or "Nothing is absent.", partition),
        *(_outcome(BALANCES, check.passed, check.detail, partition) for check in balances[:1]),
    ]


def panel_coverage(panel: Panel) -> dg.AssetCheckEvaluation:
    counts = Counter(mark.status for mark in panel.marks)
    detail = f"{counts['ok']} ok, {counts['missing']} missing, {counts['failed']} failed."
    return _outcome(PANEL_COVERAGE, 0 < counts["ok"] == len(panel.cells), detail, None)


def _outcome(
    spec: dg.AssetCheckSpec, passed: bool, detail: str, partition: str | None
) -> dg.AssetCheckEvaluation:
    severity = dg.AssetCheckSeverity.ERROR if spec is BALANCES else dg.AssetCheckSeverity.WARN
    return dg.AssetCheckEvaluation(
        spec.asset_key,
        spec.name,
        passed,
        metadata={"detail": detail},
        severity=severity,
        partition=partition,
    )
