"""Which of Dagster's runs are going, and which have failed."""

import time
from datetime import UTC, datetime

import dagster as dg
from dagster._core.scheduler.instigation import InstigatorStatus

from tieout.automation.reminders import DAY, tell_of_failed_run
from tieout.llm.daily_cap import Stop
from tieout.orchestration.launch import close_killed_runs
from tieout.orchestration.workflow_graph import RUN_TAG
from tieout.orchestration.workflow_timers import TIMER_TAG
from tieout.store import Store
from tieout.store.agenda import Agenda, Bookmark
from tieout.store.claims import LEASE_SECONDS

QUIET_TAG = "tieout/told_otherwise"  # on a run whose failure needs no notice of its own
# A run that is killed stays unfinished for Dagster, and holds a place in its queue.
SILENCE_SECONDS = 600
OVERLAP_SECONDS = 60  # for a run that is saved late, or by a machine whose clock is behind

Status = dg.DagsterRunStatus


def going(instance: dg.DagsterInstance, job: str) -> list[dg.DagsterRun]:
    """The job's runs that are queued, or started lately. Older ones are closed as killed.

    Do not ask while a claim vouches for a longer run.
    """
    unfinished, found = [Status.QUEUED, Status.NOT_STARTED, Status.STARTING, Status.STARTED], []
    for record in instance.get_run_records(dg.RunsFilter(job_name=job, statuses=unfinished)):
        run, silence = record.dagster_run, time.time() - record.update_timestamp.timestamp()
        if run.status == Status.QUEUED or silence < SILENCE_SECONDS:
            found.append(run)
        else:
            instance.report_run_failed(run, "The process was ended.")
    return found


def tell_of_failed_runs(instance: dg.DagsterInstance, store: Store) -> None:
    """Those since the last look, or at the first look those of the past day."""
    if not all(store.claims.stands(run.run_id) for run in store.runs.history("running")):
        time.sleep(LEASE_SECONDS / 2)  # a machine that has just woken has yet to renew its claims
        close_killed_runs(instance, store)
    bookmarks, stops, started = (
        Agenda(store.engine, Bookmark),
        Agenda(store.engine, Stop),
        time.time(),
    )
    mark = bookmarks.get("failed runs")
    after = datetime.fromtimestamp(mark.place - OVERLAP_SECONDS if mark else started - DAY, UTC)
    for run in instance.get_runs(dg.RunsFilter(statuses=[Status.FAILURE], updated_after=after)):
        own = store.runs.get(run.run_id)  # Dagster calls an analysis that was cancelled failed
        if own and own.status == "cancelled":
            continue
        if QUIET_TAG not in run.tags and not stops.get(run.tags.get(RUN_TAG, run.run_id)):
            tell_of_failed_run(store, run.run_id, run.job_name, _error(instance, run))
    bookmarks.put(Bookmark(key="failed runs", place=started))


def _error(instance: dg.DagsterInstance, run: dg.DagsterRun) -> str:
    kinds = {dg.DagsterEventType.STEP_FAILURE, dg.DagsterEventType.RUN_FAILURE}
    for entry in instance.all_logs(run.run_id, kinds):
        event = entry.get_dagster_event()
        error = getattr(event.event_specific_data, "error", None)
        return str((error.cause or error).message if error else event.message)
    return ""


def is_timer_off(instance: dg.DagsterInstance, run_id: str) -> bool:
    """Whether a person has turned off the timer that started the run."""
    run = instance.get_run_by_id(run_id)
    off = instance.all_instigator_state(instigator_statuses={InstigatorStatus.STOPPED})
    return run is not None and any(one.instigator_name == run.tags.get(TIMER_TAG) for one in off)
