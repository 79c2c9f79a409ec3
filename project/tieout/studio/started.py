"""The workflow runs that this process does. Stopping the studio cancels them, as Ctrl-C would."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from tieout.api.run_handles import RunHandle

_handles: dict[str, RunHandle] = {}


def watch_over(handle: RunHandle) -> str:
    if handle.is_here:
        _handles[handle.run_id] = handle
    return handle.run_id


@asynccontextmanager
async def cancelling_at_exit(_: object) -> AsyncIterator[None]:
    """Or else one that is paused would keep the process from ever ending."""
    yield
    working = [handle for handle in _handles.values() if handle.is_working]
    for handle in working:
        handle.cancel()
    for handle in working:
        await handle
