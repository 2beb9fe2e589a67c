"""Marks a numeric question, or leaves it to a person. No message gives the right answer away."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from ..course import Course
from ..course.fingerprint import Fingerprint, digest
from ..reports.text import one_line
from ..results import CheckResult, ExerciseResult, Status
from .answers import Answer, Answers
from .model import Question, course_questions, prompts_of
from .numbers import read_number

CHECK = "the number"
QUOTED_LENGTH = 80
BY_HAND = "so a person will mark it."


def mark_number(question: Question, answers: Answers) -> ExerciseResult:
    """Return the result of a numeric question.

    The status "unmarked" is no zero: the answer has no mark until a person gives one.
    """
    status, message = _judge(question, answers)
    score = question.points if status == "passed" else 0.0
    check = CheckResult(CHECK, status, score, question.points, message)
    result = ExerciseResult(question.name, status, [check])
    if status == "failed":  # those who gave the same wrong number can be marked together
        first = _texts(answers.by_question[question.name])[0]
        result.behaviour = digest(sorted(read_number(first, question.unit).plain))
    return result


def staff_flags(result: ExerciseResult, answers: Answers) -> list[str]:
    """Return what an instructor should know of a numeric question's result."""
    if result.status == "unmarked":
        return [f"{result.name} needs a mark by hand. {result.checks[0].message}"]
    answer = answers.by_question[result.name]
    if result.status == "not_started" and not answer.has_place:
        return [f"No file has a place for {result.name}, which got 0. One may be missing."]
    return []


def is_plain_number(question: Question, answer: Answer) -> bool:
    """Return whether the answer is one number. That tells nothing of whether it is right."""
    meanings = [read_number(text, question.unit).plain for text in _texts(answer)]
    return all(meanings) and len(frozenset().union(*meanings)) == 1


def question_fingerprint(course: Course, name: str) -> Fingerprint:
    """Return a digest of all that a numeric question's mark depends on.

    The other questions count too, since their headings and files delimit its answer.
    """
    questions = course_questions(course)
    question = questions[name]
    beside = prompts_of(e for e in questions.values() if e.assignment == question.assignment)
    return Fingerprint(checks=digest(question, beside), grader=_source_digest())


@cache
def _source_digest() -> str:
    return digest(*(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


def _judge(question: Question, answers: Answers) -> tuple[Status, str]:
    assert question.accepted, "a kit has no answers to mark by"
    low, high = question.accepted
    answer = answers.by_question[question.name]
    if not (texts := _texts(answer)):
        return _judge_blank(answer, answers)
    quoted = " and ".join(f'"{_shortened(text)}"' for text in texts)
    meanings = [read_number(text, question.unit) for text in texts]
    if not all(each.plain for each in meanings):
        return "unmarked", f"{quoted} cannot be read as one number, {BY_HAND}"
    if all(low <= value <= high for each in meanings for value in each.plain):
        return "passed", f"{quoted} is right."
    if any(low <= value <= high for each in meanings for value in each.plain | each.remote):
        return "unmarked", f"{quoted} can be read in more than one way, {BY_HAND}"
    return "failed", f"{quoted} is not right."


def _judge_blank(answer: Answer, answers: Answers) -> tuple[Status, str]:
    files = [each.name for each in (*answer.attachments, *answers.unplaced)] + answers.unreadable
    if not answer.has_place:
        files += answers.searched
    if files:
        return "unmarked", f"No number was found. It may be in {one_line(files[0])}, {BY_HAND}"
    return "not_started", "Not answered."


def _texts(answer: Answer) -> list[str]:
    """Return what was typed as the answer. Code counts only where there is no text."""
    for kind in ("text", "output", "code"):
        if texts := [each.text for each in answer.passages if each.kind == kind]:
            return texts
    return []


def _shortened(text: str) -> str:
    return one_line(text if len(text) <= QUOTED_LENGTH else f"{text[:QUOTED_LENGTH]}...")
