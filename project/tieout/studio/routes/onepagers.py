"""A deal's one-pager. Its text is quoted from memos, and a model drafts it only when asked to."""

from base64 import b64encode
from pathlib import PurePath

from tieout.api.workspace import Workspace
from tieout.domain.base import Frozen
from tieout.domain.errors import Failed
from tieout.domain.onepagers import Output, PageFormat, QuotedPassage
from tieout.studio.calls import Download
from tieout.studio.cards import Signed


class PagePreview(Frozen):
    picture: str  # a data URL
    is_draft: bool
    notes: tuple[str, ...]
    approvals: list[Signed]
    passages: tuple[QuotedPassage, ...]


def preview(workspace: Workspace, deal: str, use_model: bool = False) -> PagePreview:
    made = workspace.preview_onepager(deal, use_model=use_model)
    return PagePreview(
        picture=f"data:image/png;base64,{b64encode(made.png).decode()}",
        is_draft=bool(made.page.draft),
        notes=made.notes,
        approvals=list(map(Signed.of, made.lineage.approvals)),
        passages=made.lineage.passages,
    )


def make(
    workspace: Workspace, deal: str, format: PageFormat, by: str, use_model: bool = False
) -> Output:
    (page,) = workspace.onepager(deal, format=format, by=by, use_model=use_model).onepagers
    if page.error:
        raise Failed(page.error)
    return page.outputs[0]


def issued(workspace: Workspace, deal: str) -> list[Output]:
    return workspace.outputs(deal).rows


def remake(workspace: Workspace, number: int, by: str) -> tuple[str, ...]:
    """Logs that an output is taken again, and says what on it would not stand today."""
    return workspace.remake(number, by=by).notes


def file(workspace: Workspace, number: int) -> Download:
    return Download(PurePath(workspace.output(number).uri).name, workspace.output_bytes(number))
