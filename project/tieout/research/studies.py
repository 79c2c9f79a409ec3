"""From a ticker and a year to the built-in analyst's cell."""

import asyncio
from collections.abc import Callable, Hashable
from typing import TypeVar

from tieout.domain.base import content_hash
from tieout.domain.filings import Reading
from tieout.domain.orders import Order
from tieout.domain.panel import Cell
from tieout.filings.edgar.client import EdgarClient
from tieout.filings.edgar.directory import Directory
from tieout.filings.edgar.listings import Listings
from tieout.filings.finder import Finder, Gap
from tieout.filings.library import Library, Shelved
from tieout.research.built_in import study
from tieout.research.catalog import research_version
from tieout.research.outlines import CellReader
from tieout.store import Store
from tieout.system.tasks import Once
from tieout.system.workers import Workers

T = TypeVar("T")

# Enough to keep downloads and workers busy, and few enough that early cells finish early.
STUDIES_AT_ONCE = 20


class Study:
    """The built-in analyst's cell, with the filing behind it at hand."""

    def __init__(self, cell: Cell, reading: str, store: Store, workers: Workers) -> None:
        self.cell = cell
        self._reading = reading
        self._store = store
        self._workers = workers
        self._once = Once()

    async def search(self, search: Callable[..., T], *args: Hashable) -> T:
        """Runs `search(blobs, reading, *args)` in a worker, once for all who ask."""
        found: T = await self._once(
            _in_worker, self._store, self._workers, self._reading, search, *args
        )
        return found


async def _in_worker(
    store: Store, workers: Workers, reading: str, search: Callable[..., T], *args: Hashable
) -> T:
    return await workers.run(search, store.blobs, store.results.load(reading, Reading), *args)


class Studies:
    def __init__(self, edgar: EdgarClient, store: Store, workers: Workers) -> None:
        self._store = store
        self._workers = workers
        self._cells = CellReader(store.results)
        self._directory = Directory(edgar, store.companies)
        self._library = Library(edgar, store, workers)
        self._finder = Finder(Listings(edgar), self._library, store.results)
        self._room = asyncio.Semaphore(STUDIES_AT_ONCE)

    async def years(self, ticker: str, order: Order) -> range | tuple[int, ...]:
        if not order.last:
            return order.years_by_ticker.get(ticker, order.years)
        ciks = await self._directory.ciks(ticker)
        async with self._room:
            latest = await self._finder.latest_year(ciks, order.selection)
        return range(latest - order.last + 1, latest + 1)

    async def study(
        self, ticker: str, year: int, order: Order, *, in_outline: bool = False
    ) -> Study:
        """Raises Missing or Failed with the reason. `in_outline` lets a stored cell come as one."""
        async with self._room:
            ciks = await self._directory.ciks(ticker)
            found = await self._finder.find(ciks, year, order.selection)
            prior = await self._prior(ciks, year, found, order)
            sources = [
                one if isinstance(one, Gap) else (one.filing, one.reading) for one in (found, prior)
            ]
            key = content_hash("study", research_version(), ticker, year, sources)
            if in_outline and (outline := self._cells.stored_outline(key)):
                return Study(outline, found.reading, self._store, self._workers)
            blank = Cell(id=key, ticker=ticker, year=year, status="ok", filing=found.filing)
            cell = await self._store.results.remember(
                key, Cell, lambda: self._make(blank, found, prior)
            )
            if in_outline:
                self._cells.keep_outlines([cell])
        return Study(cell, found.reading, self._store, self._workers)

    async def _prior(
        self, ciks: tuple[int, ...], year: int, found: Shelved, order: Order
    ) -> Shelved | Gap:
        """Always the year before, in the panel or not, so that a cell is the same in any panel."""
        selection = order.selection
        if order.questions:
            return Gap(reason="A run of questions does not read the year before.")
        if selection.form == "10-Q" and found.fiscal_period in ("Q1", "Q2", "Q3"):
            selection = selection.model_copy(update={"quarter": int(found.fiscal_period[1])})
        return await self._finder.find_prior(ciks, year, selection)

    async def _make(self, blank: Cell, found: Shelved, prior: Shelved | Gap) -> Cell:
        before = (
            prior.reason
            if isinstance(prior, Gap)
            else (prior.filing, self._store.results.load(prior.reading, Reading))
        )
        reading = self._store.results.load(found.reading, Reading)
        return await self._workers.run(study, self._store.blobs, blank, reading, before)
