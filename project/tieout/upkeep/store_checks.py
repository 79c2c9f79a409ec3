"""The checks of the store's integrity."""

from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor

import zstandard
from sqlalchemy import Connection, LargeBinary, inspect, select, text
from sqlalchemy.exc import DatabaseError

from tieout.domain.base import digest
from tieout.domain.errors import Failed
from tieout.store.blobs import Blobs
from tieout.store.copying import BLOBS_AT_ONCE, lasting_tables, transaction
from tieout.store.database import is_current, schema_of
from tieout.store.dialects import is_postgres
from tieout.store.results import KEYS_A_QUERY, results
from tieout.store.shelves import Entry, Shelf
from tieout.upkeep.exam import RESTORE, Exam, NotChecked, Verdict, promptly
from tieout.upkeep.references import blobs_in_lineages, referred_to

APPEND_ONLY = ("approval_endings", "approvals", "audit_log", "deal_choices", "outputs")
MEND = (
    "`tieout doctor --mend` has the next `tieout analyze` fetch and read a filing again. For a "
    f"deal's file, ingest it again. For anything else: {RESTORE}"
)
MOST_NAMED = 3

_TRIGGERS = "SELECT name FROM sqlite_master WHERE type = 'trigger'"
_SERVER_TRIGGERS = "SELECT tgname FROM pg_trigger WHERE tgenabled IN ('O', 'A')"
_SERVER_FAULTS = """
    SELECT 'the index ' || indexrelid::regclass || ' is invalid' FROM pg_index WHERE NOT indisvalid
    UNION ALL SELECT checksum_failures || ' pages have failed their checksums' FROM pg_stat_database
    WHERE datname = current_database() AND checksum_failures > 0
"""


def schema(exam: Exam) -> Verdict:
    with exam.engine().connect() as connection:
        if not is_current(connection):  # which refuses a newer one
            return "warning", "It is an earlier release's. Any other command brings it up to date."
        found = inspect(connection).get_table_names(schema_of(connection))
    if gone := {table.name for table in lasting_tables()}.difference(found):
        return "problem", f"Tables are gone: {_some(gone)}. {RESTORE}"
    return "ok", "It is this release's."


def integrity(exam: Exam) -> Verdict:
    with exam.engine().connect() as connection:
        if is_postgres(connection):
            if faults := list(connection.scalars(text(_SERVER_FAULTS))):
                return (
                    "problem",
                    f"Postgres says: {_some(faults)}. REINDEX mends an index. {RESTORE}",
                )
            return "ok", "Postgres knows of no invalid index or page."
        check = "integrity_check" if exam.thorough else "quick_check"
        try:
            faults = list(connection.exec_driver_sql(f"PRAGMA {check}({MOST_NAMED})").scalars())
        except DatabaseError as error:
            faults = [str(error.orig)]
    if faults != ["ok"]:
        return "problem", f"SQLite says: {_some(faults)}. {RESTORE}"
    return "ok", f"It passes SQLite's {check}."


def triggers(exam: Exam) -> Verdict:
    with exam.current_engine().connect() as connection:
        on_server = is_postgres(connection)
        found = set(connection.scalars(text(_SERVER_TRIGGERS if on_server else _TRIGGERS)))
    actions = ("change",) if on_server else ("update", "delete", "replace")
    if gone := {f"{table}_no_{one}" for table in APPEND_ONLY for one in actions} - found:
        return "problem", (
            f"These are gone or off, so entries may have been changed: {_some(gone)}. `tieout "
            "backup` and `tieout restore` into a new workspace bring the triggers back."
        )
    return "ok", "Approvals, outputs and the audit log are append-only."


def references(exam: Exam) -> Verdict:
    engine, shelf = exam.current_engine(), _answering_shelf(exam)
    with transaction(engine) as connection:
        keys, addresses = referred_to(connection)
        lost = {
            f"result {key}" for key in keys.difference(connection.scalars(select(results.c.key)))
        }
        if exam.thorough:
            addresses |= blobs_in_lineages(connection, shelf)
    # Listed after the rows were read, as a blob is written before its row.
    lost |= {f"blob {one}" for one in addresses.difference(dict(Blobs(shelf).entries()))}
    if lost:
        return "problem", f"{len(lost):,} that the store refers to are gone: {_some(lost)}. {MEND}"
    return "ok", f"All {len(keys):,} results and {len(addresses):,} blobs that are named exist."


def contents(exam: Exam) -> Verdict:
    if not exam.thorough:
        return None
    engine, shelf = exam.current_engine(), _answering_shelf(exam)
    with transaction(engine) as connection:
        damaged = list(_damaged_rows(connection))
    damaged += [f"blob {address}" for address in damaged_blobs(shelf)]
    if damaged:
        return "problem", f"{len(damaged):,} are damaged: {_some(damaged)}. {MEND}"
    return "ok", "Every blob has its hash, and every compressed value unpacks."


def damaged_blobs(shelf: Shelf) -> list[str]:
    def is_whole(blob: tuple[str, Entry]) -> bool:
        try:
            return digest(zstandard.decompress(shelf.read(blob[1].name))) == blob[0]
        except zstandard.ZstdError:
            return False
        except FileNotFoundError:  # pruned meanwhile
            return True

    blobs = list(Blobs(shelf).entries())
    with ThreadPoolExecutor(BLOBS_AT_ONCE) as threads:
        verdicts = zip(blobs, threads.map(is_whole, blobs), strict=True)
        return [address for (address, _), whole in verdicts if not whole]


def _damaged_rows(connection: Connection) -> Iterator[str]:
    for table in lasting_tables():
        for column in (one for one in table.c if type(one.type) is LargeBinary):
            query = select(column, *table.primary_key).where(column.is_not(None))
            for row in connection.execute(query.execution_options(yield_per=KEYS_A_QUERY)):
                try:
                    zstandard.decompress(row[0])
                except zstandard.ZstdError:
                    yield " ".join(map(str, (table.name, *row[1:])))


def _answering_shelf(exam: Exam) -> Shelf:
    try:
        shelf = exam.shelf()
        promptly("", "", lambda: shelf.has("any"))
    except Failed:
        raise NotChecked("the blobs cannot be reached") from None
    return shelf


def _some(names: Collection[str]) -> str:
    return ", ".join(sorted(names)[:MOST_NAMED]) + (
        " and others" if len(names) > MOST_NAMED else ""
    )
