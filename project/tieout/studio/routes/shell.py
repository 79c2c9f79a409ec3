"""What every page shows."""

from tieout.api.workspace import Workspace
from tieout.domain.base import Frozen
from tieout.filings.edgar.sample import sample_tickers
from tieout.settings import SAMPLE


class About(Frozen):
    name: str
    home: str
    model: str | None
    max_cost: float
    sample: list[str]  # the fictional companies, in the demo's workspace


def about(workspace: Workspace) -> About:
    settings = workspace.settings
    return About(
        name=workspace.home.name,
        home=str(workspace.home),
        model=settings.model or None,
        max_cost=settings.max_cost,
        sample=sample_tickers() if settings.edgar_url == SAMPLE else [],
    )
