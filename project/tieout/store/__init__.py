"""The workspace's database and blobs. Several processes may use them at once."""

from pathlib import Path

from tieout.settings import Settings
from tieout.store.blobs import Blobs
from tieout.store.claims import Claims
from tieout.store.companies import Companies
from tieout.store.database import open_database
from tieout.store.results import Results
from tieout.store.runs import Runs


class Store:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.engine = open_database(folder / "tieout.db")
        self.blobs = Blobs(folder / "blobs")
        self.claims = Claims(self.engine)
        self.results = Results(self.engine, self.claims)
        self.runs = Runs(self.engine)
        self.companies = Companies(self.engine)


def open_store(settings: Settings) -> Store:
    return Store(settings.home / "store")
