"""The part of a deal's file that stands around a figure or a quote."""

from typing import Literal

from tieout.domain.base import Frozen
from tieout.domain.deals import DealFile, SourcedValue
from tieout.domain.facts import SheetCell
from tieout.domain.sheets import LeftOut

Shown = str | float | None  # a cell as it is saved, without its format


class FileReading(Frozen):
    """What one file gives by itself, whatever the deal's other files say."""

    file: DealFile
    understood: tuple[str, ...]
    left_out: tuple[LeftOut, ...]
    figures: tuple[SourcedValue, ...] = ()
    unmapped: tuple[str, ...] = ()  # labels that the hint `labels` could give a metric
    sheets: tuple[str, ...] = ()
    document: str | None = None  # a memo's text, in which its quotes are spans


class SheetWindow(Frozen):
    """Some rows and columns of a sheet. Those that label the cell are in, however far off."""

    file: DealFile
    sheets: tuple[str, ...]  # a text file has one, with no name
    sheet: str
    height: int
    width: int
    rows: tuple[int, ...]  # from 1
    columns: tuple[str, ...]  # letters
    cells: tuple[tuple[Shown, ...], ...]
    header_row: int | None
    label_column: str | None
    at: str | None  # the cell that was asked for: "G23"
    marked: tuple[str, ...]  # that cell, and the others in the window that add to its figure
    related: tuple[str, ...] = ()  # cells of other figures in the same working
    held: Shown  # what that cell holds
    term: SheetCell | None  # what it adds to the figure
    term_number: int  # from 0, among the figure's cells
    terms: int
    middle: str  # the cell that the window stands around
    # A cell to ask for to see more, on each side that has more.
    beyond: dict[Literal["above", "below", "left", "right"], str] = {}
