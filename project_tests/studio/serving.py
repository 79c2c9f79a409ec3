"""A served studio and a browser, for tests and benchmarks."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from threading import Thread

import httpx2
from playwright.sync_api import sync_playwright

from project_tests.servers import NOBODY_LISTENS

OWN = ("TIEOUT_", "OPENAI_", "AZURE_OPENAI_", "EDGAR_", "DAGSTER_")


class Studio:
    def __init__(self, url, home):
        self.url, self.home = url, home
        self.http = httpx2.Client(base_url=url, trust_env=False, timeout=120)

    def post(self, call, /, **arguments):
        return self.http.post(f"/api/{call}", json=arguments, headers={"X-Tieout": "1"})

    def call(self, call, /, **arguments):
        reply = self.post(call, **arguments)
        assert reply.status_code == 200, reply.text
        return reply.json()


@contextmanager
def serving(home, *flags, **variables):
    """`tieout studio` on a free port, with no settings but the workspace's and `variables`."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(OWN)}
    environment |= {"TIEOUT_EMBEDDINGS": "off", "OPENAI_BASE_URL": f"{NOBODY_LISTENS}/v1"}
    command = [sys.executable, "-m", "tieout.cli", "studio", "--port", "0", "--home", home, *flags]
    with subprocess.Popen(
        command, env=environment | variables, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            line = process.stderr.readline()
            assert line.startswith("Serving at"), line + process.stderr.read()
            Thread(target=lambda: sys.stderr.writelines(process.stderr), daemon=True).start()
            yield Studio(line.split()[-1], home)
        finally:
            process.terminate()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
