"""The API for SQL."""

from typing import TYPE_CHECKING

from tieout.api.base import WorkspaceBase
from tieout.domain.errors import BadInput

if TYPE_CHECKING:
    from tieout.warehouse.reading import Parameters
    from tieout.warehouse.results import QueryResult, WarehouseReport
    from tieout.warehouse.warehouse import Warehouse


class Querying(WorkspaceBase):
    def sql(
        self, query: str, parameters: "Parameters" = None, *, refresh: bool = True
    ) -> "QueryResult":
        """Runs one read-only DuckDB query, with values for its `?` or `$name` in `parameters`.

        The warehouse first catches up with the store. If it may not or cannot, the result is
        marked `stale`, with the reason.
        """
        return self._warehouse().query(query, parameters, refresh=refresh)

    def tables(self, *, refresh: bool = True) -> "QueryResult":
        """The warehouse's marts, with their descriptions."""
        from tieout.warehouse.reading import TABLES

        return self.sql(TABLES, refresh=refresh)

    def columns(self, table: str, *, refresh: bool = True) -> "QueryResult":
        """A table's columns, with their types and descriptions."""
        from tieout.warehouse.reading import COLUMNS

        found = self.sql(COLUMNS, [table.strip()], refresh=refresh)
        if not found.rows:
            names = ", ".join(row["table"] for row in self.tables(refresh=False).rows)
            raise BadInput(f"The warehouse has no table {table}. Choose from {names}.")
        return found

    def warehouse(self, *, rebuild: bool = False) -> "WarehouseReport":
        """Brings the warehouse's file up to date, or makes it from nothing, and audits it."""
        warehouse = self._warehouse()
        warehouse.refresh(anew=rebuild)
        return warehouse.report()

    def _warehouse(self) -> "Warehouse":
        from tieout.warehouse.warehouse import Warehouse

        return Warehouse(self.settings, self._store)
