"""Opening the database, and bringing its tables up to date."""

import sqlite3
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import (
    URL,
    Connection,
    Engine,
    MetaData,
    column,
    create_engine,
    event,
    inspect,
    select,
    table,
)
from sqlalchemy.exc import DatabaseError

from tieout.domain.errors import BadInput
from tieout.store.dialects import is_postgres, take_turn
from tieout.store.postgres import SCHEMA, place_of, postgres_engine

MIGRATIONS = Path(__file__).parent / "migrations"

metadata = MetaData()


def sqlite_engine(path: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)), connect_args={"timeout": 60}, max_overflow=-1
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        # In WAL mode this still survives a killed process, and spares a disk flush on each write.
        connection.execute("PRAGMA synchronous=NORMAL")

    return engine


def open_database(path: Path) -> Engine:
    engine = sqlite_engine(path)
    try:
        with FileLock(path.with_suffix(".lock")), engine.connect() as connection:
            if not is_current(connection):
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                # The driver would commit each CREATE by itself, and a kill leave half a schema.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                _migrate(connection)
    except DatabaseError as error:
        raise BadInput(
            f"{path} cannot be opened: {error.orig}. Check its permissions, restore it from a "
            "backup, or move its folder away to start an empty store."
        ) from None
    return engine


def open_server(url: str) -> Engine:
    engine = postgres_engine(url)
    with engine.connect() as connection:
        take_turn(connection, "migrate")
        if not is_current(connection):
            if not inspect(connection).has_schema(SCHEMA):
                connection.exec_driver_sql(f"CREATE SCHEMA {SCHEMA}")
            connection.exec_driver_sql("CREATE EXTENSION IF NOT EXISTS vector")
            _migrate(connection)
    return engine


def schema_of(connection: Connection) -> str | None:
    return SCHEMA if is_postgres(connection) else None


def is_current(connection: Connection) -> bool:
    schema = schema_of(connection)
    if not inspect(connection).has_table("alembic_version", schema):
        return False
    versions = table("alembic_version", column("version_num"), schema=schema)
    current = connection.scalar(select(versions))
    known = sorted(file.name[:4] for file in (MIGRATIONS / "versions").glob("[0-9]*.py"))
    if current is not None and current not in known:
        raise BadInput(
            f"{place_of(connection.engine)} was written by a newer Tieout. Upgrade Tieout to "
            "open it."
        )
    return bool(current == known[-1])


def _migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
    connection.commit()
