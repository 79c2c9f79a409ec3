"""Retries, the choice of analyst, and the daily cap on runs."""

import pytest
from dagster._core.remote_origin import RegisteredCodeLocationOrigin, RemoteRepositoryOrigin
from dagster._core.scheduler.instigation import InstigatorState, InstigatorStatus, InstigatorType

from project_tests.automation.sensing import cell_and_dependents, made
from project_tests.workflows.research.flows import companies, flow, step
from tieout import Workflow, Workspace
from tieout.automation.rows import Row
from tieout.orchestration.instance import open_instance

MODEL = "gpt-4o-mini"


@pytest.fixture(autouse=True)
def _quick_faults(monkeypatch):
    monkeypatch.setattr("tieout.llm.retries.FIRST_PAUSE", 0.001)
    monkeypatch.setattr("tieout.llm.retries.LONGEST_PAUSE", 0.001)
    monkeypatch.setattr("tieout.llm.live.FIRST_CALLS_APART", 0.01)


def test_a_failed_cell_is_retried_with_back_off_by_its_own_model_and_then_given_up(
    edgar, model, daemon, monkeypatch
):
    monkeypatch.setenv("TIEOUT_RETRIES", "2")
    monkeypatch.setenv("TIEOUT_DAILY_MAX_COST", "1")
    Workspace().watch("LNTRN")
    model.configure(refusal_rate=1)
    failed = Workspace(model=MODEL).analyze("LNTRN IRNMR", 2023, export="none")
    assert daemon.tick() == []
    assert list(daemon.told()) == [f"Run {failed.run_id[:8]} of analyze failed"]
    for minutes in (5, 15):
        assert daemon.tick(minutes=minutes - 1) == []
        assert [run.success for run in daemon.tick(minutes=1)] == [False]
    asked = model.stats()["requests"]
    assert daemon.tick() == daemon.tick(days=9) == [] and model.stats()["requests"] == asked
    ((title, text),) = daemon.told().items()
    assert title == "Gave up on LNTRN 2023" and "after 3 tries" in text
    assert f"tieout analyze LNTRN --years 2023 --model {MODEL}" in text

    Workspace(model=MODEL).analyze("LNTRN", 2023, export="none")  # a person's try starts it anew
    model.configure(refusal_rate=0)
    assert daemon.tick() == []
    (run,) = daemon.tick(minutes=5)
    assert run.success and made(run) == cell_and_dependents("LNTRN", 2023) - {
        ("filings", "LNTRN|2023")
    }
    assert Row(Workspace()._store, "LNTRN").cells[2023].fundamental.analyst == f"model:{MODEL}"
    assert Workspace().watchlist().companies[0].given_up == ()


def test_cells_that_a_persons_own_cap_stopped_are_left_alone(edgar, model, daemon, monkeypatch):
    monkeypatch.setenv("TIEOUT_DAILY_MAX_COST", "1")
    assert (
        Workspace(model=MODEL, max_cost=0).analyze("LNTRN", 2023, export="none").status == "stopped"
    )
    Workspace().watch("LNTRN")
    assert daemon.tick() == daemon.tick(days=2) == []


def test_a_new_filing_waits_for_a_cap_and_then_for_the_next_day_with_no_retry_used(
    edgar, model, daemon, monkeypatch
):
    monkeypatch.setenv("TIEOUT_RETRIES", "0")
    Workspace(model=MODEL).analyze("LNTRN", 2023, export="none")
    Workspace().watch("LNTRN")  # the workspace names no model, so the company keeps its own
    model.reset()
    edgar.configure(hide_after="2025-06-30")
    assert daemon.tick(minutes=1) == daemon.tick(days=1) == []
    ((title, text),) = daemon.told().items()
    assert title == "Work is waiting for a daily cap" and "daily_max_cost = 5" in text

    (daemon.home / "tieout.toml").write_text("daily_max_cost = 0")
    for _ in range(2):
        assert [run.success for run in daemon.tick()] == [False]
        assert daemon.tick() == [] and list(daemon.told()) == ["The daily cap is reached"]
        daemon.wait(days=1)
    assert model.stats()["requests"] == 0
    assert Row(Workspace()._store, "LNTRN").summary.status == "ok"  # the old one stands

    (daemon.home / "tieout.toml").write_text("daily_max_cost = 1")
    assert daemon.tick()[0].success
    assert f"Analyst: {MODEL}" in daemon.told()["LNTRN FY2024: new 10-K"]
    assert model.stats()["repeats"] == 0


def test_a_timers_run_spends_nothing_without_a_cap_and_goes_on_from_its_finished_steps(
    edgar, model, daemon, monkeypatch
):
    monkeypatch.setenv("TIEOUT_MODEL", MODEL)
    steps = companies(["LNTRN"], [2023]), step("perspective_analysis", perspectives=["taleb"])
    timed = flow(*steps) | {"triggers": [{"type": "timer", "interval_seconds": 600}]}
    Workflow(**timed).save(daemon.home / "workflows/lens.yaml")
    daemon.load()
    (timer,) = (one.name for one in daemon.definitions.sensors if "_timer_" in one.name)
    assert [run.success for run in daemon.tick(timer)] == [False]
    assert list(daemon.told()) == ["Work is waiting for a daily cap"]
    assert daemon.tick("stopped_timers", days=1) == daemon.tick(timer) == []
    assert "daily_max_cost" in daemon.status and model.stats()["requests"] == 0

    monkeypatch.setenv("TIEOUT_DAILY_MAX_COST", "0")
    assert len(daemon.tick("stopped_timers")) == 1
    assert daemon.tick("stopped_timers") == [] and model.stats()["requests"] == 0
    monkeypatch.setenv("TIEOUT_DAILY_MAX_COST", "1")
    with open_instance(Workspace().settings) as instance:
        place = RemoteRepositoryOrigin(RegisteredCodeLocationOrigin("tieout"), "definitions")
        origin = place.get_instigator_origin(timer)
        off = InstigatorState(origin, InstigatorType.SENSOR, InstigatorStatus.STOPPED)
        instance.add_instigator_state(off)
        assert daemon.tick("stopped_timers") == []
        instance.update_instigator_state(off.with_status(InstigatorStatus.RUNNING))
    assert len(daemon.tick("stopped_timers", hours=1)) == 1
    (run,) = Workspace().runs()
    assert (run.status, model.stats()["requests"]) == ("completed", 1)
    (asked,) = daemon.ask(timer)
    assert daemon.tick("stopped_timers", days=1) == [] and "CRITICAL" in str(asked.run_config)
