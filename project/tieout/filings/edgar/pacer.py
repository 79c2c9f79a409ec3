"""One request rate for every process of this user, or for every machine of a cluster."""

import json
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock
from platformdirs import user_cache_path

from tieout.domain.base import digest
from tieout.domain.errors import Failed
from tieout.settings import SEC_RATE_LIMIT, Settings
from tieout.store.database import open_server
from tieout.store.slates import Numbers, Slate

# How long a turn is kept for a request that has not left: just over the time to connect.
TURN_SECONDS = 12
_RECORD_BYTES = 512


class Pacer:
    def __init__(self, origin: str, settings: Settings) -> None:
        name, url = f"pace-{digest(origin.encode())[:12]}", settings.database_url
        self._slate = Slate(open_server(url.get_secret_value()), name) if url else _FileSlate(name)
        self._interval = 1 / settings.edgar_rate if settings.edgar_rate else 0
        # The times of a second's worth of requests are kept, or at a mirror's rate only the last.
        kept = math.ceil(settings.edgar_rate) if settings.edgar_rate <= SEC_RATE_LIMIT else 1
        self._slots = [f"sent{number}" for number in range(kept)]

    def take_turn(self) -> float:
        """Takes the turn and returns 0 if it is free now, or else the seconds to wait.

        The rate holds over each second's worth of requests. Within that, requests may follow at
        half the interval, so that a busy process makes up for a late one but sends no burst.
        """
        with self._slate.held() as (times, now):
            if (pause := times.get("paused_until", 0) - now) > 0 or not self._interval:
                return max(pause, 0)
            if 0 <= now - times.get("taken", 0) < TURN_SECONDS:
                return self._interval
            # A time in the future means that the clock was set back.
            times.update({slot: min(times.get(slot, 0), now) for slot in self._slots})
            sent = [times[slot] for slot in self._slots]
            free = max(min(sent) + len(sent) * self._interval, max(sent) + self._interval / 2)
            if free > now:
                return free - now
            times["taken"] = now
            return 0

    def end_turn(self) -> None:
        """The next turn counts from now, as opening a connection may have made the request late."""
        if self._interval:
            with self._slate.held() as (times, now):
                oldest = min(self._slots, key=lambda slot: times.get(slot, 0))
                times.update({"taken": 0, oldest: now})

    def pause(self, seconds: float) -> bool:
        """Holds all processes back. False if they are held already."""
        with self._slate.held() as (times, now):
            if times.get("paused_until", 0) > now:
                return False
            times["paused_until"] = now + seconds
            return True


class _FileSlate:
    """In the user's cache, as the SEC counts all of a user's workspaces together."""

    def __init__(self, name: str) -> None:
        folder = user_cache_path("tieout")
        self._path = folder / f"{name}.json"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._path.touch()
        except OSError as error:
            raise Failed(
                f"Requests to EDGAR are paced through {folder}, which cannot be written to: "
                f"{error.strerror}. Fix its permissions, or on Linux set XDG_CACHE_HOME."
            ) from None
        self._lock = FileLock(self._path.with_suffix(".lock"), poll_interval=0.001)

    @contextmanager
    def held(self) -> Iterator[tuple[Numbers, float]]:
        with self._lock, self._path.open("r+b") as file:
            numbers = json.loads(file.read().strip(b"\0") or "{}")
            yield numbers, time.time()
            file.seek(0)
            # One write of one length, so that a kill leaves no half of it.
            file.write(json.dumps(numbers).encode().ljust(_RECORD_BYTES))
