"""What the partitions hold. Many runs made it, perhaps with other years or another analyst."""

from collections.abc import Collection

import dagster as dg

from tieout.domain.panel import Cell, CompanySummary, Panel
from tieout.research.ranking import if_current, ranked, stored_panel
from tieout.store import Store

MODEL_TAG = "tieout/model"

# A ticker and a year, or no year for a company's summary.
Partition = tuple[str, int | None]


def grid_panel(store: Store) -> Panel:
    """The latest result of every partition, less the summaries that rest on other years."""
    panel = stored_panel(store)
    rows = panel.by_ticker()
    companies = [if_current(one, rows.get(one.ticker, [])) for one in panel.companies]
    analysts = {one.analyst for company in companies for one in company.success_factors.values()}
    analyst = ", ".join(sorted(analysts.union(panel.analyst.split(", "))))
    return panel.model_copy(update={"companies": ranked(companies), "analyst": analyst})


def model_to_repair_with(
    instance: dg.DagsterInstance, store: Store, partitions: Collection[Partition]
) -> str | None:
    """The model that all these partitions were last tried with, if it failed on any of them."""
    rows = store.runs.grid(list({ticker for ticker, _ in partitions}))
    keys = {(ticker, year): key for ticker, year, key in rows if (ticker, year) in partitions}
    if len(keys) < len(partitions):
        return None
    run_ids = {
        next(run_id for run_id, made in store.runs.keys(*partition) if made == key)
        for partition, key in keys.items()
    }
    models = {run and run.tags.get(MODEL_TAG) for run in map(instance.get_run_by_id, run_ids)}
    if len(models) != 1 or not (model := models.pop()):
        return None
    results = (
        store.results.load(key, Cell) if year else store.results.load(key, CompanySummary)
        for (_, year), key in keys.items()
    )
    return model if any(one.status == "failed" for one in results) else None
