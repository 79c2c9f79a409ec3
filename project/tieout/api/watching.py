"""The API for the watchlist, which the daemon of `tieout ui` follows."""

from typing import TYPE_CHECKING

from tieout.api.base import WorkspaceBase
from tieout.api.research import Tickers
from tieout.domain.tickers import clean_tickers

if TYPE_CHECKING:
    from tieout.automation.watchlist import Watchlist


class Watching(WorkspaceBase):
    def watch(self, tickers: Tickers) -> list[str]:
        """Adds companies to the watchlist and to Dagster's ticker partitions. It analyzes nothing.

        It notes what they have filed so far. Of a long list, the daemon does the rest.
        """
        from tieout.automation.watching import take_first_look
        from tieout.orchestration.instance import open_instance
        from tieout.orchestration.partitions import add_tickers
        from tieout.research.planning import check_tickers

        names = clean_tickers(tickers)
        known = check_tickers(self.settings, self._store, names)
        with open_instance(self.settings) as instance:
            add_tickers(instance, names)
        self._store.companies.watch(names)
        take_first_look(self.settings, self._store, known)
        return self.watched()

    def unwatch(self, tickers: Tickers) -> list[str]:
        """Takes companies off the watchlist. Their results and partitions stay."""
        from tieout.automation.watching import stop_watching

        names = clean_tickers(tickers)
        self._store.companies.unwatch(names)
        stop_watching(self._store, names)
        return self.watched()

    def watched(self) -> list[str]:
        return self._store.companies.watched()

    def watchlist(self) -> "Watchlist":
        """Each watched company's last look, waiting work and problems."""
        from tieout.automation.watchlist import watchlist

        return watchlist(self.settings, self._store)
