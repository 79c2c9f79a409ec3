"""Pruning a workspace that has been used for everything, partly under older code."""

import shutil

import pytest

from project_tests.helpers import instance_at, partitions
from project_tests.upkeep.aging import every_blob_old, not_ok, older_code, sql
from tieout import Workspace
from tieout.filings.edgar.client import EdgarClient
from tieout.filings.edgar.sample import sample_tickers
from tieout.portfolio.sample import FOLDER

FIRST, SECOND, THIRD = sample_tickers()[:3]
MODEL = "gpt-4o-mini"
FLOW = f"""
name: flow
steps:
  - {{step_id: filings, type: input, config: {{tickers: [{FIRST}], years: [2024]}}}}
  - {{step_id: read, type: fundamental_analysis}}
  - {{step_id: compare, type: custom_analysis, config: {{prompt: "Durable? {{company_data}}"}}}}
"""
NEVER = ("model_calls", "spending", "deal_files", "approvals", "outputs", "audit_log")


def paid(workspace):
    rows = [sql(workspace, f"SELECT * FROM {table}") for table in NEVER]
    rows.append(sql(workspace, "SELECT key, value FROM results WHERE paid"))
    assert all(rows)
    return list(map(set, rows))


def shown_by_runs(workspace, run_id):
    return workspace.run(run_id).report().model_dump_json()


def opened(workspace):
    """All that users can open, and that stays however much is pruned."""
    deal = workspace.deal("acme")
    return (
        [workspace.why(one, 2024, "fundamental") for one in (FIRST, SECOND)],
        workspace.why(SECOND, None, "compounder_score"),
        workspace.search("competition", ticker=SECOND).model_dump()["hits"],
        workspace.search("customers", deal="acme").model_dump()["hits"],
        [workspace.output_bytes(one.id) for one in workspace.outputs().rows],
        [deal.reading(one.id) for one in deal.files().rows],
        partitions(workspace.home, "fundamental_analyses", "MATERIALIZED"),
    )


def test_all_that_is_kept_opens_and_nothing_is_asked_for_again(
    either_store, model, monkeypatch, tmp_path
):
    workspace, with_model = Workspace(), Workspace(model=MODEL)
    (flow := tmp_path / "flow.yaml").write_text(FLOW)
    with older_code():
        replaced = workspace.analyze(FIRST, 2024, export="json,csv")
        holding = workspace.analyze(SECOND, 2024, export="json")
        with_model.analyze(FIRST, 2024, export="none")
        flow_run = workspace.execute(flow)
        workspace.filing(THIRD, 2024)  # in no run
        deal = workspace.deal("acme")
        deal.ingest(sorted((FOLDER / "quillwhistle").iterdir()), tag="lp-safe")
        deal.approve(by="Tester")
        assert not workspace.onepager("acme", format="md").failed
        workspace.search("competition")
    assert with_model.analyze(FIRST, 2024, export="none").usage.model_calls == 0
    before, bought = opened(workspace), paid(workspace)
    assert before[0][1].quotes and before[2] and before[3] and len(before[-1]) == 2
    shown_run, all_runs = shown_by_runs(workspace, flow_run.run_id), workspace.runs()

    with every_blob_old():
        rows = sql(workspace, "SELECT key FROM results")
        shown, disk = workspace.prune(), workspace.disk()
        assert sql(workspace, "SELECT key FROM results") == rows and not shown.removed
        done = workspace.prune(remove=True)
        assert done.items == shown.items and disk.prunable_bytes == done.total_bytes
        assert {"readings", "cells", "passages", "deals"} <= {one.kind for one in done.items}
        assert not workspace.prune().items
    workspace = Workspace()
    assert (opened(workspace), paid(workspace)) == (before, bought)
    assert (shown_by_runs(workspace, flow_run.run_id), workspace.runs()) == (shown_run, all_runs)
    assert workspace.why(FIRST, 2024, "fundamental", run=replaced.run_id).quotes
    assert not not_ok(workspace.doctor(thorough=True))

    marked_up, *untouched = replaced.exports
    marked_up.write_text("my notes")
    assert not workspace.prune(older_than="1d").items
    with every_blob_old():
        workspace.prune(remove=True, older_than="0d")
    workspace = Workspace()
    kept = {one.run_id for one in workspace.runs()}
    assert len(kept) == 2 and holding.run_id in kept
    with instance_at(workspace.home) as instance:
        assert flow_run.run_id not in {one.run_id for one in instance.get_runs()} >= kept
    assert marked_up.exists() and holding.exports[0].exists()
    assert untouched and not any(one.exists() for one in untouched)
    assert (opened(workspace), paid(workspace)) == (before, bought)
    assert not not_ok(workspace.doctor(thorough=True))
    shutil.rmtree(workspace.home / "exports")
    assert workspace.remake(1).path.read_bytes() == before[4][-1]

    model.reset()
    monkeypatch.setattr(EdgarClient, "get", lambda _, path: pytest.fail(f"It asked for {path}."))
    again = with_model.analyze(FIRST, 2024, export="none")
    assert (again.status, again.usage.model_calls) == ("completed", 0)
    assert not model.stats()["requests"]
