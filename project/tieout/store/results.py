"""Results, each stored under a hash of everything that made it."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar
from weakref import WeakValueDictionary

import zstandard
from pydantic import BaseModel, ValidationError
from sqlalchemy import (
    Boolean,
    Column,
    Engine,
    Float,
    LargeBinary,
    String,
    Table,
    bindparam,
    delete,
    insert,
    select,
)
from sqlalchemy.exc import IntegrityError

from tieout.domain.errors import Failed
from tieout.store.claims import Claims
from tieout.store.database import metadata

Result = TypeVar("Result", bound=BaseModel)

CLAIM_POLL_SECONDS = 0.25

results = Table(
    "results",
    metadata,
    Column("key", String, primary_key=True),
    Column("kind", String, nullable=False),
    Column("paid", Boolean, nullable=False),  # it took a download or a model call
    Column("created_at", Float, nullable=False),
    Column("value", LargeBinary, nullable=False),  # JSON, compressed with zstd
)
_VALUE = select(results.c.value).where(results.c.key == bindparam("key"))


class Results:
    def __init__(self, engine: Engine, claims: Claims) -> None:
        self._engine = engine
        self._claims = claims
        self._turns: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()

    async def remember(
        self,
        key: str,
        kind: type[Result],
        make: Callable[[], Awaitable[Result]],
        *,
        paid: bool = False,
    ) -> Result:
        """The stored result, or else the one that `make` returns, stored. An error stores nothing.

        Tasks that want the same result wait for the first. So do other processes, if it is paid.
        """
        async with self._turns.setdefault((asyncio.get_running_loop(), key), asyncio.Lock()):
            while (found := self.get(key, kind)) is None:
                if not paid:
                    return self.put(key, await make())
                if self._claims.take(key):
                    try:
                        # Another process may have finished between the look and the claim.
                        return self.get(key, kind) or self.put(key, await make(), paid=True)
                    finally:
                        self._claims.release(key)
                await asyncio.sleep(CLAIM_POLL_SECONDS)
            return found

    def get(self, key: str, kind: type[Result]) -> Result | None:
        with self._engine.connect() as connection:
            value = connection.scalar(_VALUE, {"key": key})
        return None if value is None else kind.model_validate_json(zstandard.decompress(value))

    def load(self, key: str, kind: type[Result]) -> Result:
        """A result that another one names."""
        if (result := self.get(key, kind)) is None:
            raise Failed(f"The store has lost the result {key}. Restore it from a backup.")
        return result

    def put(self, key: str, result: Result, *, paid: bool = False) -> Result:
        """Stores a result. The first one stored under a key stands."""
        row = {
            "key": key,
            "kind": type(result).__name__,
            "paid": paid,
            "created_at": time.time(),
            "value": zstandard.compress(result.model_dump_json().encode()),
        }
        with suppress(IntegrityError), self._engine.begin() as connection:
            connection.execute(insert(results), row)
        return result

    def forget(self, key: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(delete(results).where(results.c.key == key))

    def forget_where(self, kind: type[Result], is_void: Callable[[Result], bool]) -> None:
        of_kind = select(results.c.key).where(results.c.kind == kind.__name__)
        with self._engine.connect() as connection:
            keys: list[str] = list(connection.scalars(of_kind))
        for key in keys:
            with suppress(ValidationError):  # an earlier release's, which nothing asks for now
                if (found := self.get(key, kind)) and is_void(found):
                    self.forget(key)
