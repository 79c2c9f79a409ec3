"""Making things as an earlier release would have, and as if long ago."""

import os
import time
from contextlib import contextmanager

import pytest

from tieout.store import blobs
from tieout.system import versions
from tieout.upkeep import pruning, tracing

DAY = 24 * 3600


@contextmanager
def older_code():
    digest = versions.digest
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(versions, "digest", lambda code: digest(code + b"older"))
            versions.code_version.cache_clear()
            yield
    finally:
        versions.code_version.cache_clear()


@contextmanager
def every_blob_old():
    """S3 lets nobody set a time."""
    with pytest.MonkeyPatch.context() as patch:
        for module in (blobs, pruning, tracing):
            patch.setattr(module, "SPARED_SECONDS", -1)
        yield


def aged(path, days):
    then = time.time() - days * DAY
    for one in (path, *path.rglob("*")):
        os.utime(one, (then, then))
    return path


def written(path, text="left behind"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def sql(workspace, statement):
    with workspace._store.engine.begin() as connection:
        found = connection.exec_driver_sql(statement)
        return found.all() if found.returns_rows else None


def not_ok(diagnosis):
    return {one.check: one.detail for one in diagnosis.checks if one.status != "ok"}
