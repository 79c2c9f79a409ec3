"""Notices of what needs a person: approvals near expiry, failed runs, and the daily cap."""

from tieout.automation.notices import bullets, literal, tell
from tieout.domain.errors import TieoutError
from tieout.llm.daily_cap import Stop
from tieout.portfolio.deal import Deal
from tieout.settings import Settings
from tieout.store import Store
from tieout.store.agenda import Agenda, Bookmark, now
from tieout.store.approvals import expiring_by

DAY = 24 * 3600
LONGEST_ERROR = 2000


def tell_of_expiry(settings: Settings, store: Store) -> None:
    """Each approval is looked at once, even if it expired while the daemon was down."""
    with store.engine.connect() as connection:
        expiring = expiring_by(connection, now() + settings.expiry_notice_days * DAY)
    bookmarks = Agenda(store.engine, Bookmark)
    told = bookmarks.keys() if expiring else set()
    untold: dict[str, set[int]] = {}
    for number, deal in expiring.items():
        if f"approval {number}" not in told:
            untold.setdefault(deal, set()).add(number)
    for deal, numbers in untold.items():
        try:
            _tell_of_approvals(Deal(settings, store, deal), numbers)
        except TieoutError:  # the deal cannot be read just now, and the others still count
            continue
        for number in numbers:
            bookmarks.add(Bookmark(key=f"approval {number}"))


def _tell_of_approvals(deal: Deal, numbers: set[int]) -> None:
    """Only of each KPI's latest period, which is what a page shows. It gives no value."""
    history = [one for one in deal.approvals().rows if one.state in ("approved", "expired")]
    history.sort(key=lambda one: (str(one.kpi.period_end), one.id))
    latest = [one for one in {one.kpi.name: one for one in history}.values() if one.id in numbers]
    if latest:
        lines = (
            f"{literal(one.kpi.name)} for {literal(one.kpi.period)} "
            f"{'expired' if one.state == 'expired' else 'expires'} on {one.expires_at:%Y-%m-%d}."
            for one in latest
        )
        text = (
            f"{bullets(lines, most=None)}\n\nAn expired KPI leaves the LP page. To renew them: "
            f"`tieout approve {deal.name}`"
        )
        title = f"Approvals of {deal.name} need renewing"
        tell(deal.store, "approvals", sorted(numbers), title, text, deal=deal.name)


def tell_of_failed_run(store: Store, run_id: str, job: str, error: str) -> None:
    """An error may quote a tagged file, so it stays off the webhook."""
    text = f"Run `{run_id}` of the job {literal(job)} failed. Dagster's UI has its log."
    title = f"Run {run_id[:8]} of {job} failed"
    private = literal(error[:LONGEST_ERROR])
    tell(store, "run_failed", run_id, title, text, private, run_id=run_id, job=job)


def tell_of_stops(store: Store) -> None:
    """Once for a day and a cap, however many runs it stopped."""
    for day, cap, reason in {(s.day, s.cap, s.reason) for s in Agenda(store.engine, Stop).all()}:
        title = "Work is waiting for a daily cap" if cap is None else "The daily cap is reached"
        tell(store, "cap", (day, cap), title, reason)
