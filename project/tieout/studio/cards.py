"""A deal's figures as the pages show them: printed, and without their thousands of cells."""

from datetime import date, datetime
from decimal import Decimal

from tieout.domain.base import Frozen
from tieout.domain.deals import Dispute, SourcedValue
from tieout.domain.facts import Scenario
from tieout.domain.kpis import Approval, ApprovalState, Flag, Kpi, Point, format_kpi
from tieout.domain.metrics import SHEET_METRICS


class Stated(Frozen):
    """A figure that a file states."""

    label: str
    text: str
    currency: str | None
    period: str
    period_end: date
    is_balance: bool
    scenario: Scenario
    entity: str
    file_id: int
    file: str
    handle: str
    cell: str  # the first of its cells
    line: str  # that cell's label
    terms: int  # how many cells add up to it

    @staticmethod
    def of(value: SourcedValue) -> "Stated":
        metric, first = SHEET_METRICS.get(value.metric), value.cells[0]
        same = {name: getattr(value, name) for name in Stated.model_fields if hasattr(value, name)}
        return Stated(
            **same,
            label=metric.label if metric else f"Stated {value.metric.replace('_', ' ')}",
            text=exact(value.value) if metric else format_kpi(value.value, "percent"),
            is_balance=value.period_start is None,
            cell=first.address,
            line=first.label,
            terms=len(value.cells),
        )


class KpiCard(Frozen):
    name: str
    label: str
    text: str
    exact: str | None  # an amount with all its digits
    currency: str | None
    reason: str | None
    period: str
    formula: str
    inputs: list[Stated]
    points: tuple[Point, ...]
    flags: tuple[Flag, ...]
    mnpi: bool
    approved: bool
    fingerprint: str

    @staticmethod
    def of(kpi: Kpi) -> "KpiCard":
        same = {name: getattr(kpi, name) for name in KpiCard.model_fields if hasattr(kpi, name)}
        amount = exact(kpi.value) if kpi.unit == "money" and kpi.value is not None else None
        return KpiCard(**same | {"inputs": list(map(Stated.of, kpi.inputs))}, exact=amount)


class Signed(Frozen):
    """An approval, without its calc card."""

    id: int
    name: str
    label: str
    text: str
    period: str
    period_end: date | None
    by: str
    at: datetime
    expires_at: datetime
    state: ApprovalState
    reason: str | None

    @staticmethod
    def of(approval: Approval) -> "Signed":
        owners = {
            n: approval if hasattr(approval, n) else approval.kpi for n in Signed.model_fields
        }
        return Signed(**{name: getattr(owner, name) for name, owner in owners.items()})


class Position(Frozen):
    text: str
    parts: list[Stated]
    is_chosen: bool
    file_id: int  # to prefer this file is to take this side


class Disagreement(Frozen):
    id: str
    subject: str
    sides: list[Position]

    @staticmethod
    def of(dispute: Dispute) -> "Disagreement":
        sides, earlier = [], set[int]()
        for side in dispute.sides:
            sides.append(
                Position(
                    text=exact(side.value),
                    parts=list(map(Stated.of, side.parts)),
                    is_chosen=side.value == dispute.chosen,
                    file_id=min(side.file_ids - earlier or side.file_ids),
                )
            )
            earlier |= side.file_ids
        return Disagreement(id=dispute.id, subject=dispute.subject, sides=sides)


def exact(value: Decimal) -> str:
    """To the cent, unless that would hide most of a small number."""
    return f"{value:.4g}" if 0 < abs(value) < 1 else f"{value:,.2f}".removesuffix(".00")
