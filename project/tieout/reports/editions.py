"""The exports of the whole grid, of which each new filing makes another edition."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tieout.domain.panel import Panel
from tieout.reports.saving import save_exports
from tieout.system.files import written_whole

# Of earlier editions. One edition of 500 companies over ten years takes most of it.
MOST_BYTES_KEPT = 10**9
LIST = ".editions"  # each file that was written here, oldest first, with its time of writing


def save_edition(panel: Panel, formats: Sequence[str], folder: Path) -> list[Path]:
    """Deletes the oldest earlier editions past the limit, but no file that anyone has changed."""
    before = set(folder.glob("*"))
    paths = save_exports(panel, formats, folder)
    if new := [path for path in paths if path not in before]:
        written = _untouched(folder)
        kept = 0
        for name in reversed([name for name in written if folder / name not in paths]):
            with suppress(OSError):  # gone, or open in Excel
                kept += (folder / name).stat().st_size
                if kept > MOST_BYTES_KEPT:
                    (folder / name).unlink()
        written |= {path.name: path.stat().st_mtime_ns for path in new}
        with written_whole(folder / LIST) as scratch:
            scratch.write_text(json.dumps(written), encoding="utf-8")
    return paths


def _untouched(folder: Path) -> dict[str, int]:
    try:
        listed: dict[str, int] = json.loads((folder / LIST).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    here = {path.name: path for path in folder.iterdir()}
    return {n: at for n, at in listed.items() if n in here and here[n].stat().st_mtime_ns == at}
