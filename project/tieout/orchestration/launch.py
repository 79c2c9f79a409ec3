"""Running the `analyze` job in this process."""

import warnings

import dagster as dg

from tieout.domain.errors import Failed
from tieout.domain.orders import Order
from tieout.domain.runs import RunResult
from tieout.orchestration.instance import open_instance
from tieout.orchestration.jobs import AnalyzeConfig, analyze, research
from tieout.orchestration.resources import Site
from tieout.store import Store

# Dagster's clean-up gives this harmless warning where a loop is running, as in a notebook.
warnings.filterwarnings("ignore", "coroutine .*shutdown_asyncgens", RuntimeWarning, "dagster")


def launch(site: Site, order: Order, run_id: str | None = None) -> RunResult:
    if site.settings.model:
        from tieout.llm.client import ModelClient

        ModelClient(site.settings, site.store, "")  # refuses unusable settings before a run exists
    with open_instance(site.settings) as instance, site.cleanup:
        close_killed_runs(instance, site.store)
        outcome = analyze.execute_in_process(
            run_config=dg.RunConfig(
                ops={research.name: AnalyzeConfig.of(order)},
                loggers={"console": {"config": {"log_level": "CRITICAL"}}},
            ),
            instance=instance,
            run_id=run_id,
            resources={"workspace": site},
            raise_on_error=False,
        )
    if site.result:
        return site.result
    if isinstance(site.error, Exception):
        raise site.error
    failure = outcome.failure_data_for_node(research.name)
    error = failure.error if failure else None
    if not error or error.cls_name == dg.DagsterExecutionInterruptedError.__name__:
        raise KeyboardInterrupt
    raise Failed(f"Dagster could not run the job: {(error.cause or error).message.strip()}")


def close_killed_runs(instance: dg.DagsterInstance, store: Store) -> None:
    for run in store.runs.history("running"):
        if store.claims.take(run.run_id):  # nobody has renewed it
            if run in store.runs.history("running"):  # it has not just finished
                store.runs.save(run.model_copy(update={"status": "failed"}))
                if (found := instance.get_run_by_id(run.run_id)) and not found.is_finished:
                    instance.report_run_failed(found, "The process was ended.")
            store.claims.release(run.run_id)
