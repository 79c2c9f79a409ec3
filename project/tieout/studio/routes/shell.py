"""What every page shows."""

from tieout.api.workspace import Workspace
from tieout.domain.base import Frozen
from tieout.settings import SAMPLE


class About(Frozen):
    name: str
    home: str
    model: str | None
    max_cost: float
    is_demo: bool


def about(workspace: Workspace) -> About:
    settings = workspace.settings
    return About(
        name=workspace.home.name,
        home=str(workspace.home),
        model=settings.model or None,
        max_cost=settings.max_cost,
        is_demo=settings.edgar_url == SAMPLE,
    )
