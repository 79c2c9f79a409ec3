"""A worksheet that keeps its links as packed XML.

XlsxWriter holds an object for each link until the workbook is closed, and a large panel has
millions. This leans on its `_write_hyperlinks` and `external_hyper_links`.
"""

import zlib
from functools import lru_cache
from html import escape

from xlsxwriter.url import Url  # type: ignore[import-untyped]
from xlsxwriter.worksheet import Worksheet  # type: ignore[import-untyped]

from tieout.reports.workbook.sheet import cell_text

LONGEST_URL = 2_079  # Excel's limit


class LinkedSheet(Worksheet):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self._packer = zlib.compressobj(1)
        self._packed = bytearray()

    def add_link(self, cell: str, address: str) -> bool:
        """False if Excel cannot hold the address. Add links in the order of their cells."""
        if len(address) > LONGEST_URL:
            return False
        file, _, place = cell_text(address).partition("#")
        self.external_hyper_links.append(_relation(file))
        location = f' location="{escape(place)}"' if place else ""
        xml = f'<hyperlink ref="{cell}" r:id="rId{len(self.external_hyper_links)}"{location}/>'
        self._packed += self._packer.compress(xml.encode())
        return True

    def _write_hyperlinks(self) -> None:
        if self.external_hyper_links:
            self.rel_count += len(self.external_hyper_links)
            xml = zlib.decompress(self._packed + self._packer.flush()).decode()
            self.fh.write(f"<hyperlinks>{xml}</hyperlinks>")


@lru_cache(maxsize=256)
def _relation(file: str) -> tuple[str, str, str]:
    return "/hyperlink", Url(file)._target(), "External"
