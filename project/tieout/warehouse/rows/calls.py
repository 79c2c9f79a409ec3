"""The log of model calls, without what was said: a prompt may hold an `internal` memo."""

import re
from datetime import UTC, datetime
from decimal import Decimal

from sqlalchemy import select

from tieout.store import Store
from tieout.store.calls import model_calls
from tieout.warehouse.tables import Rows

_CELL_OR_COMPANY = re.compile(r"([A-Z\d+-]+)(?: (\d{4}))?")


def call_rows(store: Store, ids: range) -> Rows:
    columns = [column for column in model_calls.c if column.name != "exchange"]
    query = select(*columns).where(model_calls.c.id.between(ids[0], ids[-1]))
    with store.engine.connect() as connection:
        calls = connection.execute(query).all()
    for call in calls:
        about = _CELL_OR_COMPANY.fullmatch(call.subject)
        typed = {
            "time": datetime.fromtimestamp(call.time, UTC),
            "cost_usd": None if call.cost_usd is None else Decimal(f"{call.cost_usd:.12f}"),
            "ticker": about and about[1],
            "year": int(about[2]) if about and about[2] else None,
        }
        yield "model_calls", call._asdict() | typed
