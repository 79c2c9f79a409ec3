"""Showing the doctor's findings, disk use and pruning."""

from tieout.cli.terminal import note, say, table
from tieout.domain.upkeep import Diagnosis, DiskUse, Pruning, size_in_words

STYLES = {"ok": None, "warning": "yellow", "problem": "red"}


def show_diagnosis(found: Diagnosis) -> None:
    for one in found.checks:
        say(f"{one.status:<8} {one.check:<11} {one.detail}", STYLES[one.status])
    if found.settings:
        table(["Setting", "Value", "From"], [[s.name, s.value, s.source] for s in found.settings])


def show_disk(found: DiskUse) -> None:
    lines = [(one.kind, one.bytes, one.prunable_bytes) for one in found.kinds if one.bytes]
    lines.append(("Total", found.total_bytes, found.prunable_bytes))
    rows = [
        [kind, size_in_words(used), size_in_words(free) if free else ""]
        for kind, used, free in lines
    ]
    table(["Kind", "Size", "Pruning frees"], rows, right=range(1, 3))
    say(f"{size_in_words(found.free_bytes)} is free on the workspace's disk.")
    for one in found.notes:
        note(one, "yellow")


def show_pruning(found: Pruning) -> None:
    if found.items:
        rows = [[i.what, i.kind, f"{i.count:,}", size_in_words(i.bytes)] for i in found.items]
        table(["What", "Kind", "Count", "Size"], rows, right=range(2, 4))
        size = size_in_words(found.total_bytes)
        say(f"Freed about {size}." if found.removed else f"Add --yes to free about {size}.")
    else:
        say("There is nothing to prune.")
    for one in found.notes:
        note(one, "yellow")
