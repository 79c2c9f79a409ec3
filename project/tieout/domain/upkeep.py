"""What the doctor finds, what takes up the disk, and what pruning frees."""

from pathlib import Path
from typing import Literal

from pydantic import computed_field

from tieout.domain.base import Frozen

Health = Literal["ok", "warning", "problem"]


class Checked(Frozen):
    check: str
    status: Health
    detail: str  # unless it is ok, this ends with the next step


class SettingInUse(Frozen):
    name: str
    value: str  # never a key or a password
    source: str  # "argument", "tieout.toml", or the name of an environment variable


class Diagnosis(Frozen):
    home: Path
    status: Health  # the worst of the checks
    checks: tuple[Checked, ...]
    settings: tuple[SettingInUse, ...]  # those that are not at their defaults

    def __getitem__(self, check: str) -> Checked:
        return {one.check: one for one in self.checks}[check]


class Removal(Frozen):
    what: str
    kind: str  # of disk use
    count: int
    bytes: int


class Pruning(Frozen):
    removed: bool  # or else only shown
    items: tuple[Removal, ...]
    notes: tuple[str, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def total_bytes(self) -> int:
        return sum(one.bytes for one in self.items)


class KindUse(Frozen):
    kind: str
    bytes: int
    prunable_bytes: int


class DiskUse(Frozen):
    kinds: tuple[KindUse, ...]
    total_bytes: int
    prunable_bytes: int
    free_bytes: int  # on the workspace's disk
    notes: tuple[str, ...] = ()


def size_in_words(count: float) -> str:
    for unit, size in (("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if count >= size:
            return f"{count / size:,.1f} {unit}"
    return f"{count:.0f} B"
