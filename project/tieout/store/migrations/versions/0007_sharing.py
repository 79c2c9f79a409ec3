"""What several machines share: slates, shards, and the pairing of database and blobs."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "slates",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("numbers", sa.Text, nullable=False),
    )
    op.create_table(
        "shards",
        sa.Column("run_id", sa.String, primary_key=True),
        sa.Column("ticker", sa.String, primary_key=True),
        sa.Column("place", sa.Integer, nullable=False),
        sa.Column("worker", sa.String),
        sa.Column("made", sa.Text),
        sa.Column("capped", sa.Boolean, nullable=False),
    )
    op.create_table("pairing", sa.Column("id", sa.String, primary_key=True))
