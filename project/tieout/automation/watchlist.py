"""The watchlist as a whole: a round of looking, and how it stands."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from tieout.automation.chores import Chore
from tieout.automation.failures import review_changes
from tieout.automation.notices import Notice, bullets, literal, tell
from tieout.automation.watching import Watched, interval, look, start_watching
from tieout.domain.base import Frozen
from tieout.filings.edgar.client import NO_IDENTITY, EdgarClient
from tieout.llm.daily_cap import NO_DAILY_CAP
from tieout.settings import Settings
from tieout.store import Store
from tieout.store.agenda import Agenda, now

if TYPE_CHECKING:
    import pandas as pd

OUTAGE_SECONDS = 3600  # a shorter one is not worth telling


class WatchedCompany(Frozen):
    ticker: str
    looked_at: datetime | None  # when EDGAR last gave its list of filings
    years: tuple[int, ...]  # that it has cells for
    problem: str | None  # with the last look
    waiting: tuple[str, ...]  # new filings and retries
    given_up: tuple[str, ...]


class Watchlist(Frozen):
    watched: tuple[str, ...]
    companies: tuple[WatchedCompany, ...]
    interval: float  # seconds between two looks at one company
    warnings: tuple[str, ...]  # what keeps unattended work from being done or told

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(map(dict, self.companies))


def do_round(settings: Settings, store: Store, tickers: list[str]) -> tuple[set[str], str]:
    """Notes new filings and failures. Gives the tickers that can be worked on, and a status."""
    start_watching(store, tickers)
    watched = Agenda(store.engine, Watched)
    if not EdgarClient(settings).can_download:
        last = max(one.looked_at or 0 for one in watched.all())
        tell(store, "edgar", ("identity", last), "EDGAR cannot be asked", literal(NO_IDENTITY))
        return set(), NO_IDENTITY
    looked = look(settings, store, watched.due(), interval(settings, len(tickers)))
    review_changes(settings, store, set(tickers))
    failing = [one for one in watched.all() if one.problem]
    _tell_of_outage(store, [one for one in failing if not one.is_told])
    status = f"Looked at {looked:,} of {len(tickers):,} watched companies."
    if failing:
        status += f" {len(failing):,} cannot be listed. {failing[0].problem}"
    # While EDGAR is away, a try would only use up a retry.
    return set(tickers) - {one.key for one in failing}, status


def _tell_of_outage(store: Store, untold: list[Watched]) -> None:
    if any(now() - (one.failing_since or 0) >= OUTAGE_SECONDS for one in untold):
        lines = bullets(f"{one.key}: {literal(one.problem)}" for one in untold)
        text = f"{lines}\n\nThe daemon keeps asking, and catches up on what is filed meanwhile."
        about = [(one.key, one.looked_at) for one in untold]
        tell(store, "edgar", about, "New filings cannot be looked for", text)
        for one in untold:
            Agenda(store.engine, Watched).change(one, is_told=True)


def watchlist(settings: Settings, store: Store) -> Watchlist:
    tickers = store.companies.watched()
    states = {one.key: one for one in Agenda(store.engine, Watched).all()}
    years: dict[str, list[int]] = {ticker: [] for ticker in tickers}
    for ticker, year, _ in store.runs.grid(tickers):
        years[ticker] += [year] if year else []
    chores: dict[str, list[Chore]] = {}
    for chore in Agenda(store.engine, Chore).all():
        chores.setdefault(chore.ticker, []).append(chore)

    def company(ticker: str) -> WatchedCompany:
        state, own = states.get(ticker), chores.get(ticker, [])
        at = state.looked_at if state else None
        return WatchedCompany(
            ticker=ticker,
            looked_at=datetime.fromtimestamp(at, UTC) if at else None,
            years=tuple(years[ticker]),
            problem=state.problem if state else None,
            waiting=tuple(_described(one) for one in own if not one.is_given_up),
            given_up=tuple(_described(one) for one in own if one.is_given_up),
        )

    warnings = []
    if tickers and not EdgarClient(settings).can_download:
        warnings.append(NO_IDENTITY)
    if tickers and settings.model and settings.daily_max_cost is None:
        warnings.append(NO_DAILY_CAP)
    if unsent := sum(one.tries > 0 for one in Agenda(store.engine, Notice).pending()):
        warnings.append(f"Notices that the webhook has not taken yet: {unsent}.")
    return Watchlist(
        watched=tuple(tickers),
        companies=tuple(map(company, tickers)),
        interval=interval(settings, len(tickers)),
        warnings=tuple(warnings),
    )


def _described(chore: Chore) -> str:
    return f"{chore.name}: {chore.reason}" if chore.reason else chore.name
