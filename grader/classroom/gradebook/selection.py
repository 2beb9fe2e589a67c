"""What a gradebook is about: its course, its exercises and its secret seed."""

from __future__ import annotations

import logging
import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from ...course import Assignment, Course, Exercise, assignments_of
from ...course.discovery import builtin_root, find_overlay, find_root, open_course
from ...course.fingerprint import Fingerprint, fingerprint
from ...course.settings import refuse_unknown
from ...errors import InputError
from ...questions import Question, prompts_of, questions_of
from ...questions.marking import question_fingerprint
from .book import Gradebook
from .lateness import LatePolicy, Policies, read_policy


@dataclass
class Selection:
    """The exercises of a course that a gradebook holds marks for."""

    course: Course
    exercises: list[Exercise]
    choice: tuple[Sequence[str], Sequence[str]]  # --assignment and --only
    is_remembered: bool = False  # the choice is that of the last run

    @property
    def assignments(self) -> list[Assignment]:
        """The assignments that the exercises belong to."""
        return assignments_of(self.exercises)

    @cached_property
    def questions(self) -> list[Question]:
        """The questions that count towards the mark, so not those for practice."""
        return [question for question in questions_of(self.exercises) if question.points]

    @cached_property
    def reads_documents(self) -> bool:
        """Whether written answers are part of a submission. --only must not change what it is."""
        exercises = [exercise for each in self.assignments for exercise in each.exercises]
        return any(question.points for question in questions_of(exercises))

    @property
    def title(self) -> str:
        """The assignments' titles, or the course's if all of it is graded."""
        is_whole_course = 1 < len(self.assignments) == len(self.course.assignments)
        if is_whole_course and not self.choice[0]:
            return self.course.title
        return " and ".join(assignment.title for assignment in self.assignments)

    @cached_property
    def policies(self) -> Policies:
        """The late policy of each assignment that has one."""
        return [
            (policy, _marked_parts(assignment))
            for assignment in self.assignments
            if (policy := read_policy(assignment))
        ]

    @cached_property
    def fingerprints(self) -> dict[str, Fingerprint]:
        """The fingerprint of each exercise and numeric question."""
        return {name: fingerprint_of(self.course, name) for name in self.points}

    @property
    def points(self) -> dict[str, float]:
        """The points of all that is marked automatically: exercises and numeric questions."""
        numeric = {each.name: each.points for each in self.questions if each.is_numeric}
        return {exercise.name: exercise.points for exercise in self.exercises} | numeric


def fingerprint_of(course: Course, name: str) -> Fingerprint:
    """Return the fingerprint of an exercise or of a numeric question."""
    if name in course.exercises:
        return fingerprint(course.exercises[name])
    return question_fingerprint(course, name)


def _marked_parts(assignment: Assignment) -> list[str]:
    names = [exercise.name for exercise in assignment.exercises]
    return names + [question.name for question in questions_of(assignment.exercises)]


def course_of(book: Gradebook) -> Course:
    """Return the course in the working folder, or else the one that the class was graded with.

    The built-in course never stands in for the instructor's, whose checks and dates differ.
    """
    root, last = find_root(), book.get("course")
    if last and root == builtin_root():
        root = Path(last)
        if not (root / "course.toml").is_file():
            raise InputError(f"The course is no longer in {root}. Run this from its new folder.")
    return open_course(root, find_overlay() or _graded_overlay(book))


def _graded_overlay(book: Gradebook) -> Path | None:
    """Return the grade.toml that was in force when the class was last graded."""
    path = book.get("overlay")
    if path and not Path(path).is_file():
        raise InputError(
            f"These marks were given under {path}, which is gone. Run `grade class` from its new "
            "folder. To do without it, leave a file there that holds only `format = 1`."
        )
    return Path(path) if path else None


def select(book: Gradebook, assignments: Sequence[str] = (), only: Sequence[str] = ()) -> Selection:
    """Return the exercises that --assignment and --only choose, or else those of the last run."""
    if assignments or only:
        return _choose(course_of(book), assignments, only)
    return _remembered(book, course_of(book))


def _remembered(book: Gradebook, course: Course) -> Selection:
    assignments, only = book.get("choice", ((), ()))
    if isinstance(assignments, str):  # the first release took one
        assignments = [assignments]
    return replace(_choose(course, assignments or (), only), is_remembered=True)


def _choose(course: Course, assignments: Sequence[str], only: Sequence[str]) -> Selection:
    if len(assignments) < 2:
        exercises = course.select(next(iter(assignments), None), only)
    else:
        chosen = {each.name: each for name in assignments for each in course.select(name)}
        refuse_unknown(only, chosen, "--only")
        exercises = [each for each in chosen.values() if not only or each.name in only]
    return Selection(course, exercises, (assignments, only))


def adopt(book: Gradebook, selection: Selection, seed: int | None) -> list[str]:
    """Make the selection the gradebook's, unless that would mix up two sets of marks.

    Return the exercises that counted before and now do not. Their results are kept.
    """
    exercises = selection.points
    before = book.get("exercises", exercises)
    if not before.keys() & exercises.keys():
        raise InputError(
            f"{book.folder} holds the marks of {book.get('title')}. Use another --out."
        )
    others = [each for each in selection.course.assignments if each not in selection.assignments]
    secret = book.get("secret", secrets.token_hex(16) if seed is None else seed)
    if seed not in (None, secret):
        raise InputError(f"{book.folder} was graded with another seed. Use another --out.")
    root = selection.course.root
    book.set(
        course=None if root == builtin_root().resolve() else str(root),
        overlay=str(selection.course.overlay.path or ""),
        choice=selection.choice,
        title=selection.title,
        other_titles=[assignment.title for assignment in others],
        exercises=exercises,
        questions={
            each.name: {"points": each.points, "prompt": each.prompt, "rubric": each.rubric}
            for each in selection.questions
            if not each.is_numeric
        },
        prompts=prompts_of(questions_of(selection.exercises)),
        secret=secret,
        policies=_as_stored(selection.policies),
        finished=False,
    )
    return [name for name in before if name not in exercises]


def stored_policies(book: Gradebook) -> Policies:
    """Return the deadlines and late policies as `grade class` or `grade export` last read them."""
    stored = book.get("policies")
    if stored is None:  # the first release stored none
        return _graded_selection(book).policies
    return [
        (LatePolicy(**{**fields, "due": datetime.fromisoformat(fields["due"])}), exercises)
        for fields, exercises in stored
    ]


def refresh_policies(book: Gradebook) -> None:
    """Read the deadlines again, from the course that the class was graded with."""
    book.set(policies=_as_stored(_graded_selection(book).policies))


def _graded_selection(book: Gradebook) -> Selection:
    root = Path(book.get("course") or builtin_root())
    is_there = (root / "course.toml").is_file()
    course = open_course(root, _graded_overlay(book)) if is_there else course_of(book)
    in_force = (None, builtin_root().resolve(), course.root, course.overlay.path)
    for nearest in (find_overlay(), find_root().resolve()):
        if nearest not in in_force:
            message = "%s is not in force for these marks. To use it, run `grade class` again here."
            logging.getLogger(__name__).warning(message, nearest)
    return _remembered(book, course)


def _as_stored(policies: Policies) -> list[tuple[dict[str, object], list[str]]]:
    return [({**asdict(each), "due": each.due.isoformat()}, names) for each, names in policies]
