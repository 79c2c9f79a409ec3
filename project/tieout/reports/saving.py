"""Naming a panel's exports, and writing those that do not exist yet."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tieout.domain.base import content_hash
from tieout.domain.errors import Failed
from tieout.domain.panel import Panel
from tieout.reports.formats import export_paths, write_export
from tieout.system.versions import code_version

MOST_TICKERS_IN_A_NAME = 4


def save_exports(
    panel: Panel, formats: Sequence[str], folder: Path, name: str | None = None
) -> list[Path]:
    """A name stands for its content, so no run overwrites a workbook that a user has marked up."""
    stem = folder / (name or _name(panel))

    def save(format: str) -> list[Path]:
        paths = export_paths(panel, format, stem)
        try:
            return paths if all(map(Path.exists, paths)) else write_export(panel, format, stem)
        except OSError as error:
            raise Failed(
                f"{paths[0]} could not be written: {error.strerror}. The analyses are stored, so "
                "running again with room to write costs nothing."
            ) from None

    # Typst releases the GIL, so the PDF is set while the others are written.
    with ThreadPoolExecutor(1) as beside:
        pdf = beside.submit(save, "pdf") if "pdf" in formats else None
        saved = {format: save(format) for format in formats if format != "pdf"}
        saved["pdf"] = pdf.result() if pdf else []
    return [path for format in formats for path in saved[format]]


def _name(panel: Panel) -> str:
    tickers, years = list(panel.by_ticker()), sorted({mark.year for mark in panel.marks})
    who = (
        "-".join(tickers)
        if 0 < len(tickers) <= MOST_TICKERS_IN_A_NAME
        else f"{len(tickers)}-companies"
    )
    when = "-".join(map(str, dict.fromkeys(years[:1] + years[-1:])))
    content = content_hash(code_version("reports"), panel.ids, panel.as_of, panel.questions)
    return re.sub(r"[^\w-]", "-", f"{who}_{when}_{content[:8]}")
