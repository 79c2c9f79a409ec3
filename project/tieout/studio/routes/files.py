"""A deal's sheets and memos: taking them in, how they were read, and their cells."""

from pydantic import JsonValue

from tieout.api.workspace import Workspace
from tieout.domain.access import Tag
from tieout.domain.base import Frozen
from tieout.domain.deals import DealFile, Effects, FileOutcome, Upload
from tieout.domain.excerpts import SheetWindow
from tieout.domain.metrics import SHEET_METRICS
from tieout.domain.sheets import LeftOut
from tieout.portfolio.incoming import SUFFIXES
from tieout.sheets.limits import MOST_BYTES
from tieout.studio.cards import Stated


class FileRules(Frozen):
    most_bytes: int
    suffixes: tuple[str, ...]
    metrics: dict[str, str]  # with their labels


class HowRead(Frozen):
    file: DealFile
    understood: tuple[str, ...]
    left_out: tuple[LeftOut, ...]
    figures: list[Stated]
    unmapped: tuple[str, ...]
    sheets: tuple[str, ...]
    document: str | None


def rules(workspace: Workspace) -> FileRules:
    metrics = {name: metric.label for name, metric in SHEET_METRICS.items()}
    return FileRules(most_bytes=MOST_BYTES, suffixes=SUFFIXES, metrics=metrics)


def ingest(
    workspace: Workspace,
    deal: str,
    name: str,
    upload: bytes,
    tag: Tag,
    by: str,
    hints: dict[str, JsonValue] | None = None,
    spread: bool = False,
) -> tuple[FileOutcome, ...]:
    """A tag is chosen for a whole drop of files, so it never loosens that of a known one."""
    found, file = workspace.deal(deal), Upload(name, upload)
    return found.ingest(file, tag, hints=hints, may_loosen=False, spread=spread, by=by).files


def reread(
    workspace: Workspace,
    deal: str,
    file: int,
    by: str,
    hints: dict[str, JsonValue] | None = None,
    forget: tuple[str, ...] = (),
    spread: bool = False,
) -> tuple[FileOutcome, ...]:
    return workspace.deal(deal).reread(file, hints, forget=forget, spread=spread, by=by).files


def retag(workspace: Workspace, deal: str, file: int, tag: Tag, by: str) -> Effects:
    return workspace.deal(deal).retag(file, tag, by=by)


def withdraw(workspace: Workspace, deal: str, file: int, by: str) -> Effects:
    return workspace.deal(deal).withdraw(file, by=by)


def reading(workspace: Workspace, deal: str, file: int) -> HowRead:
    read = workspace.deal(deal).reading(file)
    order = {name: place for place, name in enumerate(SHEET_METRICS)}
    figures = sorted(read.figures, key=lambda one: order.get(one.metric, len(order)))
    return HowRead(**dict(read) | {"figures": list(map(Stated.of, figures))})


def figure(workspace: Workspace, deal: str, file: int, handle: str) -> Stated | None:
    figures = workspace.deal(deal).reading(file).figures
    return next((Stated.of(one) for one in figures if one.handle == handle), None)


def cells(
    workspace: Workspace,
    deal: str,
    file: int,
    cell: str = "",
    figure: str | None = None,
    term: int = 0,
    related: tuple[str, ...] = (),
    around: str | None = None,
) -> SheetWindow:
    found = workspace.deal(deal)
    return found.cells(file, cell, figure=figure, term=term, related=related, around=around)
