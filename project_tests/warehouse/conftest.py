import pytest

from project_tests.warehouse.copies import copy_of


@pytest.fixture(scope="session")
def built(demo, tmp_path_factory):
    """The demo with its warehouse. Tests only read it."""
    workspace = copy_of(demo[0], tmp_path_factory.mktemp("built"))
    workspace.tables()
    return workspace


@pytest.fixture
def workspace(built, tmp_path):
    """A copy of that, at TIEOUT_HOME."""
    return copy_of(built.home, tmp_path / "home")
