"""Addresses that open a filing at a number or a quote."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

from tieout.domain.documents import Evidence
from tieout.domain.facts import XbrlElement
from tieout.domain.filings import Filing
from tieout.domain.panel import Cell
from tieout.domain.stored_cells import marks_of

ANCHOR_WORDS = 8  # enough to be the first match in a filing, and short enough for Excel
LONGEST_FRAGMENT = 255  # Excel's limit


class Link(NamedTuple):
    text: str
    url: str | None  # none where the place is known but its address is not


def filing_link(
    text: str, filing: Filing | None, fragment: str | None = None, offset: int | None = None
) -> Link:
    if not filing or not filing.url.startswith(("https://", "http://", "file:///")):
        return Link(text, None)
    fits = fragment and len(fragment) <= LONGEST_FRAGMENT
    url = filing.url_at(offset)
    return Link(text, f"{url}#{fragment}" if fits else url)


def element_link(text: str, filing: Filing | None, element: XbrlElement) -> Link:
    return filing_link(text, filing, element.id and quote(element.id, safe=""), element.start)


@lru_cache(maxsize=256)  # a filing's findings cite the same passages
def text_fragment(text: str) -> str | None:
    """What makes a browser scroll to the opening words of `text` and mark them.

    A match cannot cross a paragraph or a table's cell, so the words come from one such run.
    """
    runs = [run.split() for run in re.split(r"[\n\t|•]", text)]
    words = next((run for run in runs if len(run) >= 3), max(runs, key=len))[:ANCHOR_WORDS]
    # A bare "-" would mean a prefix or suffix, and `quote` leaves it alone.
    return ":~:text=" + quote(" ".join(words), safe="").replace("-", "%2D") if words else None


class Citations:
    """Finds the filing behind each quote among some cells."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        marks = marks_of(cells)
        self._places = {mark.document: place for place, mark in enumerate(marks)}
        self._is_several = len({marks[place].ticker for place in self._places.values()}) > 1
        self._cells = cells
        self._read: dict[int, Cell] = {}

    def _cell(self, document: str) -> Cell | None:
        if (place := self._places.get(document)) is None:
            return None
        if place not in self._read:
            self._read[place] = self._cells[place]
        return self._read[place]

    def link(self, evidence: Evidence) -> Link:
        cell = self._cell(evidence.source.document)
        if cell is None or cell.filing is None:
            return quote_link(evidence, None, "Filing")
        name = f"{cell.ticker} " * self._is_several + f"FY{cell.year} {cell.filing.form}"
        # A row of a statement has an anchor of its own, which is surer than a search for its label.
        start, end = evidence.source.start, evidence.source.end
        for fact in cell.facts:
            for element in fact.sources:
                if element.id and element.start is not None and start <= element.start < end:
                    return element_link(_place(evidence, name), cell.filing, element)
        return quote_link(evidence, cell.filing, name)


def quote_link(evidence: Evidence, filing: Filing | None, name: str) -> Link:
    fragment = text_fragment(evidence.quote)
    return filing_link(_place(evidence, name), filing, fragment, evidence.source.start)


def _place(evidence: Evidence, name: str) -> str:
    part, _, item = (evidence.source.item or "").rpartition(".")  # a 10-Q's are like "I.2"
    return ", ".join(filter(None, (name, part and f"Part {part}", item and f"Item {item}")))
