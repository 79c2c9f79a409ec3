"""What a copy, a backup or a restore did."""

from tieout.domain.base import Frozen


class Copied(Frozen):
    to: str = ""
    rows: int
    blobs: int
    files: int = 0  # of the workspace's folder
    notes: tuple[str, ...] = ()
