"""Users' questions, and each filing's latest answer to them."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from pydantic import ValidationError

from tieout.domain.analyses import BUILT_IN, Answer, Question
from tieout.domain.panel import Cell
from tieout.domain.table import answer_value
from tieout.research.questions import Asked, asked_key
from tieout.store import Store
from tieout.warehouse.rows.claims import Claims
from tieout.warehouse.tables import Rows, exact


class OffGrid(NamedTuple):
    """A cell that stands for no partition, as those with answers do not."""

    run_id: str
    key: str


def answer_rows(store: Store, cells: Sequence[OffGrid], claims: Claims) -> Rows:
    """`cells` are oldest first. A gap or bare passages never replace a model's answer."""
    latest: dict[tuple[int, str, str], dict[str | None, tuple[Question, Cell]]] = {}
    for run_id, key in cells:
        with suppress(ValidationError):  # an earlier release's
            questions = _ordered(store, run_id)
            if questions is None:
                asked = store.results.get(asked_key(run_id, key), Asked)
                questions = asked.questions if asked else ()
            if not questions or not (cell := store.results.get(key, Cell)):
                continue
            accession = cell.filing.accession if cell.filing else None
            for question in questions:
                filings = latest.setdefault((cell.year, question.name, question.text), {})
                before = filings.get(accession)
                if not before or _worth(question, cell) >= _worth(*before):
                    filings[accession] = question, cell
    for filings in latest.values():
        if len(filings) > 1:
            filings.pop(None, None)  # the filing has been found in another run
        for question, cell in filings.values():
            yield from _rows(question, cell, claims)


@lru_cache(maxsize=1024)
def _ordered(store: Store, run_id: str) -> tuple[Question, ...] | None:
    """The questions of a run's order. None for a workflow's run, which has many orders."""
    return run.order.questions if (run := store.runs.get(run_id)) else None


def _worth(question: Question, cell: Cell) -> int:
    answer = cell.answers.get(question.name)
    return 0 if not answer else 1 if answer.analyst == BUILT_IN else 2


def _rows(question: Question, cell: Cell, claims: Claims) -> Rows:
    row = dict(cell.filing or {}) | {
        "year": cell.year,
        "period_end": cell.period_end,
        "name": question.name,
        "question": question.text,
        "unit": question.unit,
        "status": cell.status,
        "explanation": cell.reason,
    }
    if answer := cell.answers.get(question.name):
        value = answer.value
        row |= {
            "analyst": answer.analyst,
            "status": answer.status,
            "explanation": answer.explanation,
            "answer": _in_words(answer),
            "yes_no": value if isinstance(value, bool) else None,
            "number": exact(value) if isinstance(value, Decimal) else None,
        }
    return claims.one("answers", row, answer.evidence if answer else (), [cell])


def _in_words(answer: Answer) -> str | None:
    value = answer_value(answer)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return None if value is None else str(value)
