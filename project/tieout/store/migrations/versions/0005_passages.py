"""Passages of memos and filings, and their embeddings."""

import sqlalchemy as sa
from alembic import op

from tieout.store.vector_type import HalfFloats

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "passages",
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("value", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "embeddings",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("model", sa.String, nullable=False),
        sa.Column("text", sa.BigInteger, nullable=False),
        sa.Column("vector", HalfFloats, nullable=False),
        sa.UniqueConstraint("text", "model", name="embeddings_once"),
    )
    op.create_table(
        "read_filings",
        sa.Column("cell", sa.String, primary_key=True),
        sa.Column("ticker", sa.String, nullable=False),
        sa.Column("year", sa.Integer, nullable=False),
        sa.Column("name", sa.String),
        sa.Column("url", sa.String),
        sa.Column("reading", sa.String),
        sa.Column("created_at", sa.Float, nullable=False),
    )
    op.create_index("results_by_kind", "results", ["kind"])
