"""Whether the store has changed since a build. Every query asks, so this reads only counts."""

from functools import cache

from sqlalchemy import Connection, func, select

from tieout.domain.base import content_hash, digest
from tieout.settings import Settings
from tieout.store import audit
from tieout.store.approvals import approvals
from tieout.store.calls import model_calls
from tieout.store.runs import run_results
from tieout.system.versions import PACKAGE, code_version

_IN_WHEEL = PACKAGE.with_name("tieout_dbt")
DBT_PROJECT = _IN_WHEEL if _IN_WHEEL.is_dir() else PACKAGE.parent.with_name("dbt")


@cache
def layout_version() -> str:
    """Of all the code that decides what the tables hold."""
    files = sorted(file for file in (DBT_PROJECT / "models").rglob("*") if file.is_file())
    code = code_version("warehouse", "reports", "portfolio", "research", "measures", "memos")
    return content_hash(code, digest(b"\0".join(file.read_bytes() for file in files)))


def fingerprint(connection: Connection, settings: Settings) -> str:
    changes = log_ends(connection), expired_approvals(connection)
    return content_hash(layout_version(), settings.kpis, changes)


def log_ends(connection: Connection) -> list[tuple[int, object]]:
    """The length and the last entry of each log that the warehouse follows.

    The length, as Postgres may commit rows out of order. The entry, as a store that was restored
    from a backup may grow to the same length again.
    """
    ends = []
    for entry in (run_results.c.run_id, model_calls.c.time, audit.audit_log.c.at):
        last = select(entry).order_by(entry.table.c.id.desc()).limit(1)
        length = connection.execute(select(func.count()).select_from(entry.table)).scalar_one()
        ends.append((length, connection.scalar(last)))
    return ends


def expired_approvals(connection: Connection) -> dict[str, int]:
    """How many each deal has. An expiry is the one change that no log records."""
    is_over = approvals.c.expires_at <= audit.now().timestamp()
    query = select(approvals.c.deal, func.count()).where(is_over).group_by(approvals.c.deal)
    return {row[0]: row[1] for row in connection.execute(query)}
