import asyncio
import threading
from collections import Counter
from contextlib import suppress

import pytest

from project_tests.helpers import instance_at, until
from tieout import BadInput, Routed, Step, Workflow, Workspace, register_step
from tieout.store.step_cache import StepCache

ran = Counter()
broken = set()
meeting = threading.Barrier(8, timeout=60)


@register_step("note")
class Note(Step):
    """Adds its name to the list that it is given and to the state."""

    fails_first: int = 0

    def run(self, context):
        name = context.step_id.rpartition("_")[2]
        ran[name] += 1
        if name in broken or ran[name] <= self.fails_first:
            raise ValueError(f"{name} broke")
        context.state[f"{name}s"] = context.state.get(f"{name}s", 0) + 1
        context.log(f"in {name}")
        return [*(context.input or []), name]


@register_step("meet")
class Meet(Step):
    def run(self, context):
        return meeting.wait() >= 0


@register_step("double")
class Double(Step):
    effect = "pure"

    def run(self, context):
        ran["double"] += 1
        (context.workdir / "scratch").touch()
        return [context.input * 2, context.workdir.name]


@register_step("hang")
class Hang(Step):
    def run(self, context):
        ran["hang"] += 1
        context.cancelled.wait(60)
        ran["told"] += 1
        return Routed("out", None)


@pytest.fixture(autouse=True)
def _fresh():
    ran.clear()
    broken.clear()


def step(step_id, kind="note", config=None, **more):
    return {"step_id": step_id, "type": kind, "config": config or {}, **more}


def statuses(result):
    return {one.step_id: one.status for one in result.steps}


def test_independent_steps_run_at_the_same_time():
    result = Workspace().execute({"steps": [step(f"s{n}", "meet", inputs=[]) for n in range(8)]})
    assert set(statuses(result).values()) == {"completed"}


def test_values_and_state_travel_on_edges_and_a_branch_is_skipped():
    steps = [
        step("a"),
        step("gate", "conditional", {"expression": "len(input) > limit"}),
        step("yes", inputs=["gate.true"]),
        step("after"),
        step("no", inputs=["gate.false"]),
        step("join", inputs=["after", "no"]),
    ]
    workflow = {"variables": {"limit": 1}, "profiles": {"loose": {"limit": 0}}, "steps": steps}
    events = []
    result = Workspace().execute(workflow, on_event=events.append)
    assert (result.result.data, result.state) == (
        ["a", "no", "join"],
        {"as": 1, "nos": 1, "joins": 1},
    )
    assert (statuses(result)["yes"], statuses(result)["after"]) == ("skipped", "skipped")
    assert [one.kind for one in events if not one.step_id] == ["started", "completed"]
    assert Workspace().run().events() == events
    assert Workspace().run().output("no").data == ["a", "no"]
    loose = Workspace().execute(workflow, profile="loose", input=["in"], record=False)
    assert loose.result.data == ["in", "a", "yes", "after", "join"]
    assert [run.run_id for run in Workspace().runs()] == [result.run_id]


def test_a_run_that_fails_at_its_third_step_resumes_there_from_its_snapshot(tmp_path):
    path = tmp_path / "four.json"
    Workflow(steps=[step(name) for name in "abcd"]).save(path)
    broken.add("c")
    failed = Workspace().execute(path)
    assert (failed.status, failed.error) == ("failed", "Step c failed. ValueError: c broke")
    assert list(statuses(failed).values()) == ["completed", "completed", "failed", "pending"]
    path.unlink()
    broken.clear()
    resumed = Workspace().resume(failed.run_id[:6]).wait()
    assert (resumed.run_id, resumed.result.data) == (failed.run_id, list("abcd"))
    assert ran == {"a": 1, "b": 1, "c": 2, "d": 1}
    with instance_at(Workspace().home) as instance:
        first, second = map(instance.get_run_by_id, resumed.dagster_runs)
    assert (first.is_failure, second.is_success, second.parent_run_id) == (True, True, first.run_id)
    with pytest.raises(BadInput, match="nothing left"):
        Workspace().resume()


def test_retries_timeouts_priority_and_seeds():
    retry = {"max_retries": 2, "delay_seconds": 0.01, "backoff": "exponential"}
    steps = [
        step("low", inputs=[]),
        step("high", config={"fails_first": 2}, inputs=[], priority=5, retry=retry),
        step("seeded", inputs=[]),
        step("slow", "hang", timeout_seconds=0.1),
    ]
    result = Workspace(max_parallel_steps=1).execute({"steps": steps}, seed_outputs={"seeded": 1})
    reports = {one.step_id: one for one in result.steps}
    assert (reports["high"].attempts, reports["seeded"].source) == (3, "seed")
    assert "did not finish in 0.1 s" in reports["slow"].error
    until(lambda: ran["told"])
    assert list(ran.items())[:2] == [("high", 3), ("low", 1)] and "seeded" not in ran
    waits = [one.message for one in Workspace().run().events() if one.kind == "warning"]
    assert "in 0.01 s" in waits[0] and "in 0.02 s" in waits[1]


def test_pause_holds_at_the_boundary_and_cancel_reaches_the_running_step():
    steps = [step("a"), step("b", "hang", retry={"max_retries": 3}), step("c")]
    handle = Workspace().start(
        {"steps": steps}, on_event=lambda e: e.message == "in a" and Workspace().run().pause()
    )
    until(lambda: handle.run.status == "paused")
    assert ran == {"a": 1}
    with pytest.raises(TimeoutError):
        handle.wait(0)
    Workspace().resume()
    until(lambda: ran["hang"])
    handle.cancel()
    result = handle.wait()
    assert (result.status, list(statuses(result).values())) == (
        "cancelled",
        ["completed", "cancelled", "pending"],
    )
    until(lambda: ran["told"])
    assert ran["hang"] == 1
    assert [e.kind for e in handle.events() if not e.step_id] == [
        "started",
        "paused",
        "resumed",
        "cancelled",
    ]
    with instance_at(Workspace().home) as instance:
        assert instance.get_run_by_id(result.run_id).status.value == "CANCELED"


def test_a_run_that_dagster_marks_as_terminated_is_cancelled():
    handle = Workspace().start({"steps": [step("a", "hang")]})
    until(lambda: ran["hang"])
    with instance_at(Workspace().home) as instance:
        instance.report_run_canceling(instance.get_run_by_id(handle.run_id))
        assert handle.wait().status == "cancelled"
        assert instance.get_run_by_id(handle.run_id).status.value == "CANCELED"


def test_a_pause_before_the_first_step_holds_and_one_in_the_last_does_not():
    def pause(event):
        if event.kind == "started" or event.message == "in a":
            Workspace().run().pause()

    handle = Workspace().start({"steps": [step("a")]}, on_event=pause)
    until(lambda: handle.run.status == "paused")
    assert not ran
    handle.resume()
    assert handle.wait().status == "completed"


@pytest.mark.parametrize("part", ["workflow_launch.open_instance", "threads._events"])
def test_a_fault_in_dagster_fails_the_run_and_frees_it(monkeypatch, part):
    def fail(*_, **__):
        raise OSError("The disk is full.")

    with monkeypatch.context() as patch, suppress(OSError):
        patch.setattr(f"tieout.orchestration.{part}", fail)
        Workspace().execute({"steps": [step("a")]})
    assert Workspace().run().run.status == "failed"
    assert Workspace().resume().wait().result.data == ["a"]


def test_the_whole_run_has_a_time_limit():
    result = Workspace(workflow_timeout=0.5).execute({"steps": [step("a", "hang")]})
    assert result.status == "failed" and "time limit" in result.error


def test_it_works_inside_a_running_loop_and_keeps_its_cooldown():
    workflow = {"steps": [step("a")], "triggers": [{"type": "manual", "cooldown_seconds": 600}]}

    async def notebook():
        blocking = Workspace().execute(workflow, record=False)
        return blocking, await Workspace().start(workflow)

    assert [one.result.data for one in asyncio.run(notebook())] == [["a"], ["a"]]
    with pytest.raises(BadInput, match="cooldown"):
        Workspace().start(workflow)


def test_a_sweep_compares_its_runs_and_pure_steps_are_cached():
    steps = [step("number", "data_input", {"data": "${n}"}), step("twice", "double")]
    workflow = {"variables": {"n": 1}, "sweeps": {"all": {"n": [1, 2, 1]}}, "steps": steps}
    sweep = Workspace().sweep(workflow, "all")
    one, two, again = (run.result.data for run in sweep.runs)
    assert (one[0], two[0], ran["double"]) == (2, 4, 2)
    assert one == again and one[1] != two[1]
    assert sweep.runs[2].steps[1].source == "cache"
    assert list(sweep.to_pandas()["n"]) == [1, 2, 1]


def test_the_cache_evicts_the_least_recently_used_but_nothing_paid(store):
    cache = StepCache(store.engine, 250)
    for key in ("paid", "old", "used"):
        cache.put(key, bytes(range(100)), paid=key == "paid")
    cache.get("old")
    cache.put("new", bytes(range(100)), paid=False)
    assert [key for key in ("paid", "old", "used", "new") if cache.get(key)] == [
        "paid",
        "old",
        "new",
    ]


@pytest.fixture
def looping():
    folder = Workspace().home / "workflows"
    for name in ("setup", "work", "check", "tidy"):
        Workflow(steps=[step(name)]).save(folder / f"{name}.yaml")
    Workflow(loop=["workflow:work"], max_rounds=2).save(folder / "nested.yaml")
    return {
        "preparation": "workflow:setup",
        "loop": ["workflow:nested", "workflow:check"],
        "finalization": "workflow:tidy",
        "max_rounds": 3,
    }


def test_a_loop_shares_its_state_and_ends_by_its_condition(looping):
    result = Workspace().execute(looping | {"exit_when": "state.round == 2"})
    assert result.state["works"] == 4
    assert ran == {"setup": 1, "work": 4, "check": 2, "tidy": 1}
    assert (result.result.data["stopped_by"], result.result.data["check"]) == (
        "exit_when",
        ["check"],
    )


def test_a_loop_with_no_condition_ends_at_its_bound(looping):
    assert Workspace().execute(looping).state["stopped_by"] == "max_rounds"
    assert ran["check"] == 3


def test_a_sub_workflows_failure_sets_agent_error_and_the_finalization_still_runs(looping):
    broken.add("work")
    result = Workspace().execute(looping)
    assert (result.status, result.is_clean) == ("completed", False)
    assert "work broke" in result.state["agent_error"]
    assert ran == {"setup": 1, "work": 1, "tidy": 1}


def test_a_loop_in_the_finalization_leaves_the_outer_loops_account_alone(looping):
    broken.add("check")
    slots = {"loop": "workflow:check", "finalization": ["workflow:nested", "workflow:tidy"]}
    result = Workspace().execute(looping | slots, input=["in"])
    assert (result.state["stopped_by"], result.state["round"]) == ("agent_error", 1)
    assert result.state["tidy"] == ["in", "tidy"]
