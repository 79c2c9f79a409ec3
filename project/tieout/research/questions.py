"""From a user's words to typed questions, each with a column name."""

import re
from collections.abc import Iterable
from typing import cast, get_args

from tieout.domain.analyses import AnswerType, Question
from tieout.domain.base import Frozen, content_hash
from tieout.domain.errors import BadInput
from tieout.search.terms import STOP_WORDS

LONGEST_QUESTION, MOST_QUESTIONS, MOST_CHOICES = 4000, 200, 100
WORDS_IN_A_NAME = 5
TYPE_SPELLINGS = {"yesno": "yes_no", "bool": "yes_no", "boolean": "yes_no", "numeric": "number"}

_YES_NO = re.compile(r"(?i)(?:is|are|was|were|do|does|did|has|have|had|will|can)\b(?!.*\bor\b)")
_NUMBER = re.compile(r"(?i)(?:how (?:many|much)|what (?:percent|percentage|share of))\b")


class Asked(Frozen):
    """What a workflow asked of a cell, whose answers have only the questions' names."""

    questions: tuple[Question, ...]


def asked_key(run_id: str, cell_id: str) -> str:
    return content_hash("asked", run_id, cell_id)


def make_question(
    text: str,
    type: str | None = None,
    choices: str | Iterable[str] = (),
    name: str | None = None,
    unit: str | None = None,
) -> Question:
    """With no type, it is told from the wording: "Does…" is yes/no, and "How many…" a number."""
    text = " ".join(text.split())
    if not 0 < len(text) <= LONGEST_QUESTION:
        raise BadInput(f"A question must have 1 to {LONGEST_QUESTION:,} characters.")
    if isinstance(choices, str):
        choices = re.split("[|;]" if re.search("[|;]", choices) else ",", choices)
    options = tuple(dict.fromkeys(filter(None, map(str.strip, choices))))
    kind = _kind(type) if type else _likely_kind(text, options, unit)
    if (kind == "choice") != (2 <= len(options) <= MOST_CHOICES) or (options and kind != "choice"):
        raise BadInput(
            f"{text!r}: the type choice, and no other, takes 2 to {MOST_CHOICES} choices."
        )
    words = re.findall(r"[^\W_]+", (name or text).lower())
    if not name:
        words = [word for word in words if word not in STOP_WORDS and word != "s"][:WORDS_IN_A_NAME]
    column = "_".join(words) or "answer"
    return Question(name=column, text=text, type=kind, choices=options, unit=unit)


def make_questions(given: str | Question | Iterable[str | Question]) -> tuple[Question, ...]:
    """Checked, and with names that differ."""
    listed = [given] if isinstance(given, str | Question) else list(dict.fromkeys(given))
    if len(listed) > MOST_QUESTIONS:
        raise BadInput(f"That is {len(listed)} questions, and a run takes {MOST_QUESTIONS}.")
    return with_distinct_names(
        make_question(one) if isinstance(one, str) else make_question(**dict(one)) for one in listed
    )


def with_distinct_names(questions: Iterable[Question]) -> tuple[Question, ...]:
    by_name: dict[str, Question] = {}
    for question in questions:
        name, number = question.name, 1
        while name in by_name:
            number += 1
            name = f"{question.name}_{number}"
        by_name[name] = question.model_copy(update={"name": name})
    return tuple(by_name.values())


def _kind(spelled: str) -> AnswerType:
    letters = re.sub(r"[^a-z]", "", spelled.lower())
    kind = TYPE_SPELLINGS.get(letters, letters)
    if kind not in get_args(AnswerType):
        raise BadInput(
            f"{spelled} is not a type of answer. Choose from {', '.join(get_args(AnswerType))}."
        )
    return cast(AnswerType, kind)


def _likely_kind(text: str, choices: tuple[str, ...], unit: str | None) -> AnswerType:
    if choices:
        return "choice"
    if unit or _NUMBER.match(text):
        return "number"
    return "yes_no" if _YES_NO.match(text) else "text"
