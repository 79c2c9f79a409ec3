import dagster as dg

from project_tests.helpers import dagster, instance_at
from project_tests.pages import memo, sheet, written
from tieout import Workspace
from tieout.orchestration.portfolio import STATES, portfolio_activity
from tieout.orchestration.resources import Site

ASSETS = [asset for asset, _ in STATES]


def events(instance, deal):
    found = (instance.fetch_materializations(asset.key, 99).records for asset in ASSETS)
    return [[one.asset_materialization for one in of if one.partition_key == deal] for of in found]


def test_dagsters_command_works_after_ingest_and_approves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("TIEOUT_EMBEDDINGS", "off")
    workspace = Workspace()
    acme, home = workspace.deal("acme"), workspace.home
    acme.ingest(sheet(tmp_path))
    config = (home / "dagster" / "dagster.yaml").read_text()
    memo(home / "inbox" / "acme", "zzsecret.md", "zzsecret")
    written(home / "inbox" / "acme" / "zzbroken.xlsx", "not a workbook")
    sheet(home / "inbox" / "New Co")

    flags = "--select", "deals,kpis,onepagers", "--partition", "acme"
    done = dagster(home, "asset", "materialize", *flags)
    assert done.returncode == 0, done.stderr[-3000:]
    assert [(file.name, file.tag) for file in acme.files().rows][1:] == [
        ("zzsecret.md", "internal")
    ]
    assert acme.approvals().rows == []
    assert len(workspace.outputs().rows) == 3
    with instance_at(home) as instance:
        assert instance.get_dynamic_partitions("deals") == ["acme", "new-co"]
        (files,), (kpis,), (page,) = events(instance, "acme")
        log = instance.all_logs(instance.get_runs()[0].run_id)
    assert (home / "dagster" / "dagster.yaml").read_text() == config
    assert (files.metadata["memos"].value, kpis.metadata["approved"].value) == (1, 0)
    assert page.metadata["status"].value == "draft"
    assert "zzsecret" not in str(log)
    assert "zzbroken" not in str(log)
    checks = [
        one.dagster_event.event_specific_data
        for one in log
        if one.dagster_event_type == dg.DagsterEventType.ASSET_CHECK_EVALUATION
    ]
    assert {(one.check_name, one.passed) for one in checks} == {
        ("inbox_read", False),
        ("sources_agree", True),
        ("approved", False),
        ("ties_out", True),
        ("ready_to_send", False),
    }


def test_the_sensor_records_each_change_once_and_none_that_a_run_made(tmp_path):
    workspace = Workspace(embeddings="off")
    acme = workspace.deal("acme")
    acme.ingest(sheet(tmp_path))
    resources = {"workspace": Site(workspace.settings, workspace._store)}
    cursor = None

    def tick():
        nonlocal cursor
        context = dg.build_sensor_context(instance, cursor, resources=resources)
        result = portfolio_activity(context)
        cursor = result.cursor
        for event in result.asset_events:
            instance.report_runless_asset_event(event)
        made = (one for one in result.asset_events if isinstance(one, dg.AssetMaterialization))
        return [one.asset_key.to_user_string() for one in made]

    with instance_at(workspace.home) as instance:
        assert tick() == ["deals", "kpis"]
        assert instance.get_dynamic_partitions("deals") == ["acme"]
        assert tick() == []
        acme.approve()
        workspace.onepager("acme", format="md")
        assert tick() == ["kpis", "onepagers"]
        acme.revoke("Revenue")
        dg.materialize(ASSETS, instance=instance, resources=resources, partition_key="acme")
        assert tick() == []
