"""The results and blobs that the store is known to refer to.

Pruning keeps whatever looks like an address. To call one lost, it must be known to be one.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

import zstandard
from sqlalchemy import ColumnElement, Connection, select

from tieout.domain.errors import Failed
from tieout.store import journal, step_cache
from tieout.store.blobs import name_of
from tieout.store.deals import deal_files
from tieout.store.outputs import outputs
from tieout.store.results import KEYS_A_QUERY, results
from tieout.store.runs import run_results
from tieout.store.shelves import Shelf

BLOB_COLUMNS = (deal_files.c.blob, deal_files.c.reading, outputs.c.content, outputs.c.lineage)
# The field in which a result names a blob, where that is not `document`.
BLOB_FIELDS = {"Download": b"blob", "KeptBook": b"blob"}


def referred_to(connection: Connection) -> tuple[set[str], set[str]]:
    """Keys of results, and addresses of blobs."""
    keys = set(connection.scalars(select(run_results.c.key)))
    blobs: set[str] = set()
    for naming_column in BLOB_COLUMNS:
        blobs.update(filter(None, connection.scalars(select(naming_column))))
    # An outline repeats its cell, and a reply is a model's words.
    naming = results.c.kind.not_in(("Outline", "StoredAnswer"))
    for kind, value in _unpacked(connection, results.c.kind, results.c.value, naming):
        if kind == "Shelved":
            keys |= _values_of(b"reading", value)
        else:
            blobs |= _values_of(BLOB_FIELDS.get(kind, b"document"), value)
    for label, column in (
        (journal.steps.c.step_id, journal.steps.c.output),
        (step_cache.entries.c.key, step_cache.entries.c.value),
    ):
        for _, value in _unpacked(connection, label, column, column.is_not(None)):
            keys |= _in_grid(value)
    return keys, blobs


def blobs_in_lineages(connection: Connection, shelf: Shelf) -> set[str]:
    found: set[str] = set()
    lineages: set[str] = set(connection.scalars(select(outputs.c.lineage)))
    for address in lineages:
        with suppress(FileNotFoundError, zstandard.ZstdError):  # each is reported by itself
            lineage = zstandard.decompress(shelf.read(name_of(address)))
            found |= _values_of(b"document", lineage) | _values_of(b"logo", lineage)
    return found


def _unpacked(
    connection: Connection,
    label: ColumnElement[str],
    column: ColumnElement[bytes],
    condition: ColumnElement[bool],
) -> Iterator[tuple[str, bytes]]:
    query = select(label, column).where(condition).execution_options(yield_per=KEYS_A_QUERY)
    for name, value in connection.execute(query):
        try:
            yield name, zstandard.decompress(value)
        except zstandard.ZstdError:
            raise Failed(
                "A stored value is damaged. `tieout doctor --thorough` shows which."
            ) from None


def _values_of(field: bytes, data: bytes) -> set[str]:
    return {one.decode() for one in set(re.findall(field + rb'":"([0-9a-f]{32})"', data))}


def _in_grid(value: bytes) -> set[str]:
    """A grid's entries hold nothing that looks like a key but the keys of results."""
    if b'"entries"' not in value:
        return set()
    outcome = json.loads(value)
    grid = outcome.get("packet", outcome).get("grid") or {}
    return _values_of(b"", json.dumps(grid.get("entries"), separators=(",", ":")).encode())
