"""Running the installed commands, and reading what Dagster shows."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from pathlib import Path

from pydantic import BaseModel

BIN = Path(sys.executable).parent


def tieout(*arguments, **environment):
    command = [BIN / "tieout", *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", env=os.environ | environment, timeout=240
    )


def tieout_json(*arguments, status=0, **environment):
    done = tieout(*arguments, "--json", **environment)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return json.loads(done.stdout)


def dagster(home, *arguments):
    environment = os.environ | {"DAGSTER_HOME": str(home / "dagster")}
    command = [BIN / "dagster", *arguments, "-m", "tieout.definitions"]
    return subprocess.run(command, capture_output=True, text=True, env=environment, cwd=home)


def store_at(folder):
    """In the folder, or where the environment says."""
    from tieout.store import Store

    return Store(folder, os.environ.get("TIEOUT_DATABASE_URL"), os.environ.get("TIEOUT_BLOBS_URL"))


def instance_at(home):
    from tieout.orchestration.instance import open_instance
    from tieout.settings import load_settings

    return open_instance(load_settings(home))


def partitions(home, asset, status):
    """The partitions of an asset that Dagster's UI shows as MATERIALIZED or FAILED."""
    from tieout.orchestration import specs

    (spec,) = (spec for spec in specs.ASSETS if spec.key.path == [asset])
    with instance_at(home) as instance:
        keys = spec.partitions_def.get_partition_keys(dynamic_partitions_store=instance)
        found = instance.get_status_by_partition(spec.key, keys, spec.partitions_def) or {}
    return {str(key) for key, state in found.items() if state and state.value == status}


def everything(value, kind):
    """Each instance of a type anywhere inside a result."""
    if isinstance(value, kind):
        yield value
    elif isinstance(value, BaseModel):
        yield from everything([one for _, one in value], kind)
    elif is_dataclass(value):
        yield from everything([getattr(value, field.name) for field in fields(value)], kind)
    elif isinstance(value, dict | list | tuple):
        for one in value.values() if isinstance(value, dict) else value:
            yield from everything(one, kind)


def until(condition, every=0.05):
    """Waits for what another thread or process is about to do."""
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "It did not happen."
        time.sleep(every)


@contextmanager
def started(*arguments):
    """A `tieout` command that is ended with the test, however that goes."""
    command = [BIN / "tieout", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()
