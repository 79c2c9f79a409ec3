"""Cancelling an analysis from another process, and finding a run's results."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("runs", sa.Column("cancel", sa.Boolean))
    op.create_index("run_results_by_run", "run_results", ["run_id", "ticker"])
