"""A deal's files as a person checks them: how each was read, and the place of a figure or quote."""

from collections.abc import Collection

from tieout.domain.deals import DealFile
from tieout.domain.errors import BadInput
from tieout.domain.excerpts import FileReading, SheetWindow
from tieout.domain.sheets import LeftOut
from tieout.memos.stored import stored_memo
from tieout.portfolio.claims import stated_values
from tieout.portfolio.incoming import memo_size
from tieout.portfolio.records import Records
from tieout.sheets.windows import kept_book, sheet_window


def file_reading(records: Records, file: DealFile) -> FileReading:
    if file.kind == "memo":
        memo = stored_memo(records.store, file.blob, file.name)
        left_out = tuple(LeftOut("", note) for note in memo.notes)
        return FileReading(
            file=file, understood=(memo_size(memo),), left_out=left_out, document=memo.document.id
        )
    source = records.source(file)
    return FileReading(
        file=file,
        understood=source.reading.understood,
        left_out=source.reading.left_out,
        figures=tuple(stated_values(source)),
        unmapped=source.reading.unmapped,
        sheets=tuple(one.name for one in kept_book(records.store, file).sheets if one.name),
    )


def cells_around(
    records: Records,
    file: DealFile,
    cell: str,
    figure: str | None,
    term: int,
    related: Collection[str],
    around: str | None,
) -> SheetWindow:
    if file.kind != "sheet":
        raise BadInput(f"{file.name} is a memo, which has no cells.")
    if figure is None:
        return sheet_window(records.store, file, cell, around=around)
    stated = {value.handle: value.cells for value in stated_values(records.source(file))}
    if not (terms := stated.get(figure)):
        raise BadInput(f"{file.name} has been read again, and no longer gives that figure.")
    others = (one for handle in set(related) for one in stated.get(handle, ()))
    return sheet_window(
        records.store, file, terms[term % len(terms)].address, terms, others, around
    )
