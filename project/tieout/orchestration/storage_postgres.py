"""Dagster's storage on the workspace's Postgres.

Unlike the stock classes, these keep connections open, and find the URL in Tieout's settings, so
that dagster.yaml holds no password.
"""

from functools import cache
from typing import Any

import dagster as dg
from dagster_postgres import (
    PostgresEventLogStorage,
    PostgresRunStorage,
    PostgresScheduleStorage,
)
from sqlalchemy import Engine, create_engine

from tieout.domain.errors import BadInput
from tieout.settings import load_settings
from tieout.store.dialects import take_turn
from tieout.store.postgres import postgres_engine, server_url, with_plain_errors


@cache
def dagster_engine(url: str) -> Engine:
    """dagster-postgres is written for psycopg2."""
    engine = create_engine(
        server_url(url, "psycopg2"),
        isolation_level="AUTOCOMMIT",
        pool_pre_ping=True,
        pool_size=2,
        max_overflow=-1,
    )
    return with_plain_errors(engine)


class _OfWorkspace:
    _engine: Engine

    @classmethod
    def config_type(cls) -> Any:
        return {"home": str, "url": dg.Field(str, is_required=False)}

    @classmethod
    def from_config_value(cls: Any, inst_data: Any, config_value: Any) -> Any:
        url = config_value.get("url") or _url_of(config_value["home"])
        # Machines that start together would trip over each other's new tables.
        with postgres_engine(url).begin() as connection:
            take_turn(connection, "dagster")
            storage = cls(dagster_engine(url).url.render_as_string(False), inst_data=inst_data)
        storage._engine = dagster_engine(url)
        return storage


class Runs(_OfWorkspace, PostgresRunStorage):
    pass


class Events(_OfWorkspace, PostgresEventLogStorage):
    pass


class Schedules(_OfWorkspace, PostgresScheduleStorage):
    pass


def _url_of(home: str) -> str:
    if (url := load_settings(home).database_url) is None:
        raise BadInput(f"{home} was last used with Postgres. Set TIEOUT_DATABASE_URL.")
    return url.get_secret_value()
