"""Large content, compressed under its hash."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import zstandard

from tieout.domain.base import digest
from tieout.domain.documents import Document
from tieout.domain.errors import Failed
from tieout.store.shelves import Entry, Shelf

LOSS_MARK = "lost"  # on the shelf once a read has failed


@dataclass(frozen=True)
class Blobs:
    shelf: Shelf

    def put(self, data: bytes) -> str:
        address = digest(data)
        if not self.has(address):
            packed = zstandard.ZstdCompressor(write_checksum=True).compress(data)
            self.shelf.write(name_of(address), packed)
        return address

    def has(self, address: str) -> bool:
        return self.shelf.has(name_of(address))

    def get(self, address: str) -> bytes:
        name, packed = name_of(address), None
        try:
            packed = self.shelf.read(name)
            return zstandard.decompress(packed)
        except (FileNotFoundError, zstandard.ZstdError):
            with suppress(OSError):
                self.shelf.write(LOSS_MARK, b"")
                if packed is not None:  # set aside, so that `put` writes it again
                    self.shelf.write(name.replace(".zst", ".damaged"), packed)
                    self.shelf.remove(name)
            raise Failed(
                f"{self.shelf}/{name} is gone or damaged. If it is a filing, run `tieout analyze` "
                "for it again, which restores it. Otherwise ingest the file again, or restore a "
                "backup."
            ) from None

    def document(self, address: str) -> Document:
        return Document(address, self.get(address).decode())

    def entries(self) -> Iterator[tuple[str, Entry]]:
        """Each blob's address and file."""
        for entry in self.shelf.entries():
            if found := re.fullmatch(r"\w\w/(\w+)\.zst", entry.name):
                yield found[1], entry


def name_of(address: str) -> str:
    return f"{address[:2]}/{address}.zst"
