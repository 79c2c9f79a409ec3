"""Running every check at once, so that one that fails or waits holds up no other."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path

from sqlalchemy.exc import DatabaseError

from tieout.domain.errors import TieoutError
from tieout.domain.upkeep import Checked, Diagnosis, Health
from tieout.settings import Settings
from tieout.store.shelves import S3
from tieout.upkeep import local_checks, server_checks, store_checks
from tieout.upkeep.exam import RESTORE, Exam, NoStore, NotChecked, Verdict
from tieout.upkeep.given import Given

log = logging.getLogger(__name__)

CHECKS: dict[str, Callable[[Exam], Verdict]] = {
    "settings": local_checks.settings,
    "extras": local_checks.extras,
    "workspace": local_checks.workspace,
    "disk": local_checks.disk,
    "edgar": server_checks.edgar,
    "model": server_checks.model,
    "embeddings": local_checks.embeddings,
    "database": server_checks.database,
    "blobs": server_checks.blobs,
    "workers": server_checks.workers,
    "daemon": local_checks.daemon,
    "unattended": local_checks.unattended,
    "schema": store_checks.schema,
    "integrity": store_checks.integrity,
    "triggers": store_checks.triggers,
    "references": store_checks.references,
    "contents": store_checks.contents,
}
WORST_FIRST: tuple[Health, ...] = ("problem", "warning", "ok")


def diagnose(home: Path, settings: Settings | None = None, *, thorough: bool) -> Diagnosis:
    """Without `settings` they are read here, and what is wrong with them is a finding."""
    given = Given(home, settings)
    with closing(Exam(given, thorough=thorough)) as exam:
        _import_ahead(exam)
        with ThreadPoolExecutor(len(CHECKS)) as threads:
            verdicts = list(threads.map(lambda check: _verdict(check, exam), CHECKS.values()))
    checks = tuple(
        Checked(check=name, status=found[0], detail=" ".join(given.redact(found[1]).split()))
        for name, found in zip(CHECKS, verdicts, strict=True)
        if found
    )
    status = min((one.status for one in checks), key=WORST_FIRST.index)
    return Diagnosis(home=home, status=status, checks=checks, settings=tuple(given.in_use()))


def _verdict(check: Callable[[Exam], Verdict], exam: Exam) -> Verdict:
    try:
        return check(exam)
    except NoStore:
        return None
    except NotChecked as cause:
        return "warning", f"Not checked, as {cause}. See to that first."
    except TieoutError as error:
        return "problem", str(error)
    except DatabaseError as error:
        return "problem", f"The database says: {error.orig}. {RESTORE}"
    except OSError as error:
        return "problem", f"{error}. Check the disk and its permissions."
    except Exception as error:
        log.debug("A check failed", exc_info=error)
        return "problem", f"The check itself failed ({error!r}). --debug shows where."


def _import_ahead(exam: Exam) -> None:
    """Threads can trip over each other's imports, and a server would be blamed for their time."""
    names = ["psycopg"] * bool(exam.settings.database_url)
    names += ["boto3"] * (exam.settings.blobs_url or "").startswith(S3)
    names += ["tieout.orchestration.celery_app"] * bool(exam.settings.broker_url)
    for name in names:
        with suppress(ImportError):
            import_module(name)
