"""Reads an assignment's questions.toml, and writes the copy of it that students may see."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ..course import Assignment, Course, Exercise, assignments_of
from ..course.settings import FORMAT, read_settings, refuse_unknown, require
from ..errors import CourseError
from .names import simplified

FILE = "questions.toml"
TOLERANCES = ("tolerance", "relative_tolerance")
WRITTEN_FIELDS = ("points", "prompt", "rubric")
NUMERIC_FIELDS = ("points", "prompt", "answer", "unit", *TOLERANCES)
KIT_FIELDS = ("points", "prompt", "numeric", "unit")
# A name is also a column of gradebook.csv, which has these already.
RESERVED_NAMES = ("student_id", "name", "status", "score", "max_score")

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*([_-][A-Za-z0-9]+)*")
MAX_NAME_LENGTH = 50
LARGEST_NUMBER = 10**300  # a TOML integer may be too large for a float


@dataclass(frozen=True)
class Question:
    """One written or numeric question of an assignment."""

    name: str
    assignment: str
    points: float  # 0 for practice, which is never marked
    prompt: str  # Markdown
    rubric: tuple[tuple[str, float], ...] = ()  # each item's text and points
    is_numeric: bool = False
    unit: str = ""
    accepted: tuple[Fraction, Fraction] | None = None  # both ends included; a kit has none


def questions_of(exercises: Sequence[Exercise]) -> list[Question]:
    """Return the questions whose answers are handed in with these exercises.

    An assignment whose questions are all for practice is checked, packed and marked as if it had
    none. Beside a question with points they count, since each one's heading ends an answer.
    """
    questions = printed_questions(exercises)
    marked = {question.assignment for question in questions if question.points}
    return [question for question in questions if question.assignment in marked]


def printed_questions(exercises: Sequence[Exercise]) -> list[Question]:
    """Return the questions of each assignment whose exercises are all among these."""
    whole = {each.name for each in assignments_of(exercises) if {*each.exercises} <= {*exercises}}
    questions = course_questions(exercises[0].course).values() if whole else ()
    return [question for question in questions if question.assignment in whole]


def prompts_of(questions: Iterable[Question]) -> dict[str, str]:
    """Return each question's prompt, by its name."""
    return {question.name: question.prompt for question in questions}


@lru_cache(maxsize=4)
def course_questions(course: Course) -> dict[str, Question]:
    """Return every question by its name, which no other question or exercise has."""
    taken = {simplified(name): "a column of the gradebook" for name in RESERVED_NAMES}
    taken |= {simplified(name): f"the exercise {name}" for name in course.exercises}
    questions = {}
    for assignment in course.assignments:
        for question in _read_file(assignment):
            key = simplified(question.name)
            if key in taken:
                where = f"{assignment.folder / FILE}: {question.name}"
                raise CourseError(f"{where}: choose another name, since this is {taken[key]}")
            taken[key] = f"the question {question.name} of {assignment.name}"
            questions[question.name] = question
    return questions


def public_file(questions: Iterable[Question]) -> str:
    """Return a questions.toml for a kit. It is built from the public fields, and not copied."""
    lines = [f"format = {FORMAT}"]
    for question in questions:
        lines += ["", f"[{question.name}]", f"points = {question.points!r}"]
        lines.append(f"prompt = {_toml_string(question.prompt)}")
        if question.is_numeric:
            lines += ["numeric = true", f"unit = {_toml_string(question.unit)}"]
    return "\n".join(lines) + "\n"


def _toml_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", r"\u007f")


def _read_file(assignment: Assignment) -> list[Question]:
    path = assignment.folder / FILE
    if not path.exists():
        return []
    tables = read_settings(path)
    if tables and not assignment.exercises:
        raise CourseError(f"{path}: an assignment with questions needs at least one exercise")
    return [
        _read_question(name, require(tables, name, dict, path), assignment, f"{path}: {name}")
        for name in tables
    ]


def _read_question(
    name: str, table: Mapping[str, Any], assignment: Assignment, where: str
) -> Question:
    if not _NAME.fullmatch(name) or len(name) > MAX_NAME_LENGTH:
        raise CourseError(
            f"{where}: a name starts with a letter, and has up to {MAX_NAME_LENGTH} letters and "
            "digits, with a single _ or - between words"
        )
    is_kit = assignment.course.is_kit
    refuse_unknown(table, KIT_FIELDS if is_kit else {*WRITTEN_FIELDS, *NUMERIC_FIELDS}, where)
    points = _not_negative(table, "points", where)
    if round(points, 2) != points:
        raise CourseError(f"{where}: points: marks are kept in hundredths, so round this")
    prompt = require(table, "prompt", str, where).strip()
    if not prompt:
        raise CourseError(f"{where}: prompt: it is empty")
    if control := re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", prompt):
        raise CourseError(
            f"{where}: prompt: a backslash made the control character {control[0]!r}. "
            "Put a prompt with LaTeX in single quotes: '''...'''"
        )
    common = name, assignment.name, points, prompt
    if table.keys() <= {*WRITTEN_FIELDS}:
        return Question(*common, rubric=_read_rubric(table, points, where))
    if "rubric" in table:
        raise CourseError(f"{where}: give a rubric, or a numeric answer, but not both")
    unit = require({"unit": "", **table}, "unit", str, where).strip()
    accepted = None if is_kit else _read_accepted(table, where)
    return Question(*common, is_numeric=True, unit=unit, accepted=accepted)


def _read_rubric(
    table: Mapping[str, Any], maximum: float, where: str
) -> tuple[tuple[str, float], ...]:
    items: dict[str, float] = {}
    for number, item in enumerate(require({"rubric": [], **table}, "rubric", list, where), 1):
        place = f"{where}: rubric, item {number}"
        if not isinstance(item, dict):
            raise CourseError(f'{place}: expected {{ text = "...", points = 1 }}')
        refuse_unknown(item, ("text", "points"), place)
        text = " ".join(require(item, "text", str, place).split())
        if not text or text in items:
            raise CourseError(f"{place}: text: each item needs a text of its own")
        items[text] = _finite(item, "points", place)
        if abs(items[text]) > maximum:
            raise CourseError(f"{place}: points: the whole question has only {maximum:g}")
    return tuple(items.items())


def _read_accepted(table: Mapping[str, Any], where: str) -> tuple[Fraction, Fraction]:
    """Return the range of right answers, exactly, so that 0.1 + 0.2 ends it at 0.3."""
    answer = Fraction(str(_finite(table, "answer", where)))
    given = [field for field in TOLERANCES if field in table]
    if len(given) > 1:
        raise CourseError(f"{where}: give tolerance or relative_tolerance, but not both")
    if not given and answer.denominator != 1:
        raise CourseError(
            f"{where}: tolerance: it is missing. Students round, so say how far off an answer "
            "may be, or give `tolerance = 0`"
        )
    margin = Fraction(str(_not_negative(table, given[0], where))) if given else Fraction(0)
    if "relative_tolerance" in table:
        if margin >= 1:
            raise CourseError(f"{where}: relative_tolerance: this is a share: 0.01 for 1%")
        margin *= abs(answer)
    return answer - margin, answer + margin


def _finite(table: Mapping[str, Any], field: str, where: str) -> float:
    value = require(table, field, float, where)
    if not abs(value) <= LARGEST_NUMBER:  # NaN too
        raise CourseError(f"{where}: {field}: expected a finite number")
    return float(value)


def _not_negative(table: Mapping[str, Any], field: str, where: str) -> float:
    value = _finite(table, field, where)
    if value < 0:
        raise CourseError(f"{where}: {field}: expected 0 or more, but found {value:g}")
    return value
