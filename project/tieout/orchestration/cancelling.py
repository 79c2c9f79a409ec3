"""Stopping an analysis when another process asks for it, as Ctrl-C would."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

import dagster as dg

from tieout.store import Store
from tieout.system.tasks import Produce

T = TypeVar("T")
POLL_SECONDS = 0.25


def unless_cancelled(produce: Produce[T], store: Store, run_id: str) -> Produce[T]:
    async def watched(emit: Callable[[T], None]) -> None:
        work = asyncio.ensure_future(produce(emit))
        try:
            while not (await asyncio.wait([work], timeout=POLL_SECONDS))[0]:
                if store.runs.is_cancelled(run_id):
                    raise dg.DagsterExecutionInterruptedError
            work.result()
        finally:
            work.cancel()
            await asyncio.wait([work])

    return watched
