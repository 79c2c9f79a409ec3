"""Alembic's entry point. `database.py` hands it a connection with a transaction open."""

from alembic import context

from tieout.store.database import schema_of

connection = context.config.attributes["connection"]
context.configure(connection=connection, version_table_schema=schema_of(connection))
context.run_migrations()
