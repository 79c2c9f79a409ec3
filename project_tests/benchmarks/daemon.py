"""What a tick over 500 watched companies costs, and what an idle daemon does."""

import os
import sys
import tempfile
import time
from contextlib import suppress

import dagster as dg
import psutil

from project_tests import servers
from project_tests.benchmarks.measuring import clones, pointed_at
from tieout import Workspace
from tieout.automation.watching import Watched
from tieout.orchestration.instance import open_instance
from tieout.orchestration.resources import Site
from tieout.orchestration.sensors import sensor_definitions
from tieout.store.agenda import Agenda, Bookmark

COMPANIES, IDLE_SECONDS = 500, 120


def ticks(edgar, home):
    workspace = Workspace(home, watch_interval=900)
    workspace.watch(clones(COMPANIES))
    watched, definitions = Agenda(workspace._store.engine, Watched), sensor_definitions()

    def tick(label, name="watched_companies", **settings):
        site = Site(workspace.settings.model_copy(update=settings), workspace._store)
        context = dg.build_sensor_context(instance, resources={"workspace": site})
        edgar.reset()
        wall, cpu = time.monotonic(), time.process_time()
        result = definitions.resolve_sensor_def(name).evaluate_tick(context)
        wall, cpu, stats = time.monotonic() - wall, time.process_time() - cpu, edgar.stats()
        print(
            f"{label}: {wall:.2f} s, {cpu:.3f} s of CPU, {stats['requests']} requests, at most "
            f"{stats['peak_per_second']} a second. {result.skip_message}"
        )

    with open_instance(workspace.settings) as instance:
        while watched.due():
            tick("First looks")
        for rate in (0, 9.3):
            for one in watched.all():
                watched.change(one, due=0)
            while watched.due():
                tick(f"All due, edgar_rate {rate}", edgar_rate=rate)
        for name in ("watched_companies", "inbox", "stopped_timers", "notices") * 2:
            tick(f"Nothing due, {name}", name)


def idle(edgar, home):
    def cpu():
        spent = 0
        for one in (tree, *tree.children(recursive=True)):
            with suppress(psutil.Error):
                spent += sum(one.cpu_times()[:4])  # with that of children that have ended
        return spent

    edgar.reset()
    workspace = Workspace(home)
    with workspace.ui(3919) as process:
        try:
            tree = psutil.Process(process.pid)
            while process.poll() is None and not Agenda(workspace._store.engine, Bookmark).keys():
                time.sleep(1)  # until the first tick
            time.sleep(35)
            before = cpu()
            time.sleep(IDLE_SECONDS)
            share = (cpu() - before) / IDLE_SECONDS
            memory = sum(one.memory_info().rss for one in (tree, *tree.children(recursive=True)))
        finally:
            process.terminate()
    print(f"Idle: {share:.1%} of a core, {memory >> 20} MB, {edgar.stats()['requests']} requests")


if __name__ == "__main__":
    with servers.edgar_server("--rate", "0", "--clones", str(COMPANIES)) as edgar:
        os.environ.update(pointed_at(edgar))
        for part in (ticks, idle):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                with tempfile.TemporaryDirectory() as home:
                    part(edgar, home)
