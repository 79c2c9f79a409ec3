"""Tickers, years, and the grid that they make."""

from collections.abc import Iterable, Sequence

import dagster as dg
from sqlalchemy.exc import IntegrityError

from tieout.domain.orders import FIRST_YEAR

tickers = dg.DynamicPartitionsDefinition(name="tickers")
# As time windows, so that a new year appears by itself. Fiscal years run up to one ahead.
years = dg.TimeWindowPartitionsDefinition(
    start=str(FIRST_YEAR), cron_schedule="0 0 1 1 *", fmt="%Y", end_offset=2
)
grid = dg.MultiPartitionsDefinition({"ticker": tickers, "year": years})


def cell_key(ticker: str, year: int) -> dg.MultiPartitionKey:
    return dg.MultiPartitionKey({"ticker": ticker, "year": str(year)})


def add_tickers(instance: dg.DagsterInstance, names: Iterable[str]) -> None:
    add_partitions(instance, "tickers", list(names))


def add_partitions(instance: dg.DagsterInstance, kind: str, names: Sequence[str]) -> None:
    known = set(instance.get_dynamic_partitions(kind))
    if new := [name for name in dict.fromkeys(names) if name not in known]:
        try:
            instance.add_dynamic_partitions(kind, new)
        except IntegrityError:  # Dagster looks and then inserts, and another process came between
            add_partitions(instance, kind, new)
