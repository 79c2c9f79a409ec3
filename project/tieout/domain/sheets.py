"""What a user can say about a spreadsheet, and what is read from one."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field, field_validator

from tieout.domain.base import Amount, Frozen, record
from tieout.domain.facts import Fact, Scenario, SheetCell
from tieout.domain.metrics import SHEET_METRICS

IGNORE = "ignore"  # maps a label to no metric


class Hints(Frozen):
    """Settles what a file leaves open. A currency, scale or scenario that it names stands."""

    sheets: tuple[str, ...] = ()  # read only these
    labels: dict[str, str] = {}  # label -> a key of SHEET_METRICS, or "ignore"
    currency: Annotated[str, Field(pattern="^[A-Z]{3}$")] | None = None
    scale: Annotated[int, Field(gt=0)] | None = None  # 1000 for a sheet kept in thousands
    date_order: Literal["dmy", "mdy"] | None = None
    decimal_mark: Literal[".", ","] | None = None
    fiscal_year_end: Annotated[int, Field(ge=1, le=12)] | None = None  # the month
    period_months: Literal[1, 3, 6, 12] | None = None  # for columns headed by a bare date
    entity: str | None = None  # read only this one
    scenario: Scenario | None = None

    @field_validator("labels")
    @classmethod
    def _known_metrics(cls, labels: dict[str, str]) -> dict[str, str]:
        for label, metric in labels.items():
            if metric != IGNORE and metric not in SHEET_METRICS:
                known = ", ".join((*SHEET_METRICS, IGNORE))
                raise ValueError(f"{label!r} maps to {metric!r}, which is no metric. Use: {known}")
        return labels


@record
class StatedRatio:
    """A percentage that the sheet states, to compare with the one that its amounts give."""

    kpi: str  # Gross_Margin, EBITDA_Margin, YoY_Growth, Net_Retention or Gross_Retention
    value: Amount  # a fraction, with the digits as written: 18.6% is 0.186
    period_start: date | None
    period_end: date
    cell: SheetCell
    scenario: Scenario = "actual"
    entity: str = ""


@record
class LeftOut:
    """Something that looked like a figure and was not read."""

    where: str  # "P&L!C4", a sheet's name, or empty for the whole file
    reason: str
    hint: str | None = None  # the field of Hints that would settle it
    revenue_to: date | None = None  # the end of the period, if it is a disputed actual revenue

    def __str__(self) -> str:
        place = f"{self.where}: " if self.where else ""
        return f"{place}{self.reason}" + (f" (hint: {self.hint})" if self.hint else "")


class SheetReading(Frozen):
    """There is at most one Fact for a metric, period, scenario, currency and entity."""

    facts: tuple[Fact, ...] = ()
    ratios: tuple[StatedRatio, ...] = ()
    understood: tuple[str, ...] = ()  # a sentence for each table, and for each assumption
    left_out: tuple[LeftOut, ...] = ()
    unmapped: tuple[str, ...] = ()  # labels that are no metric of their own
