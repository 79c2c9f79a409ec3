"""A few numbers that processes read and change in turn, such as the state of a rate limit."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Column, Engine, String, Table, Text, bindparam, update

from tieout.store.database import metadata
from tieout.store.dialects import clock, insert_if_absent

Numbers = dict[str, float]

slates = Table(
    "slates",
    metadata,
    Column("name", String, primary_key=True),
    Column("numbers", Text, nullable=False),  # JSON
)


class Slate:
    def __init__(self, engine: Engine, name: str) -> None:
        self._engine = engine
        with engine.begin() as connection:
            connection.execute(insert_if_absent(engine, slates), {"name": name, "numbers": "{}"})
        own = update(slates).where(slates.c.name == name)
        # As a write, which makes the others wait on either database.
        unchanged = own.values(numbers=slates.c.numbers)
        self._take = unchanged.returning(slates.c.numbers, clock(engine).label("now"))
        self._put = own.values(numbers=bindparam("changed"))

    @contextmanager
    def held(self) -> Iterator[tuple[Numbers, float]]:
        """The numbers, to change in place, and the time on the clock that all share."""
        with self._engine.begin() as connection:
            row = connection.execute(self._take).one()
            numbers = json.loads(row.numbers)
            yield numbers, row.now
            if (changed := json.dumps(numbers)) != row.numbers:
                connection.execute(self._put, {"changed": changed})
