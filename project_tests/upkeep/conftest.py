import shutil
from collections import namedtuple

import pytest

from tieout.upkeep import local_checks

Room = namedtuple("Room", "free")


@pytest.fixture(autouse=True)
def on_the_sample_with_room(isolated, monkeypatch):
    monkeypatch.setenv("TIEOUT_EDGAR_URL", "sample")
    monkeypatch.setattr(local_checks, "LITTLE_BYTES", 0)


@pytest.fixture
def free_space(monkeypatch):
    def leave(count):
        monkeypatch.setattr(local_checks, "LITTLE_BYTES", 2 * 10**9)
        monkeypatch.setattr(shutil, "disk_usage", lambda _: Room(count))

    return leave
