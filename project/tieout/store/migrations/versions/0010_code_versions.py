"""The version of the code that made each result, so that those of older code can be pruned."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    for table in ("results", "passages"):
        op.add_column(table, sa.Column("code", sa.String))
