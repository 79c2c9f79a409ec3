"""Which results and blobs nothing needs.

Everything is needed, but for results that `MADE_BY` calls free to make again and that other code
made. So is all that a needed thing names, in any column of any table. A new table or kind of result
is therefore kept, with what it refers to, without a word here.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

import zstandard
from sqlalchemy import Connection, func, inspect, select, table, text

from tieout.domain.errors import Failed
from tieout.store.blobs import SPARED_SECONDS
from tieout.store.database import schema_of
from tieout.store.deals import deal_files
from tieout.store.passages import read_filings
from tieout.store.results import KEYS_A_QUERY, results
from tieout.store.shelves import Entry, Shelf
from tieout.system.versions import MADE_BY, maker_version
from tieout.upkeep.addresses import addresses_in, addresses_in_row, unpacked

# Results are traced one by one. The others keep nothing: they follow what they were made from.
NOT_ROOTS = ("results", "read_filings", "passages", "embeddings", "model_calls")
# For each table, a column and the values in it of rows that count as gone.
Without = Mapping[str, tuple[str, Collection[str]]]


class Head(NamedTuple):
    kind: str
    size: int
    is_outdated: bool
    created_at: float


class Trace:
    """Of the store as one transaction sees it."""

    def __init__(
        self,
        connection: Connection,
        shelf: Shelf,
        blobs: Mapping[str, Entry],
        without: Without,
        *,
        keeps_results: bool,
    ) -> None:
        self._connection, self._shelf, self.blobs = connection, shelf, blobs
        self.heads = dict(_heads(connection, keeps_results))
        self.named: set[str] = set()
        # Blobs by what they hold. None of these names another, so they need not be read.
        self.downloads: set[str] = set()
        self.texts: set[str] = set()
        self.deal_files: set[str] = set(connection.scalars(select(deal_files.c.blob)))
        self._leads: dict[str, set[str]] = defaultdict(set)
        self._unread: list[str] = []

        outlines = {key for key, head in self.heads.items() if head.kind == "Outline"}
        self.unneeded = {key for key, head in self.heads.items() if head.is_outdated} - outlines
        self._unnamed_blobs = set(blobs)
        try:
            self._note_filings()
            self._reach(self._named_in_tables(without))
            self._reach(self.heads.keys() - self.unneeded - outlines)
            self._follow()
        except zstandard.ZstdError:
            raise Failed(
                "Part of the store is damaged, so what it refers to cannot be told, and nothing is "
                "pruned. `tieout doctor --thorough` shows which part."
            ) from None
        old = time.time() - SPARED_SECONDS
        self.unneeded_blobs = {one for one in self._unnamed_blobs if blobs[one].written_at < old}
        self.unneeded |= {
            key
            for key in outlines  # each has its cell's key in its own
            if self.heads[key].is_outdated or addresses_in(key.encode()) & self.unneeded
        }

    def _note_filings(self) -> None:
        """Search needs a Reading of each kept text, and the one that it has noted for each cell."""
        for _, named in self._read(self._of_kind("Download")):
            self.downloads |= named
        newest: dict[str, str] = {}
        for key, named in self._read(self._of_kind("Reading")):
            self._leads[key] = named
            newest |= dict.fromkeys(named, key)
        self.texts = set(newest)
        for document, key in newest.items():
            self._leads[document].add(key)
        for row in self._connection.execute(select(read_filings.c.cell, read_filings.c.reading)):
            self._leads[row.cell].add(row.reading or "")

    def _named_in_tables(self, without: Without) -> Iterator[str]:
        schema = schema_of(self._connection)
        for name in set(inspect(self._connection).get_table_names(schema)).difference(NOT_ROOTS):
            column, gone = without.get(name, ("", ()))
            rows = select(text("*")).select_from(table(name, schema=schema))
            for row in self._connection.execute(rows.execution_options(yield_per=KEYS_A_QUERY)):
                if not gone or getattr(row, column) not in gone:
                    yield from addresses_in_row(row)

    def _reach(self, addresses: Iterable[str]) -> None:
        waiting = list(addresses)
        while waiting:
            if (address := waiting.pop()) not in self.named:
                self.named.add(address)
                self.unneeded.discard(address)
                self._unnamed_blobs.discard(address)
                self._unread.append(address)
                waiting += self._leads.get(address, ())

    def _follow(self) -> None:
        """Ends early once all is known to be needed, which spares reading every cell."""
        self._reach(self.downloads)
        plain = self.downloads | self.texts | self.deal_files
        while self._unread and (self.unneeded or self._unnamed_blobs):
            some, self._unread = self._unread, []
            for address in self.blobs.keys() & set(some) - plain:
                self._reach(addresses_in(unpacked(self._shelf.read(self.blobs[address].name))))
            keys = [one for one in some if one in self.heads and self.heads[one].kind != "Reading"]
            for _, named in self._read(sorted(keys, key=lambda key: self.heads[key].size)):
                self._reach(named)
                if not (self.unneeded or self._unnamed_blobs):
                    return

    def _of_kind(self, kind: str) -> list[str]:
        """Oldest first."""
        keys = (key for key, head in self.heads.items() if head.kind == kind)
        return sorted(keys, key=lambda key: self.heads[key].created_at)

    def _read(self, keys: list[str]) -> Iterator[tuple[str, set[str]]]:
        for start in range(0, len(keys), KEYS_A_QUERY):
            some = keys[start : start + KEYS_A_QUERY]
            query = select(results.c.key, results.c.value).where(results.c.key.in_(some))
            found = {row.key: row.value for row in self._connection.execute(query)}
            yield from ((key, addresses_in(zstandard.decompress(found[key]))) for key in some)


def _heads(connection: Connection, keeps_results: bool) -> Iterator[tuple[str, Head]]:
    size = func.length(results.c.value).label("size")
    current = {kind: maker_version(kind) for kind in MADE_BY}
    query = select(*results.c["key", "kind", "paid", "code", "created_at"], size)
    for row in connection.execute(query):
        is_outdated = row.code != current.get(row.kind, row.code) and not row.paid
        yield row.key, Head(row.kind, row.size, is_outdated and not keeps_results, row.created_at)
