"""Files that killed processes and old runs have left in a workspace's folder."""

import os
import re
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from tieout.store.blobs import PRUNING_MARK, SPARED_SECONDS

OLD_SECONDS = 30 * 24 * 3600  # of steps' folders and runs' logs
_PART = r"\.[0-9a-f]{32}\.part"
_SCRATCH = re.compile(rf"{_PART}|\.tieout-\w{{8}}")
_ON_A_SHELF = re.compile(rf"(\w\w/)?{_PART}|\w\w/\w+\.zst{re.escape(PRUNING_MARK)}")


def is_shelf_scratch(name: str) -> bool:
    return bool(_ON_A_SHELF.fullmatch(name))


def scratch_in(home: Path) -> Iterator[Path]:
    """Known by the names that Tieout gives it, and untouched for a day."""
    found = [*(home / "warehouse").glob("draft-*")]
    for folder, folders, files in os.walk(home):
        found += [Path(folder, name) for name in folders + files if _SCRATCH.fullmatch(name)]
        done = {*found, home / "store" / "blobs", home / "work"}
        folders[:] = [name for name in folders if Path(folder, name) not in done]
    return _untouched(found, SPARED_SECONDS)


def old_work(home: Path, named: Collection[str]) -> Iterator[Path]:
    """A folder that a kept run or cached step names stays."""
    own = (one for one in (home / "work").glob("*") if re.fullmatch("[0-9a-f]{32}", one.name))
    return _untouched([one for one in own if one.name not in named], OLD_SECONDS)


def old_logs(home: Path, living: Collection[str]) -> Iterator[Path]:
    own = (home / "logs").glob("????????-????-????-????-????????????.log")
    return _untouched([one for one in own if one.stem not in living], OLD_SECONDS)


def size_of(path: Path) -> int:
    return sum(found.st_size for found in _stats(path, with_folders=False))


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _untouched(paths: list[Path], seconds: float) -> Iterator[Path]:
    since = time.time() - seconds
    return (p for p in paths if all(s.st_mtime < since for s in _stats(p, with_folders=True)))


def _stats(path: Path, *, with_folders: bool) -> Iterator[os.stat_result]:
    paths = [] if path.is_dir() else [path]
    for folder, _, files in os.walk(path):
        paths += [Path(folder)] * with_folders + [Path(folder, name) for name in files]
    for one in paths:
        with suppress(FileNotFoundError):
            yield one.lstat()
