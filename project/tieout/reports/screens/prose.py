"""Prose in which each number leads to its own source."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from tieout.domain.analyses import Finding
from tieout.domain.base import record
from tieout.domain.facts import fact_address
from tieout.domain.formatting import format_amount, format_figure
from tieout.domain.metrics import METRICS
from tieout.domain.panel import Cell

# A number as `format_figure` prints it, but not a year, a CIK or a form's name.
NUMBER = re.compile(
    r"((?<![\w.-])(?<!CIK )(?!CIK|(?:19|20)\d\d\b)[-+]?(?:\$|[A-Z]{3} )?\d(?:[\d,]*\d)?(?:\.\d+)?"
    r"(?:[%×]|[KMBT]\b| pts| days?\b)?(?![\w-]))"
)
SCALES = {"K": "thousand", "M": "million", "B": "billion", "T": "trillion"}


@record
class Cited:
    """A figure or a quote, and the field that leads to its source. Plain words have no field."""

    field: str
    label: str
    text: str
    year: int | None = None  # of the cell that has the field, if that may be another


# Each with what it is, as two filings state the same number.
Candidates = list[tuple[Hashable, Cited]]


class Linker:
    """Finds a sentence's numbers, by their text, among all that it rests on or names."""

    def __init__(self, cells: Sequence[Cell], currency: str | None) -> None:
        self._cells, self._currency = cells, currency
        self._facts = {
            fact_address(cell.year, fact): (cell.year, n, fact)
            for cell in cells
            for n, fact in enumerate(cell.facts)
        }

    def figures(self, field: str, finding: Finding) -> tuple[Cited, ...]:
        return tuple(
            Cited(f"{field}.figures.{n}", one.label, format_figure(one, self._currency))
            for n, one in enumerate(finding.figures)
        )

    def quotes(self, field: str, finding: Finding) -> tuple[Cited, ...]:
        return tuple(
            Cited(f"{field}.evidence.{n}", one.source.item or "", one.quote)
            for n, one in enumerate(finding.evidence)
        )

    def linked(self, text: str, field: str, findings: Mapping[str, Finding]) -> tuple[Cited, ...]:
        """The text in parts. A number that is no one thing opens `field`, which is all of it."""
        figures = [one for pair in findings.items() for one in self.figures(*pair)]
        quotes = [one for pair in findings.items() for one in self.quotes(*pair)]
        inputs = {i for one in findings.values() for figure in one.figures for i in figure.inputs}
        nearest_first: list[Candidates] = [
            [(one.label, one) for one in figures],
            [*self._inputs(inputs), *self._ratios_named(text)],
        ]

        def link(said: str) -> Cited:
            for candidates in nearest_first:
                same = {what: one for what, one in candidates if _is_said(said, one.text)}
                if len(same) == 1:
                    (one,) = same.values()
                    return Cited(one.field, one.label, said, one.year)
                if same:
                    return Cited(field, "", said)
            if said.isdigit():  # a count, as of years
                return Cited("", "", said)
            quote = next((one for one in quotes if _is_quoted(said, one.text)), None)
            return Cited(quote.field if quote else field, "", said)

        parts = enumerate(NUMBER.split(text))
        return tuple(link(part) if n % 2 else Cited("", "", part) for n, part in parts if part)

    def _inputs(self, inputs: Iterable[str]) -> Iterator[tuple[Hashable, Cited]]:
        for year, n, fact in (self._facts[one] for one in sorted(inputs) if one in self._facts):
            text = format_amount(fact.value, fact.unit)
            cited = Cited(f"facts.{n}", METRICS[fact.metric].label, text, year)
            yield (fact.metric, fact.period_end), cited

    def _ratios_named(self, prose: str) -> Iterator[tuple[Hashable, Cited]]:
        for cell in self._cells:
            for name, one in cell.ratios.items():
                if one.label.lower() in prose.lower():
                    text = format_figure(one, cell.currency)
                    yield (name, cell.year), Cited(f"ratios.{name}", one.label, text, cell.year)


def _is_said(said: str, text: str) -> bool:
    """Prose says "fell 2.5%" for -2.5%."""
    return said in (text, text.lstrip("+-"))


def _is_quoted(said: str, quote: str) -> bool:
    """As $16.0B is in "about $16 billion"."""
    digits = re.search(r"[\d.]+", said.replace(",", ""))
    unit = {**SCALES, "%": "(?:%|percent)"}.get(said[-1])
    if not (digits and unit):
        return False
    written = re.findall(rf"(\d+(?:\.\d+)?)\s?{unit}", quote.replace(",", ""))
    return float(digits[0]) in map(float, written)
