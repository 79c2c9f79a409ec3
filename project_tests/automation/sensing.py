"""Dagster's daemon by hand: ticks on a real instance, with their runs in this process."""

import json
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import dagster as dg
from dagster._core.definitions.job_base import InMemoryJob
from dagster._core.execution.api import execute_run

from tieout import Workspace
from tieout.orchestration.build import build_definitions
from tieout.orchestration.instance import open_instance
from tieout.orchestration.resources import Site


class Daemon:
    """Its clock moves only by `wait`, and real time."""

    def __init__(self, monkeypatch):
        self.home, self.ahead, self.status = Workspace().home, timedelta(), None
        monkeypatch.setattr("tieout.store.audit.now", lambda: datetime.now(UTC) + self.ahead)
        self._read = set()
        self.load()

    def load(self):
        self.definitions = build_definitions()

    def wait(self, **time):
        self.ahead += timedelta(**time)

    def ask(self, name):
        """The runs that a tick asks for."""
        workspace = Workspace()
        resources = {"workspace": Site(workspace.settings, workspace._store)}
        with open_instance(Workspace().settings) as instance:
            context = dg.build_sensor_context(
                instance,
                resources=resources,
                definitions=self.definitions,
                instance_ref=instance.get_ref(),
            )
            tick = self.definitions.resolve_sensor_def(name).evaluate_tick(context)
        self.status = tick.skip_message
        return tick.run_requests

    def tick(self, name="watched_companies", **time):
        """Waits, ticks, and gives the results of the runs."""
        self.wait(**time)
        return [self.run(name, asked) for asked in self.ask(name)]

    def run(self, name, asked):
        job = self.definitions.resolve_job_def(self.definitions.resolve_sensor_def(name).job_name)
        with open_instance(Workspace().settings) as instance:
            if asked.partition_key:
                return job.execute_in_process(
                    asked.run_config,
                    instance,
                    asked.partition_key,
                    raise_on_error=False,
                    tags=asked.tags,
                )
            # With the job's own executor, which a workflow needs.
            run = instance.create_run_for_job(job, run_config=asked.run_config, tags=asked.tags)
            return execute_run(InMemoryJob(job), run, instance)

    def told(self):
        """The text of each notice that is new, by its title."""
        self.tick("notices")
        new = set(self.home.glob("digests/*.md")) - self._read
        self._read |= new
        texts = [path.read_text(encoding="utf-8") for path in sorted(new)]
        found = {text.partition("\n")[0].removeprefix("# "): text for text in texts}
        assert len(found) == len(texts)
        return found


def made(run):
    """The assets and partitions that a run materialized."""
    found = (event.materialization for event in run.get_asset_materialization_events())
    return {(one.asset_key.to_user_string(), one.partition) for one in found}


def cell_and_dependents(ticker, *years):
    cells = ("filings", "fundamental_analyses", "perspectives")
    return {
        *((asset, f"{ticker}|{year}") for asset in cells for year in years),
        *((asset, ticker) for asset in ("success_factors", "scanner_scores")),
        *((asset, None) for asset in ("aggregates", "exports")),
    }


@contextmanager
def webhook():
    """A server that keeps what it accepts in `taken`, and answers with its `status`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.keys.append(self.headers["Idempotency-Key"])
            server.taken += [body] * (server.status == 200)
            self.send_response(server.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.taken, server.keys = 200, [], []
        server.url = f"http://127.0.0.1:{server.server_port}/hooks/zzsecret"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()
