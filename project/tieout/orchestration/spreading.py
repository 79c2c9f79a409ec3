"""Spreading a run's order over Celery workers.

Shards are taken from the store, not dealt out: a fast machine does more of them, those of a dead
one are free again when its claim lapses, and with no worker the run does them itself.
"""

import logging
import time
from contextlib import aclosing

import dagster as dg

from tieout.domain.orders import Order
from tieout.domain.panel import CompanySummary
from tieout.orchestration.resources import Site
from tieout.research.outlines import CellReader
from tieout.research.ranking import is_large
from tieout.research.researcher import Emit, Researcher
from tieout.research.sharding import Hand
from tieout.settings import Settings
from tieout.store.shards import Shards
from tieout.system.extras import require
from tieout.system.tasks import consumer_keeps_up

log = logging.getLogger(__name__)

FEWEST_CELLS = 16  # fewer are done sooner than a worker joins
PATIENCE_SECONDS = 15
POLL_SECONDS = 0.3


def is_worth_spreading(settings: Settings, order: Order) -> bool:
    """A batch is better gathered in one place."""
    has_enough = len(order.tickers) > 1 and order.size >= FEWEST_CELLS
    return bool(settings.broker_url) and has_enough and not settings.batch


async def spread(
    context: dg.OpExecutionContext, site: Site, researcher: Researcher, order: Order, emit: Emit
) -> None:
    """As `Researcher.run`."""
    require("cluster", "Calling workers", "dagster_celery", "redis")
    from tieout.orchestration.crew import Crew
    from tieout.orchestration.shard_job import RUN_SETTINGS, Call, likeness

    settings, store = site.settings, site.store
    call = Call(
        run_id=context.run_id,
        budget_id=researcher.run_id,
        order=order.model_dump_json(),
        settings=settings.model_dump_json(include=RUN_SETTINGS),
        likeness=likeness(settings),
    )
    crew, shards = Crew(context.instance, settings, store, call), Shards(store.engine, call.run_id)
    cells = CellReader(store.results)
    read = cells.outlines if is_large(order) and not settings.model else cells.whole
    shards.offer(order.tickers)
    hand = Hand(researcher, order, shards, call.run_id, is_worker=False)
    left, helped_at, is_alone = set(order.tickers), time.monotonic(), False
    try:
        async with researcher, aclosing(hand):
            while left:
                crew.look()
                if shards.any_free():
                    crew.call_more()
                    if crew.at_work:
                        helped_at, is_alone = time.monotonic(), False
                    elif not crew.may_come or time.monotonic() - helped_at > PATIENCE_SECONDS:
                        if not is_alone:
                            log.warning("No worker is free, so this machine works until one is.")
                        is_alone = True
                        hand.top_up()
                elif shards.is_empty():  # this machine slept, and was taken for dead
                    shards.offer(sorted(left))
                else:
                    helped_at = helped_at if is_alone else time.monotonic()
                await hand.wait(POLL_SECONDS)
                for ticker, done in shards.collect().items():
                    await consumer_keeps_up()
                    left.remove(ticker)
                    researcher.capped_elsewhere |= done.capped
                    for cell in read(done.cells):
                        emit(cell)
                    for key in done.summaries:
                        emit(store.results.load(key, CompanySummary))
    finally:
        shards.withdraw()
        crew.dismiss()
