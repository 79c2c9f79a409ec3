"""Finding the failed cells of watched companies, whichever run made them."""

import time
from collections.abc import Collection

from tieout.automation.chores import Chore, next_try
from tieout.automation.rows import Row
from tieout.llm.budget import AT_RUN_CAP
from tieout.settings import Settings
from tieout.store import Store
from tieout.store.agenda import Agenda, Bookmark

REVIEWING_SECONDS = 8  # of one tick


def review_changes(settings: Settings, store: Store, tickers: Collection[str]) -> None:
    """Reviews the companies with new results. What there is no time for waits for the next tick."""
    bookmarks, deadline = Agenda(store.engine, Bookmark), time.monotonic() + REVIEWING_SECONDS
    mark = bookmarks.get("results") or Bookmark(key="results")
    place = int(mark.place)
    for ticker, last in store.runs.changed_after(place):
        if time.monotonic() > deadline:
            break
        if ticker in tickers:
            review(settings, store, ticker, Row(store, ticker))
        place = last
    if place != mark.place:
        bookmarks.put(Bookmark(key="results", place=place))


def review(settings: Settings, store: Store, ticker: str, row: Row) -> None:
    """Gives each failure a chore. One that was given up starts anew if a person has tried since."""
    chores, failures = Agenda(store.engine, Chore), row.failures()
    own = chores.all(f"{ticker}|")
    for chore in [one for one in own if one.is_given_up]:
        run = store.runs.maker(ticker, chore.year)
        if run and run.run_id != chore.last_run:
            chores.remove([chore.key])
            own.remove(chore)
    for year, reason in failures.items():
        # Any chore that is carried out makes the summary too.
        is_in_hand = any(one.year == year or not (year or one.is_given_up) for one in own)
        # To go on past a cap that a person set on a run is for that person to decide.
        if not (is_in_hand or reason.startswith(AT_RUN_CAP)):
            run = store.runs.maker(ticker, year)
            chore = Chore(
                key=f"{ticker}|{year or 'summary'}",
                due=next_try(settings, 1),
                ticker=ticker,
                year=year,
                model=run.model if run else None,
                tries=1,
                reason=reason,
            )
            chores.add(chore)
