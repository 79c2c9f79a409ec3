"""What servers and workers cost against a folder, and how much of the limits they use."""

import os
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from project_tests import cluster, servers
from project_tests.benchmarks.measuring import clones, pointed_at
from project_tests.helpers import BIN

COMPANIES, YEARS = 30, "2020-2024"


def analyze(environment, workers=0):
    """The seconds of a cold run, and of the same again."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))

        def at(name):
            return os.environ | environment | {"TIEOUT_HOME": str(folder / name)}

        cluster.start_workers(stack, folder, [at("unused")] * workers)
        command = [BIN / "tieout", "analyze", *clones(COMPANIES), "--years", YEARS]
        seconds = []
        for _ in range(2):
            started = time.monotonic()
            subprocess.run(command, env=at("home"), stdout=subprocess.DEVNULL, check=True)
            seconds.append(time.monotonic() - started)
        return seconds


def main():
    flags = "--rate", "0", "--clones", str(COMPANIES), "--clone-years", "2019-2024"
    with (
        servers.edgar_server(*flags) as edgar,
        cluster.postgres_server() as postgres,
        cluster.s3_server() as s3,
        cluster.redis_server() as redis,
    ):
        free = pointed_at(edgar)
        paced = free | {"TIEOUT_EDGAR_RATE": "9.3"}
        analyze(free)  # so that the stand-in has made its clones
        for name, environment, workers in [
            ("a folder", free, None),
            ("Postgres and S3", free, 0),
            ("two workers", free, 2),
            ("two workers at the SEC's rate", paced, 2),
        ]:
            edgar.configure(rate=10 if environment is paced else 0)
            edgar.reset()
            with cluster.remote_store(postgres, s3) as remote:
                remote |= {"TIEOUT_BROKER_URL": redis} if workers else {}
                cold, again = analyze(
                    environment | ({} if workers is None else remote), workers or 0
                )
            stats = edgar.stats()
            print(
                f"{name}: {cold:.1f} s, again {again:.1f} s; requests {stats['by_status']}, "
                f"at most {stats['peak_per_second']} in a second"
            )


if __name__ == "__main__":
    main()
