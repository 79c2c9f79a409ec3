"""Two Celery workers, each with a folder of its own, on real Postgres, Redis and S3."""

import json
import os
import subprocess
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import dagster as dg
import pytest
from sqlalchemy import select

from project_tests import cluster, servers
from project_tests.helpers import BIN, instance_at, partitions, until
from tieout import Workspace
from tieout.orchestration.crew import FOR_RUN_TAG
from tieout.store.shards import shards

YEARS = "2023-2024"
MODEL = {"model": "gpt-4o-mini", "price_input": 1, "price_output": 4}


def clones(first, count):
    return [f"Z{number:04d}" for number in range(first, first + count)]


@pytest.fixture(scope="module")
def _farm(shared, postgres, s3, tmp_path_factory):
    with ExitStack() as stack:
        flags = "--rate", "0", "--clones", "60", "--clone-years", "2022-2024"
        edgar = stack.enter_context(servers.edgar_server(*flags))
        model = stack.enter_context(servers.model_server())
        environment = stack.enter_context(cluster.remote_store(postgres, s3, migrated=False)) | {
            "TIEOUT_BROKER_URL": stack.enter_context(cluster.redis_server()),
            "TIEOUT_EDGAR_URL": edgar.url,
            "TIEOUT_MODEL": "",
            "OPENAI_BASE_URL": model.url,
            "OPENAI_API_KEY": "test-key",
        }
        folder = tmp_path_factory.mktemp("farm")
        # Together, on an empty database.
        workers = cluster.start_workers(stack, folder, os.environ | environment, 2)
        yield SimpleNamespace(
            folder=folder, environment=environment, edgar=edgar, model=model, workers=workers
        )


@pytest.fixture
def farm(_farm, monkeypatch):
    for name, value in _farm.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("EDGAR_IDENTITY", "Test test@example.com")
    _farm.edgar.configure(rate=10, latency=0)
    _farm.edgar.reset()
    _farm.model.reset()
    return _farm


def calls_of(run_id):
    with instance_at(None) as instance:
        return instance.get_runs(dg.RunsFilter(tags={FOR_RUN_TAG: run_id}))


@contextmanager
def holders(workspace):
    """Gathers those who hold shards, each time that a result arrives."""
    seen = set()

    def look(_=None):
        with workspace._store.engine.connect() as connection:
            seen.update(connection.scalars(select(shards.c.worker).where(shards.c.worker != "")))

    yield seen, look


def test_two_workers_give_the_panel_of_one_machine_within_edgars_rate(farm, tmp_path):
    tickers, workspace = [*clones(1, 22), "AAPL"], Workspace()
    with holders(workspace) as (seen, look):
        spread = workspace.analyze(tickers, YEARS, export="none", on_progress=look)
    stats = farm.edgar.stats()
    assert len(seen - {spread.run_id}) == 2
    assert "429" not in stats["by_status"]
    assert stats["peak_per_second"] <= 10
    assert stats["repeated_documents"] == 0
    assert len(partitions(workspace.home, "perspectives", "MATERIALIZED")) == 46
    assert not list(farm.folder.rglob("*.zst")) + list(farm.folder.rglob("*.db"))

    farm.edgar.configure(rate=0)
    alone = Workspace(tmp_path / "alone", edgar_rate=0)
    alone.settings = alone.settings.embedded_at(alone.home)
    one = alone.analyze(tickers, YEARS, export="none")
    assert {cell.status for cell in one.cells} == {"ok"}
    assert (spread.cells, spread.companies) == (one.cells, one.companies)


def test_the_cap_and_the_providers_limit_hold_over_all_workers(farm):
    farm.model.configure(rpm=120, latency=0.2)
    result = Workspace(max_cost=0.5, **MODEL).analyze(clones(1, 22), YEARS, export="none")
    stats = farm.model.stats()
    assert result.status == "stopped"
    assert 0.3 < (stats["input_tokens"] + 4 * stats["output_tokens"]) / 1e6 <= 0.5
    assert result.usage.model_calls == stats["answered"]
    assert ("429" in stats["by_status"], stats["repeats_of_usable"]) == (False, 0)


def test_a_killed_worker_loses_no_cell(farm):
    workspace, victim = Workspace(), farm.workers[0]
    with holders(workspace) as (seen, look):

        def kill_once_both_work(_):
            look()
            if len(seen) == 2:
                victim.kill()

        result = workspace.analyze(
            clones(31, 24), YEARS, export="none", on_progress=kill_once_both_work
        )
    assert victim.poll() == -9
    assert [cell.status for cell in result.cells] == ["ok"] * 48
    assert [company.status for company in result.companies] == ["ok"] * 24
    assert "429" not in farm.edgar.stats()["by_status"]
    assert sum(run.is_failure for run in calls_of(result.run_id)) == 1
    until(lambda: all(run.is_finished for run in calls_of(result.run_id)))


def test_a_worker_that_is_set_up_otherwise_makes_nothing(farm):
    done = subprocess.run(
        [BIN / "tieout", "analyze", *clones(1, 8), "--years", YEARS, "--export", "none", "--json"],
        env=os.environ | {"TIEOUT_EDGAR_URL": farm.edgar.url.replace("127.0.0.1", "localhost")},
        capture_output=True,
        text=True,
    )
    assert json.loads(done.stdout)["status"] == "completed"
    assert "is not that of the run" in " ".join(done.stderr.split())
    assert "this machine works" in done.stderr


def test_with_redis_down_the_run_does_its_own_work(farm, caplog):
    workspace = Workspace(broker_url="redis://:hunter2@127.0.0.1:9/0")
    result = workspace.analyze(clones(1, 8), YEARS, export="none")
    assert result.status == "completed"
    assert "Redis cannot be reached" in caplog.text
    assert "hunter2" not in caplog.text
    assert all(run.is_finished for run in calls_of(result.run_id))


def test_the_doctor_counts_the_workers(farm):
    alive = sum(one.poll() is None for one in farm.workers)
    until(lambda: f"Workers: {alive}." in Workspace().doctor()["workers"].detail)


def test_a_worker_stops_when_it_is_told_to(farm):
    farm.workers[1].terminate()
    assert farm.workers[1].wait(60) == 0
