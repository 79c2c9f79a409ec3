"""The numbers that can be followed across companies and years."""

from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from tieout.domain.base import record
from tieout.domain.facts import FigureUnit
from tieout.domain.formatting import NOT_AVAILABLE, format_value
from tieout.domain.metrics import METRICS
from tieout.domain.panel import Cell, Status
from tieout.measures.ratios import RATIOS
from tieout.reports.key_figures import KEY_FIGURES
from tieout.research.built_in import analyses_of
from tieout.research.catalog import FILING_RECIPES

LOWER_IS_BETTER = (
    "efficiency_ratio",
    "loss_ratio",
    "loans_to_deposits",
    "net_debt",
    "net_debt_to_ebitda",
    "share_count_change",
)
OF_ONE_DAY = ("total_assets", "net_debt", "loans_to_deposits", "equity_to_assets")


@record
class Measure:
    name: str
    label: str
    unit: FigureUnit
    better: Literal["higher", "lower"] = "higher"


@dataclass(slots=True)  # unchecked, as a grid makes thousands
class Spot:
    """One measure of one cell. `note` is the reason for a gap."""

    status: Status
    text: str
    value: float | None = None
    note: str | None = None
    currency: str | None = None  # of an amount
    months: int | None = None  # that it covers, if not a year


class Found(NamedTuple):
    field: str  # as `why` takes it; empty where the cell has nothing to explain
    value: float | str  # or the reason why there is none


def _measure(name: str) -> Measure:
    better: Literal["higher", "lower"] = "lower" if name in LOWER_IS_BETTER else "higher"
    if name in RATIOS:
        return Measure(name, RATIOS[name].label, RATIOS[name].unit, better)
    if name in METRICS:
        return Measure(name, METRICS[name].label, "money", better)
    return Measure(name, f"{name.capitalize()} score", "number")


MEASURES = {name: _measure(name) for name in (*KEY_FIGURES, *FILING_RECIPES)}


def find(cell: Cell, name: str) -> Found:
    if name in cell.metrics:
        return Found(f"metrics.{name}", float(cell.metrics[name]))
    if name in cell.absent:
        return Found(f"absent.{name}", cell.absent[name])
    field, figure = f"ratios.{name}", cell.ratios.get(name)
    if name in FILING_RECIPES and (analysis := analyses_of(cell).get(name)):
        field, figure = name, analysis.score
    if figure is None:
        lack = "This run did not make it." if name in FILING_RECIPES else "It is not in the filing."
        return Found("", cell.reason or lack)
    return Found(field, (figure.reason or "") if figure.value is None else figure.value)


def months_between(start: date, end: date) -> int:
    return round((end - start).days * 12 / 365)


def part_year(cell: Cell) -> int | None:
    """The months of a 10-Q or a transition report."""
    start, end = cell.period_start, cell.period_end
    months = months_between(start, end) if start and end else 12
    return None if months == 12 else months


def spot(
    name: str, value: float | str, status: Status, currency: str | None, months: int | None
) -> Spot:
    """A failed cell may have kept its numbers, and still says that it failed."""
    if isinstance(value, str):
        return Spot(status, NOT_AVAILABLE, note=value)
    unit = MEASURES[name].unit
    text = format_value(value, unit, currency)
    return Spot(
        status,
        text,
        value,
        currency=currency if unit == "money" else None,
        months=None if name in OF_ONE_DAY else months,
    )
