"""What a run made and what it cost."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from tieout.domain.base import Frozen
from tieout.domain.orders import Order
from tieout.domain.panel import Panel

# stopped: by its budget.
RunStatus = Literal["running", "completed", "failed", "stopped", "cancelled"]


class Usage(Frozen):
    """What one run sent to a model. Results served from the store count for nothing."""

    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = 0.0  # none where the model's price is unknown

    def __add__(self, other: "Usage") -> "Usage":
        return self._plus(other, 1)

    def __sub__(self, other: "Usage") -> "Usage":
        return self._plus(other, -1)

    def _plus(self, other: "Usage", sign: int) -> "Usage":
        mine, theirs = self.cost_usd, other.cost_usd
        return Usage(
            model_calls=self.model_calls + sign * other.model_calls,
            input_tokens=self.input_tokens + sign * other.input_tokens,
            output_tokens=self.output_tokens + sign * other.output_tokens,
            cost_usd=None if mine is None or theirs is None else round(mine + sign * theirs, 8),
        )


class Run(Frozen):
    """A line of the run history. Its id is also Dagster's."""

    run_id: str
    status: RunStatus
    order: Order
    model: str | None = None
    started_at: datetime
    ended_at: datetime | None = None
    usage: Usage = Usage()
    exports: tuple[Path, ...] = ()


class RunResult(Panel):
    """A panel with the run that made it."""

    run_id: str
    status: RunStatus
    usage: Usage
    exports: tuple[Path, ...]


class Estimate(Frozen):
    """What a run would send to a model, leaving out what is stored."""

    shape: tuple[int, int]
    estimate: Usage
