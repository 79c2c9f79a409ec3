import json

import pytest

from project_tests import servers
from project_tests.automation import sensing
from project_tests.filings.corpus import Corpus
from project_tests.filings.layouts import cover, html
from project_tests.filings.test_finding import add_changed_year_ends
from tieout.filings.edgar import sample


@pytest.fixture(scope="session")
def _small_edgar(shared, tmp_path_factory):
    """Two of the sample's companies, which are quick to read, and some awkward histories."""
    corpus = Corpus(tmp_path_factory.mktemp("corpus"))
    for ticker, cik in (("LNTRN", 9900001), ("IRNMR", 9900002)):
        listing = json.loads((sample.FOLDER / f"submissions/CIK{cik:010d}.json").read_text())
        recent = listing["filings"]["recent"]
        columns = recent["reportDate"], recent["filingDate"], recent["primaryDocument"]
        for end, filed, name in zip(*columns, strict=True):
            (path,) = sample.FOLDER.rglob(name)
            corpus.add(ticker, "10-K", end, filed, path.read_bytes())
    corpus.add("LNTRN", "10-K/A", "2024-12-31", "2025-08-01", html(cover("10-K/A", "Part III")))
    add_changed_year_ends(corpus)
    with servers.edgar_server("--rate", "0", "--corpus", str(corpus.folder)) as server:
        yield server


@pytest.fixture
def edgar(_small_edgar, monkeypatch):
    """It starts in mid-2024, when the reports on 2023 are the latest."""
    _small_edgar.configure(error_rate=0, latency=0, hide_after="2024-06-30")
    _small_edgar.reset()
    monkeypatch.setenv("TIEOUT_EDGAR_URL", _small_edgar.url)
    monkeypatch.setenv("TIEOUT_EDGAR_RATE", "0")
    monkeypatch.setenv("EDGAR_IDENTITY", "Test test@example.com")
    monkeypatch.setattr("tieout.filings.edgar.client.ATTEMPTS", 1)
    return _small_edgar


@pytest.fixture
def daemon(monkeypatch):
    monkeypatch.setattr("tieout.automation.refreshing.FORMATS", ["json"])  # the rest are slow
    return sensing.Daemon(monkeypatch)


@pytest.fixture
def webhook(monkeypatch):
    with sensing.webhook() as server:
        monkeypatch.setenv("TIEOUT_WEBHOOK_URL", server.url)
        yield server
