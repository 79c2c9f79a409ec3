"""Which period a filing reports on, which earlier ones it prints, and in what currency.

Cover tags are often left over from the year before, so the statements have the last word.
"""

from collections import Counter
from datetime import date, timedelta
from typing import NamedTuple

from tieout.domain import elements
from tieout.domain.metrics import Statement
from tieout.filings.fiscal_years import WEEK_YEAR_SLACK
from tieout.filings.xbrl.tagged import Number, Period, Tagged


class Claim(NamedTuple):
    """What a filing says of its own period."""

    form: str = ""
    start: date | None = None
    end: date | None = None
    fiscal_year: int | None = None
    fiscal_period: str | None = None

    @property
    def quarterly(self) -> bool:
        return self.form.startswith("10-Q")


_MOST_COLUMNS = 6
# Lines that every statement of the kind has, for each period that it prints.
_MARKERS: dict[Statement, tuple[str, ...]] = {
    "income": (*elements.NET_INCOME, "ProfitLoss", *elements.COMMON_INCOME),
    "balance": ("LiabilitiesAndStockholdersEquity", "EquityAndLiabilities", "Assets"),
    "cash_flow": (*elements.cash_flow("Operating"), *elements.continuing("Operating")),
}


def _markers(tagged: Tagged, statement: Statement) -> list[Number]:
    if printed := (tagged.printed or {}).get(statement):
        numbers = [number for number in printed if not number.members]
        # Opening balances and stray contexts are not columns of their own.
        counts = Counter(number.period for number in numbers)
        usual = max(counts.values(), default=0)
        numbers = [number for number in numbers if 3 * counts[number.period] > usual]
    else:
        numbers = []
        for name in _MARKERS[statement]:
            numbers += [number for number in tagged.find(name) if not number.members]
            if numbers and statement == "balance":
                break
    return [n for n in numbers if (n.period.start is None) == (statement == "balance")]


def currency(tagged: Tagged) -> str | None:
    """The reporting currency. A convenience translation covers fewer periods, and is in dollars."""
    seen = {(n.unit, n.period) for statement in _MARKERS for n in _markers(tagged, statement)}
    counts = Counter(unit for unit, _ in seen if len(unit) == 3 and unit.isupper())
    return max(sorted(counts), key=lambda unit: (counts[unit], unit != "USD"), default=None)


def own_period(tagged: Tagged, claim: Claim) -> Period | None:
    """The fiscal year, or the year to date."""
    flows = {n.period for n in _markers(tagged, "income") + _markers(tagged, "cash_flow")}
    # Some quarterly reports also print the last twelve months, and start-ups all since inception.
    flows = {period for period in flows if period.months <= (10 if claim.quarterly else 13)}
    days = {number.period.end for number in _markers(tagged, "balance")}
    ends = {period.end for period in flows}
    end = max(ends & days or ends or days, default=claim.end)
    if end is None:
        return None
    starts = sorted(period.start for period in flows if period.start and period.end == end)
    # A transition report may print the last twelve months beside its own shorter period.
    claimed = Period(claim.start, end)
    if claim.start in starts and ("KT" in claim.form or claimed.matches(Period(starts[0], end))):
        return claimed
    if starts:
        return Period(starts[0], end)
    return Period(claim.start if claim.start and claim.start < end else None, end)


def columns(tagged: Tagged, statement: Statement, own: Period, claim: Claim) -> list[Period]:
    """The filing's own period, then the others that the statement prints, latest first."""
    found = [Period(None, own.end) if statement == "balance" else own]
    lengths = {found[0].months}
    if statement != "balance":
        lengths |= {3, 4} if claim.quarterly else {12}
    printed = {number.period for number in _markers(tagged, statement)}
    for period in sorted(printed, key=lambda p: (p.end, p.start or p.end), reverse=True):
        # The changes in equity of a quarterly report also give the quarters in between.
        aligned = not claim.quarterly or not period.start or (own.end - period.end).days % 364 < 15
        is_new = not any(period.matches(other) for other in found)
        if period.end <= own.end and period.months in lengths and aligned and is_new:
            found.append(period)
        if len(found) == _MOST_COLUMNS:
            break
    return found


def fiscal_year(own: Period, claim: Claim) -> int:
    """The filer's name for the year, unless no filer could call this year that."""
    year_end = own.end
    if claim.quarterly:
        quarter = int((fiscal_period(own, claim) or "Q1")[1])
        year_end += timedelta(weeks=13 * (4 - quarter))
    # A year that ends early in the calendar may be named for either.
    usual = (year_end - WEEK_YEAR_SLACK).year
    possible = {usual, (year_end - timedelta(days=125)).year}
    return claim.fiscal_year if claim.fiscal_year in possible and claim.fiscal_year else usual


def fiscal_period(own: Period, claim: Claim) -> str | None:
    if claim.quarterly and claim.fiscal_period not in ("Q1", "Q2", "Q3"):
        return f"Q{min(max(round(own.months / 3), 1), 3)}"
    return "FY" if claim.form.startswith(("10-K", "20-F", "40-F")) else claim.fiscal_period
