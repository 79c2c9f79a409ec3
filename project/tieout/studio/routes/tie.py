"""The tie-out of a filing's figure or quote."""

from tieout.api.workspace import Workspace
from tieout.reports.screens.pages import DocumentPages
from tieout.reports.screens.tie import TieOut


def out(
    workspace: Workspace,
    ticker: str,
    year: int | None,
    field: str,
    run: str,
    transcript: bool = False,
    step: str = "",
) -> TieOut:
    """With a `step`, the field is an address in that step's output."""
    if step:
        return workspace.tie_out_step(run, step, field, transcript=transcript)
    return workspace.tie_out(ticker, year, field, run=run, transcript=transcript)


def pages(workspace: Workspace, document: str, offset: int) -> DocumentPages:
    return workspace.document_pages(document, offset)
