"""Deals, their files, the choices between them, approvals and the audit log."""

import sqlalchemy as sa
from alembic import op

from tieout.store.triggers import append_only

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "deals",
        sa.Column("deal", sa.String, primary_key=True),
        sa.Column("company", sa.String, nullable=False),
        sa.Column("created_at", sa.Float, nullable=False),
        sa.Column("hints", sa.Text, nullable=False),
    )
    op.create_table(
        "deal_files",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("deal", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("tag", sa.String, nullable=False),
        sa.Column("blob", sa.String, nullable=False),
        sa.Column("reading", sa.String, nullable=False),
        sa.Column("hints", sa.Text, nullable=False),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("superseded_by", sa.Integer),
        sa.Column("ingested_at", sa.Float, nullable=False),
        sa.Column("ingested_by", sa.String, nullable=False),
    )
    op.create_table(
        "deal_choices",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("deal", sa.String, nullable=False),
        sa.Column("dispute", sa.String, nullable=False),
        sa.Column("value", sa.String, nullable=False),
    )
    op.create_table(
        "approvals",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("deal", sa.String, nullable=False),
        sa.Column("kpi", sa.String, nullable=False),
        sa.Column("hash", sa.String, nullable=False),
        sa.Column("card", sa.Text, nullable=False),
        sa.Column("approved_by", sa.String, nullable=False),
        sa.Column("approved_at", sa.Float, nullable=False),
        sa.Column("expires_at", sa.Float, nullable=False),
    )
    op.create_table(
        "approval_endings",
        sa.Column("approval_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("ended_by", sa.String, nullable=False),
        sa.Column("ended_at", sa.Float, nullable=False),
    )
    op.create_table(
        "audit_log",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("at", sa.Float, nullable=False),
        sa.Column("deal", sa.String),
        sa.Column("actor", sa.String, nullable=False),
        sa.Column("action", sa.String, nullable=False),
        sa.Column("summary", sa.Text, nullable=False),
        sa.Column("detail", sa.Text, nullable=False),
    )
    for table in ("deal_files", "deal_choices", "approvals", "audit_log"):
        op.create_index(f"{table}_by_deal", table, ["deal"])
    for table in ("deal_choices", "approvals", "audit_log"):
        append_only(table, "id")
    append_only("approval_endings", "approval_id")
