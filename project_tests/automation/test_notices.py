import json
import logging
import signal

import dagster as dg
import pytest

from project_tests.pages import sheet
from tieout import BadInput, Workspace
from tieout.automation.notices import linked, tell
from tieout.orchestration.instance import open_instance
from tieout.reports.links import Link


def test_a_failed_delivery_is_retried_and_the_address_shows_nowhere(daemon, webhook, caplog):
    caplog.set_level(logging.DEBUG)
    webhook.status = 302
    tell(Workspace()._store, "edgar", 1, "First", "Words.")
    assert list(daemon.told()) == ["First"] and "status 302" in daemon.status
    assert daemon.told() == {} and len(webhook.keys) == 1  # it waits its turn
    webhook.status = 500
    for _ in range(4):
        daemon.tick("notices", hours=1)
    assert list(daemon.told()) == ["The webhook is failing"]
    assert "has not taken yet: 1" in Workspace().watchlist().warnings[0]
    webhook.status = 200
    for _ in range(2):
        daemon.tick("notices", hours=1)
    (taken,) = webhook.taken
    assert (taken["text"], set(webhook.keys)) == ("# First\n\nWords.", {taken["id"]})
    kept = b"".join(path.read_bytes() for path in daemon.home.rglob("*") if path.is_file())
    assert b"zzsecret" not in kept and "zzsecret" not in caplog.text


@pytest.mark.parametrize("url", ["http://127.0.0.1:9/zzsecret", "http://127.0.0.1:x/zzsecret"])
def test_a_webhook_that_cannot_be_reached_is_not_named(daemon, monkeypatch, url):
    monkeypatch.setenv("TIEOUT_WEBHOOK_URL", url)
    tell(Workspace()._store, "edgar", 1, "First", "Words.")
    assert list(daemon.told()) == ["First"]
    assert "could not be reached" in daemon.status and "zzsecret" not in daemon.status


def test_a_webhook_is_refused_in_the_file_or_with_no_scheme(tmp_path):
    with pytest.raises(BadInput, match="http://") as refusal:
        Workspace(webhook_url="127.0.0.1/zzsecret")
    assert "zzsecret" not in str(refusal.value)
    (tmp_path / "tieout.toml").write_text('webhook_url = "http://127.0.0.1:9/"')
    with pytest.raises(BadInput, match="TIEOUT_WEBHOOK_URL"):
        Workspace(tmp_path)


def test_approvals_near_expiry_are_told_once_with_no_value(daemon, webhook, tmp_path):
    deal = Workspace().deal("acme")
    deal.ingest(sheet(tmp_path))
    deal.approve("Revenue", ttl_days=10, as_of="2025-06-30")  # a later period overtakes it
    deal.approve("Revenue", ttl_days=10)
    deal.approve("Gross_Margin", ttl_days=30)
    deal.approve("Revenue_LTM", ttl_days=10)
    deal.revoke("Revenue_LTM")
    assert daemon.told() == {}
    daemon.wait(days=4)
    (text,) = daemon.told().values()
    assert text.count("\n- ") == 1 and "Revenue for Q3 2025 expires" in text
    assert daemon.told() == {}
    daemon.wait(days=40)  # the daemon was down for all of the week before
    (text,) = daemon.told().values()
    assert text.count("\n- ") == 1 and "Gross_Margin for Q3 2025 expired" in text
    sent = json.dumps([one["text"] for one in webhook.taken])
    assert len(webhook.taken) == 2 and "1.44" not in sent and "63.7" not in sent


def test_a_failed_run_is_told_once_and_its_error_stays_off_the_webhook(daemon, webhook):
    @dg.op
    def quote():
        raise ValueError("zzwords of a memo")

    job = dg.GraphDefinition("reading", node_defs=[quote]).to_job()
    assert daemon.told() == {}
    with open_instance(Workspace().settings) as instance:
        job.execute_in_process(instance=instance, raise_on_error=False)
    (text,) = daemon.told().values()
    assert "zzwords" in text and daemon.told() == {}
    assert [one["kind"] for one in webhook.taken] == ["run_failed"]
    assert "zzwords" not in json.dumps(webhook.taken)


def test_a_cancelled_analysis_is_not_told_as_failed(daemon):
    def press_ctrl_c(_):
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        Workspace(edgar_url="sample").analyze("LNTRN", 2023, on_progress=press_ctrl_c)
    assert daemon.told() == {}


def test_a_links_words_and_address_cannot_end_it():
    link = Link("a](x) <!channel>\n# b", "http://127.0.0.1/a b)")
    assert linked(link) == r"[a\](x) &lt;!channel&gt; # b](http://127.0.0.1/a%20b%29)"
