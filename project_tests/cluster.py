"""Real Postgres, Redis and an S3 server on loopback, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import psycopg
import pytest

from project_tests.helpers import BIN, until
from tieout.orchestration.storage_postgres import dagster_engine
from tieout.store.database import open_server
from tieout.store.postgres import postgres_engine

USER, PASSWORD = "tester", "p@ss/w0rd:#1"
BUCKET = "tieout"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Postgres:
    def __init__(self, port, control):
        self.port, self.control = port, control
        self._has_template = False

    def url(self, name):
        return f"postgresql://{USER}:{quote(PASSWORD, safe='')}@127.0.0.1:{self.port}/{name}"

    def execute(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            return connection.execute(statement).rowcount

    @contextmanager
    def database(self, *, migrated=True):
        """The URL of a new database."""
        if not self._has_template:
            if not self.execute("SELECT FROM pg_available_extensions WHERE name = 'vector'"):
                pytest.skip("needs pgvector in the PostgreSQL on PATH")
            self.execute("CREATE DATABASE migrated")
            open_server(self.url("migrated")).dispose()
            self._has_template = True
        name = f"test_{uuid.uuid4().hex}"
        self.execute(f"CREATE DATABASE {name} {'TEMPLATE migrated' if migrated else ''}")
        try:
            yield self.url(name)
        finally:
            for engine in postgres_engine, dagster_engine:
                engine(self.url(name)).dispose()
            self.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def postgres_server():
    programs = [shutil.which("initdb"), *Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    if not (initdb := next(filter(None, programs), None)):
        pytest.skip("needs PostgreSQL's initdb")
    user = "nobody" if os.name == "posix" and os.getuid() == 0 else None  # it refuses root
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:

        def call(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        def control(action):
            options = f"-p {port} -h 127.0.0.1 -c unix_socket_directories= -c fsync=off"
            call("pg_ctl", "-o", options, "-l", "log", "-m", "fast", action)

        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
        call("initdb", "-U", USER, "-A", "password", "--pwfile=password", "--no-sync", "-E", "UTF8")
        control("start")
        try:
            yield Postgres(port, control)
        finally:
            control("stop")


@contextmanager
def _listening(port, *command):
    def answers():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), **quiet) as process:
        try:
            until(answers)
            yield
        finally:
            process.kill()


@contextmanager
def redis_server():
    """Its URL."""
    if not shutil.which("redis-server"):
        pytest.skip("needs redis-server")
    port = free_port()
    with _listening(port, "redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""):
        yield f"redis://127.0.0.1:{port}/0"


@contextmanager
def s3_server():
    """The environment that leads to it, and to nothing of AWS's."""
    import httpx2

    port = free_port()
    with _listening(port, sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", port):
        httpx2.put(f"http://127.0.0.1:{port}/{BUCKET}", trust_env=False).raise_for_status()
        yield {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }


@contextmanager
def remote_store(postgres, s3, **options):
    """The environment of a new store on the two servers."""
    with postgres.database(**options) as url:
        blobs = f"s3://{BUCKET}/{uuid.uuid4().hex}"
        yield s3 | {"TIEOUT_DATABASE_URL": url, "TIEOUT_BLOBS_URL": blobs}


def start_workers(stack, folder, environments):
    """Each in a folder of its own, as on a machine of its own. They end with the stack."""
    homes, workers = [folder / f"worker-{number}" for number in range(len(environments))], []
    for home, environment in zip(homes, environments, strict=True):
        own = environment | {"TIEOUT_HOME": str(home), "XDG_CACHE_HOME": str(home / "cache")}
        with home.with_suffix(".log").open("w") as log:
            worker = subprocess.Popen([BIN / "tieout", "worker"], env=own, stdout=log, stderr=log)
        workers.append(stack.enter_context(worker))
        stack.callback(worker.kill)
    until(lambda: all("is ready" in home.with_suffix(".log").read_text() for home in homes))
    return workers
