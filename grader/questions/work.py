"""Opens a submission that may answer questions, and says which of them it leaves open."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ..course import Course
from ..submission import Submission
from ..submission.files import kind_of
from .answers import Answers, find_answers
from .documents import read_notebook
from .marking import is_plain_number
from .model import Question, prompts_of

NO_CODE = "No code was handed in, so the exercises get no points."


def open_work(
    files: Mapping[str, bytes], course: Course, questions: Sequence[Question]
) -> tuple[Submission, Answers]:
    """Return the code and the answers among a submission's files.

    Work with answers and no code can be graded: its exercises are not started.
    """
    answers = find_answers(files, prompts_of(questions))
    if not answers.has_any:
        submission = Submission(files, course.modules)
    else:
        code = {name: content for name, content in files.items() if not _is_prose(name, content)}
        submission = Submission(code, course.modules, needs_code=False)
        if not submission.has_code:
            submission.note(NO_CODE, flag=True)
    for note in answers.notes:
        submission.note(note, flag=True)
    return submission, answers


def unanswered(questions: Sequence[Question], answers: Answers) -> list[Question]:
    """Return the questions that have no answer."""
    return [each for each in questions if not answers.by_question[each.name].is_given]


def progress_notes(questions: Sequence[Question], answers: Answers) -> list[str]:
    """Return what a student should know before handing in. It marks nothing."""
    if not questions:
        return []
    left = unanswered(questions, answers)
    summary = f"Questions: {len(questions) - len(left)} of {len(questions)} answered."
    if left:
        names = (each.name if each.points else f"{each.name} (practice)" for each in left)
        summary += f" Not answered: {', '.join(names)}."
    if any(each.points for each in questions):
        summary += " Their points are not part of this score."
    notes = [summary]
    for question in questions:
        answer = answers.by_question[question.name]
        is_marked = question.is_numeric and question.points
        if is_marked and answer.is_given and not is_plain_number(question, answer):
            notes.append(
                f"The answer to {question.name} is not one plain number, so a person may have to "
                "mark it. Write the number alone, in one place, such as 1234.5 or 1/3."
            )
    if left and answers.unplaced:
        files = ", ".join(each.name for each in answers.unplaced)
        notes.append(f"A marker will also see these files, which name no question: {files}.")
    return notes


def progress_json(questions: Sequence[Question], answers: Answers) -> list[dict[str, Any]]:
    """Return which questions are answered, and where, for `--json`."""
    return [
        {
            "name": each.name,
            "kind": "numeric" if each.is_numeric else "written",
            "max_score": each.points,
            "answered": answers.by_question[each.name].is_given,
            "found_in": answers.by_question[each.name].places,
        }
        for each in questions
    ]


def _is_prose(name: str, content: bytes) -> bool:
    """Return whether it is a whole notebook without any code."""
    cells = read_notebook(name, content) if kind_of(name) == "ipynb" else None
    return cells is not None and not any(c.kind == "code" and c.text.strip() for c in cells)
