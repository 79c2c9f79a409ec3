"""EDGAR's lists of a company's filings, fetched at most once a run."""

from dataclasses import dataclass
from datetime import date
from typing import TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from tieout.domain.errors import Failed, Missing
from tieout.domain.filings import Filing
from tieout.domain.orders import FORMS
from tieout.filings.edgar.client import RUN_AGAIN, EdgarClient
from tieout.system.tasks import Once, together

Reply = TypeVar("Reply")


class _Columns(BaseModel):
    """Parallel arrays, of which EDGAR has more."""

    accessionNumber: list[str]
    form: list[str]
    filingDate: list[date]
    reportDate: list[str | None]
    primaryDocument: list[str | None]


class _OlderPage(BaseModel):
    name: str
    filingFrom: date
    filingTo: date


class _Pages(BaseModel):
    recent: _Columns
    files: list[_OlderPage] = []


class _Submissions(BaseModel):
    name: str
    fiscalYearEnd: str | None = None
    filings: _Pages


@dataclass(frozen=True)
class Listed:
    filing: Filing
    path: str  # of the main document

    @property
    def submission_path(self) -> str:
        """Of the whole submission, with its exhibits."""
        return f"{_folder(self.filing.cik, self.filing.accession)}/{self.filing.accession}.txt"


@dataclass(frozen=True)
class Filer:
    cik: int
    name: str
    year_end_month: int
    first_filed: date | None
    last_filed: date | None
    recent: list[Listed]
    older: list[_OlderPage]


class Listings:
    def __init__(self, client: EdgarClient) -> None:
        self._client = client
        self._once = Once()

    async def filer(self, cik: int) -> Filer:
        return await self._once(self._fetch_filer, cik)

    async def filed_between(self, cik: int, first: date, last: date) -> list[Listed]:
        """The recent filings, and those of each older page that touches these days."""
        filer = await self.filer(cik)
        names = [p.name for p in filer.older if p.filingFrom <= last and p.filingTo >= first]
        pages = await together(self._once(self._fetch_page, cik, filer.name, n) for n in names)
        return [listed for page in (filer.recent, *pages) for listed in page]

    async def _fetch_filer(self, cik: int) -> Filer:
        try:
            reply = await self._client.get(f"/submissions/CIK{cik:010d}.json")
        except Missing:
            raise Missing(f"EDGAR has no filings under CIK {cik}. Check the number.") from None
        found = parse_reply(_Submissions, reply)
        recent, older = found.filings.recent, found.filings.files
        days = [*recent.filingDate, *(page.filingFrom for page in older)]
        month, day = divmod(int(found.fiscalYearEnd or 1231), 100)
        return Filer(
            cik=cik,
            name=found.name,
            # A 52-week year may end a few days into the next month.
            year_end_month=(month - 1 or 12) if day <= 7 else month,
            first_filed=min(days, default=None),
            last_filed=max(days, default=None),
            recent=self._rows(cik, found.name, recent),
            older=older,
        )

    async def _fetch_page(self, cik: int, company: str, name: str) -> list[Listed]:
        try:
            reply = await self._client.get(f"/submissions/{name}")
        except Missing:
            raise Failed(f"EDGAR names the list {name} but does not have it. {RUN_AGAIN}") from None
        return self._rows(cik, company, parse_reply(_Columns, reply))

    def _rows(self, cik: int, company: str, columns: _Columns) -> list[Listed]:
        rows = []
        for row, form in enumerate(columns.form):
            if form.removesuffix("/A") in FORMS:
                accession, period = columns.accessionNumber[row], columns.reportDate[row]
                # Until 2000 there is only the whole submission.
                name = columns.primaryDocument[row] or f"{accession}.txt"
                path = f"{_folder(cik, accession)}/{name}"
                filing = Filing(
                    cik=cik,
                    company=company,
                    form=form,
                    accession=accession,
                    filed=columns.filingDate[row],
                    period_end=date.fromisoformat(period) if period else None,
                    url=self._client.link(path),
                )
                rows.append(Listed(filing, path))
        return rows


def _folder(cik: int, accession: str) -> str:
    # The accession number starts with the submitter's CIK, which is often not the company's.
    return f"/Archives/edgar/data/{cik}/{accession.replace('-', '')}"


def parse_reply(kind: type[Reply], reply: bytes) -> Reply:
    try:
        return TypeAdapter(kind).validate_json(reply)
    except ValidationError:
        raise Failed(
            f"EDGAR's reply is not the list that was asked for. Check TIEOUT_EDGAR_URL. {RUN_AGAIN}"
        ) from None
