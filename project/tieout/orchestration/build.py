"""Everything that Dagster loads."""

import dagster as dg

from tieout.orchestration.assets import research_assets
from tieout.orchestration.instance import adopt_workspace
from tieout.orchestration.jobs import analyze
from tieout.orchestration.portfolio import portfolio_definitions
from tieout.orchestration.resources import workspace
from tieout.orchestration.sensors import sensor_definitions
from tieout.orchestration.warehouse import warehouse_definitions
from tieout.orchestration.workflow_jobs import workflow_definitions


def build_definitions() -> dg.Definitions:
    adopt_workspace()
    own = dg.Definitions(
        assets=[research_assets],
        jobs=[analyze],
        resources={"workspace": workspace},
        executor=dg.in_process_executor,
    )
    return dg.Definitions.merge(
        own,
        portfolio_definitions(),
        sensor_definitions(),
        warehouse_definitions(),
        workflow_definitions(),
    )
