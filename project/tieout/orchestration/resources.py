"""The workspace, as runs see it."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import dagster as dg
from pydantic import Field

from tieout.domain.panel import Cell, CompanySummary
from tieout.domain.runs import RunResult
from tieout.settings import Settings, load_settings
from tieout.store import Store, open_store

Progress = Callable[[Cell | CompanySummary], None]

# For unattended runs. Their events are in the UI, and in the terminal would bury the notices.
QUIET_LOGGERS = {"console": {"config": {"log_level": "CRITICAL"}}}


@dataclass
class Site:
    """Where a run works. A caller in the same process can watch it and take its result."""

    settings: Settings
    store: Store
    on_progress: Progress | None = None
    result: RunResult | None = None
    error: BaseException | None = None
    # Ends the work of a step that Dagster has walked away from, as it may after Ctrl-C.
    cleanup: ExitStack = field(default_factory=ExitStack)


class WorkspaceResource(dg.ConfigurableResource[Any]):
    """A Tieout workspace. What is left empty comes from the environment and its tieout.toml."""

    home: str | None = Field(
        default=None, description="The workspace's folder; TIEOUT_HOME by default."
    )
    model: str | None = Field(default=None, description="The model analyst's model.")
    max_cost: float | None = Field(
        default=None, description="The most that a run may spend, in dollars."
    )

    def create_resource(self, context: dg.InitResourceContext) -> Site:
        settings = load_settings(self.home, model=self.model, max_cost=self.max_cost)
        return Site(settings, open_store(settings))


workspace = WorkspaceResource()
