"""One company's partitions, as the store holds them now."""

from tieout.domain.panel import Cell, CompanySummary, Status
from tieout.store import Store


class Row:
    def __init__(self, store: Store, ticker: str) -> None:
        self.cells: dict[int, Cell] = {}
        self.summary: CompanySummary | None = None
        for _, year, key in store.runs.grid([ticker]):
            if year:
                self.cells[year] = store.results.load(key, Cell)
            else:
                self.summary = store.results.load(key, CompanySummary)

    def years(self, *statuses: Status) -> tuple[int, ...]:
        return tuple(year for year, cell in self.cells.items() if cell.status in statuses)

    def failures(self) -> dict[int | None, str]:
        """The reasons by year. A summary counts, under None, only if no cell is the cause."""
        if years := self.years("failed"):
            return {year: str(self.cells[year].reason) for year in years}
        if self.summary and self.summary.status == "failed":
            return {None: str(self.summary.reason)}
        return {}

    def holds(self, accession: str) -> bool:
        """Whether the filing has been analyzed."""
        filings = (cell.filing for cell in self.cells.values() if cell.status == "ok")
        return any(filing and filing.accession == accession for filing in filings)
