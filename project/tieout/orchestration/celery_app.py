"""dagster-celery's app, on the workspace's Redis."""

import logging
import os

from celery import Celery, signals
from dagster_celery.make_app import make_app
from dagster_celery.tasks import create_execute_job_task

from tieout.orchestration import shard_job
from tieout.orchestration.instance import dagster_environment, open_instance
from tieout.settings import Settings
from tieout.store import Store

log = logging.getLogger(__name__)

CONNECT_SECONDS = 5


def celery_app(settings: Settings, store_id: str | None) -> Celery:
    assert settings.broker_url
    arguments = {"broker": settings.broker_url.get_secret_value(), "set_as_current": False}
    app = make_app(arguments)  # type: ignore[no-untyped-call]
    queue = f"tieout-{store_id}"  # so that a worker hears only of runs on its own store
    app.conf.update(
        task_queues=None,
        task_routes=None,
        task_default_queue=queue,
        task_ignore_result=True,
        control_exchange=queue,
        # A busy worker would otherwise hold a call back from an idle one.
        worker_disable_prefetch=True,
        worker_prefetch_multiplier=1,
        broker_connection_max_retries=None,
        broker_transport_options={"socket_connect_timeout": CONNECT_SECONDS, "max_retries": 1},
    )
    return app


def serve(settings: Settings, store: Store) -> None:
    """Answers calls until the process is told to stop. One at a time, as each uses every core."""
    os.environ.update(dagster_environment(settings))
    open_instance(settings).dispose()
    app = celery_app(settings, store.id)
    create_execute_job_task(app)

    signals.worker_shutting_down.connect(lambda **_: shard_job.leaving.set(), weak=False)
    log.info("This worker is ready. Ctrl-C stops it once it has finished what it holds.")
    name = f"tieout-{os.getpid()}@%h"
    # In a thread, as a process of Celery's pool may not start processes of its own.
    options = ["--pool=threads", "--concurrency=1", "--without-gossip", "--without-mingle"]
    app.worker_main(["--quiet", "worker", *options, f"--hostname={name}", "--loglevel=WARNING"])
