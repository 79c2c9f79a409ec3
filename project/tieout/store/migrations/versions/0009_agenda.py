"""The agenda of unattended work."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "agenda",
        sa.Column("kind", sa.String, primary_key=True),
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("due", sa.Float),
        sa.Column("entry", sa.Text, nullable=False),
    )
    op.create_index("agenda_by_due", "agenda", ["kind", "due"])
