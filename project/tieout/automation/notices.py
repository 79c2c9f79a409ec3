"""What the daemon has to tell: each thing once, in a file, and at the webhook if there is one."""

import re
import time
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import JsonValue

from tieout.domain.base import content_hash
from tieout.domain.errors import Failed
from tieout.reports.links import Link
from tieout.reports.onepager.markdown import escaped
from tieout.settings import Settings
from tieout.store import Store, audit
from tieout.store.agenda import Agenda, Entry, now
from tieout.system.files import written_whole

Kind = Literal[
    "filing", "amendment", "inbox", "gave_up", "run_failed", "approvals", "cap", "edgar", "webhook"
]

FOLDER = "digests"
SENDING_SECONDS = 20  # of one tick
FIRST_WAIT, LONGEST_WAIT = 30, 3600  # before a delivery is tried again
TRIES_UNTIL_TOLD = 5
MOST_LISTED = 20


class Notice(Entry):
    """It is due until it is both written and sent."""

    kind: Kind
    title: str
    text: str  # Markdown
    private: str = ""  # for the file alone, as it may hold a tagged file's name or words
    data: dict[str, JsonValue] = {}
    at: datetime
    is_written: bool = False
    tries: int = 0

    @property
    def markdown(self) -> str:
        return f"# {literal(self.title)}\n\n{self.text}"

    def path(self, home: Path) -> Path:
        words = "-".join(re.findall(r"\w+", self.title, re.ASCII))[:60]
        return home / FOLDER / f"{self.at:%Y-%m-%d_%H%M}_{words}_{self.key[:6]}.md"


def tell(
    store: Store,
    kind: Kind,
    about: object,
    title: str,
    text: str,
    private: str = "",
    **data: JsonValue,
) -> None:
    """Does nothing if a notice of this kind has been given about the same thing."""
    key, at = content_hash(kind, about), audit.now()
    Agenda(store.engine, Notice).add(
        Notice(
            key=key, due=now(), kind=kind, title=title, text=text, private=private, data=data, at=at
        )
    )


def write_due(settings: Settings, store: Store) -> list[Notice]:
    """Gives those that it wrote."""
    notices = Agenda(store.engine, Notice)
    new = [one for one in notices.due() if not one.is_written]
    for one in new:
        with written_whole(one.path(settings.home)) as scratch:
            text = "\n\n".join(filter(None, (one.markdown, one.private)))
            scratch.write_text(f"{text}\n", encoding="utf-8")
        is_to_send = settings.webhook_url and one.kind != "webhook"
        notices.change(one, is_written=True, due=one.due if is_to_send else None)
    return new


def send_due(settings: Settings, store: Store) -> str | None:
    """Gives the reason if a delivery failed. That one waits, and so holds up no other."""
    notices, deadline = Agenda(store.engine, Notice), time.monotonic() + SENDING_SECONDS
    for one in notices.due():
        if not (settings.webhook_url and one.is_written) or time.monotonic() > deadline:
            continue
        from tieout.automation.webhook import post

        body = one.model_dump(mode="json", include={"kind", "title", "at", "data"})
        try:
            post(settings.webhook_url, one.key, {"id": one.key, **body, "text": one.markdown})
        except Failed as error:
            wait = min(FIRST_WAIT * 2 ** min(one.tries, 20), LONGEST_WAIT)
            if notices.change(one, tries=one.tries + 1, due=now() + wait).tries == TRIES_UNTIL_TOLD:
                text = f"{error} Notices are kept, and are sent when it takes them."
                tell(store, "webhook", audit.now().date(), "The webhook is failing", text)
            return str(error)
        notices.change(one, due=None)
    return None


def literal(text: object) -> str:
    """Words of a filing, a file or an error, which stay words in Markdown."""
    return escaped(" ".join(str(text).encode(errors="replace").decode().split()))


def linked(link: Link) -> str:
    url = link.url and re.sub(r"[\s()<>|\\]", lambda found: f"%{ord(found[0]):02X}", link.url)
    return f"[{literal(link.text)}]({url})" if url else literal(link.text)


def bullets(lines: Iterable[str], most: int | None = MOST_LISTED) -> str:
    found = list(lines)
    if most and found[most:]:
        found[most:] = [f"And {len(found) - most:,} more."]
    return "\n".join(f"- {line}" for line in found)
