"""Signs that a file which has stopped changing is a copy that has stalled."""

from contextlib import suppress
from pathlib import Path

import psutil

from tieout.sheets.kinds import TEXTS

TAIL = 2**16
SEPARATORS = (b",", b";", b"\t", b"|")


def open_for_writing() -> set[Path]:
    """By this user's programs. One that also reads it, as an editor does, is not copying it."""
    if not psutil.LINUX:  # only there does a file's mode show
        return set()
    opened = (process.info["open_files"] or () for process in psutil.process_iter(["open_files"]))
    return {Path(file.path) for files in opened for file in files if file.mode in ("w", "a")}


def is_cut_off(path: Path) -> bool:
    """Whether it is a text table whose last line has no end, and fewer cells than the one above."""
    if path.suffix.lower() in TEXTS:
        with suppress(OSError, ValueError), path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - TAIL))
            *_, above, last = file.read().replace(b"\0", b"").splitlines(keepends=True)
            separator = max(SEPARATORS, key=above.count)
            is_short = last.count(separator) < above.count(separator)
            return is_short and not last.endswith((b"\n", b"\r"))
    return False
