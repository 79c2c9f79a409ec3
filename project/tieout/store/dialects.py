"""What SQLite and Postgres spell differently."""

import time

from sqlalchemy import (
    ColumnElement,
    Connection,
    Engine,
    Float,
    Insert,
    Table,
    bindparam,
    cast,
    func,
    select,
)
from sqlalchemy.dialects import sqlite


def is_postgres(database: Engine | Connection) -> bool:
    return database.dialect.name == "postgresql"


def clock(database: Engine | Connection) -> ColumnElement[float]:
    """The time of a statement. The server's, as the clocks of its clients may differ."""
    if is_postgres(database):
        return cast(func.extract("epoch", func.clock_timestamp()), Float)
    return bindparam("clock", type_=Float, callable_=lambda: time.time(), unique=True)


def take_turn(connection: Connection, name: str) -> None:
    """Others that name the same wait until this transaction ends. SQLite's writers always do."""
    if is_postgres(connection):
        connection.execute(select(func.pg_advisory_xact_lock(func.hashtext(name))))


def insert_if_absent(database: Engine | Connection, table: Table) -> Insert:
    if is_postgres(database):
        from sqlalchemy.dialects import postgresql

        return postgresql.insert(table).on_conflict_do_nothing()
    return sqlite.insert(table).on_conflict_do_nothing()
