"""The companies of a run that workers share out, and what they have made of each."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import (
    Boolean,
    Column,
    Engine,
    Integer,
    String,
    Table,
    Text,
    delete,
    insert,
    select,
    update,
)

from tieout.store.claims import standing
from tieout.store.database import metadata

shards = Table(
    "shards",
    metadata,
    Column("run_id", String, primary_key=True),
    Column("ticker", String, primary_key=True),
    Column("place", Integer, nullable=False),
    Column("worker", String),  # the key of a claim that stands while the worker lives
    Column("made", Text),  # JSON: the keys of the results
    Column("capped", Boolean, nullable=False),  # the run's cap stopped some of its work
)


class Done(NamedTuple):
    cells: list[str]
    summaries: list[str]
    capped: bool


class Shards:
    def __init__(self, engine: Engine, run_id: str) -> None:
        self._engine, self._run_id = engine, run_id
        self._own = shards.c.run_id == run_id
        is_free = shards.c.worker.is_(None) | shards.c.worker.not_in(standing(engine))
        undone = select(shards.c.ticker).where(self._own, shards.c.made.is_(None))
        self._free = undone.where(is_free).limit(1)

    def offer(self, tickers: Sequence[str]) -> None:
        """While the run holds a claim on its id."""
        rows = [
            {"run_id": self._run_id, "ticker": ticker, "place": place, "capped": False}
            for place, ticker in enumerate(tickers)
        ]
        with self._engine.begin() as connection:
            killed_runs = shards.c.run_id.not_in(standing(self._engine))
            connection.execute(delete(shards).where(killed_runs))
            connection.execute(insert(shards), rows)

    def take(self, worker: str) -> str | None:
        """The next company that nobody has, or whose worker has died."""
        first = self._free.order_by(shards.c.place).with_for_update(skip_locked=True)
        with self._engine.begin() as connection:
            ticker: str | None = connection.scalar(first)
            if ticker:
                taken = update(shards).where(self._own, shards.c.ticker == ticker)
                connection.execute(taken, {"worker": worker})
        return ticker

    def finish(self, ticker: str, done: Done) -> None:
        row = {"made": json.dumps([done.cells, done.summaries]), "capped": done.capped}
        with self._engine.begin() as connection:
            connection.execute(update(shards).where(self._own, shards.c.ticker == ticker), row)

    def collect(self) -> dict[str, Done]:
        """Each finished company, once."""
        finished = delete(shards).where(self._own, shards.c.made.is_not(None))
        with self._engine.begin() as connection:
            rows = connection.execute(finished.returning(shards))
            return {row.ticker: Done._make([*json.loads(row.made), row.capped]) for row in rows}

    def any_free(self) -> bool:
        with self._engine.connect() as connection:
            return connection.scalar(self._free) is not None

    def is_empty(self) -> bool:
        with self._engine.connect() as connection:
            return connection.scalar(select(shards.c.ticker).where(self._own).limit(1)) is None

    def withdraw(self) -> None:
        with self._engine.begin() as connection:
            connection.execute(delete(shards).where(self._own))
