"""A file on its way in: read, but not yet stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from pydantic_core import to_json

from tieout.domain.base import digest
from tieout.domain.deals import FileKind, Upload
from tieout.domain.errors import BadInput, Unreadable
from tieout.domain.memos import MEMO_SUFFIXES, Memo
from tieout.domain.sheets import Hints, SheetReading
from tieout.sheets.kinds import TEXTS, WORKBOOKS, is_sheet
from tieout.store import Store

if TYPE_CHECKING:
    from tieout.sheets.grid import Grid

SUFFIXES = (*WORKBOOKS, *TEXTS, *MEMO_SUFFIXES)
LONGEST_NAME = 255
MOST_BYTES = 2**26  # above each reader's own limit, so that the reader names it
HEAD = 16_000
SHOWN_REASONS = 5


class Incoming:
    def __init__(self, name: str, data: bytes) -> None:
        self.name, self.data, self.blob = name, data, digest(data)
        self.kind: FileKind = "sheet" if is_sheet(name, data[:HEAD]) else "memo"
        self.memo: Memo | None = None
        self.grids: list[Grid] = []  # a sheet's cells, once it has been read
        self._readings: dict[str, SheetReading | Unreadable] = {}

    @staticmethod
    def of(upload: Upload) -> "Incoming":
        """Folders in its name are dropped, with either kind of slash."""
        name = one_line(PureWindowsPath(upload.name).name)
        if len(name) > LONGEST_NAME:
            raise Unreadable(f"{name[:40]}… has over {LONGEST_NAME} characters. Shorten the name.")
        return Incoming(_of_known_kind(name), upload.data)

    @staticmethod
    def open(path: Path) -> "Incoming":
        if path.exists() and not path.is_file():
            raise Unreadable(f"{path} is not a file. Name the files in it.")
        try:
            with path.open("rb") as source:
                data = source.read(MOST_BYTES)
        except OSError as error:
            raise Unreadable(f"{path} cannot be opened: {error.strerror}.") from None
        return Incoming(_of_known_kind(path.name.encode(errors="replace").decode()), data)

    def read_memo(self) -> Memo:
        from tieout.memos.reader import read_memo

        with self._refusing():
            self.memo = self.memo or read_memo(self.data, self.name)
        return self.memo

    def read_sheet(self, hints: Hints) -> SheetReading:
        """Once for the same hints, so that the slow part can be done before the deal is locked."""
        from tieout.sheets.reader import load, read_grids

        key = hints.model_dump_json()
        if key not in self._readings:
            try:
                with self._refusing():
                    self.grids = load(self.data, self.name, hints)
                    reading = read_grids(self.grids, self.name)
                self._readings[key] = self._with_figures(reading)
            except Unreadable as error:
                self._readings[key] = error
        if isinstance(found := self._readings[key], Unreadable):
            raise found
        return found

    def store(self, store: Store, hints: Hints) -> str:
        """Writes its blobs, and returns the address of its reading."""
        if self.kind == "sheet":
            reading = to_json(self.read_sheet(hints).model_dump())  # amounts keep every digit
        else:
            reading = self.read_memo().document.text.encode()
        store.blobs.put(self.data)
        return store.blobs.put(reading)

    def account(self, hints: Hints) -> dict[str, object]:
        """What was understood and left out, as fields of a FileOutcome."""
        if self.kind == "sheet":
            reading = self.read_sheet(hints)
            left_out = tuple(map(str, reading.left_out))
            return {
                "facts": len(reading.facts),
                "understood": reading.understood,
                "left_out": left_out,
            }
        memo = self.read_memo()
        return {"understood": (memo_size(memo),), "left_out": memo.notes}

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except Unreadable:
            raise
        except BadInput as error:  # a hint that does not fit this file
            raise Unreadable(str(error)) from None
        except Exception as error:  # one odd file must not end the batch
            raise Unreadable(
                f"The reader failed on {self.name} ({error!r}). Please report it."
            ) from error

    def _with_figures(self, reading: SheetReading) -> SheetReading:
        if reading.facts or reading.ratios:
            return reading
        reasons = "".join(f" {str(one).rstrip('.')}." for one in reading.left_out[:SHOWN_REASONS])
        raise Unreadable(
            f"{self.name} has no figure that Tieout knows.{reasons} "
            'To name a line, give --map "LABEL=revenue".'
        )


def memo_size(memo: Memo) -> str:
    return f"A memo of {len(memo.document.text.split()):,} words, sections: {len(memo.sections):,}."


def one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _of_known_kind(name: str) -> str:
    if Path(name).suffix.lower() not in SUFFIXES:
        raise Unreadable(f"{name} is no sheet or memo. Save it as {', '.join(SUFFIXES)}.")
    return name
