"""The class at a glance: how it did, what to teach again, and whom to look at."""

from __future__ import annotations

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .templating import template


@dataclass(eq=False)
class Standing:
    """One student, as the page shows them."""

    label: str
    report: str | None  # a path from the page
    status: str
    score: float | None
    scores: list[float | None]  # by exercise
    statuses: dict[str, str]  # of each exercise that was graded
    mistakes: list[tuple[str, str]]  # exercise, mistake
    attention: list[str]


@dataclass
class Lesson:
    explanation: str
    exercises: list[str]
    students: list[Standing]


def render_class_page(
    title: str,
    exercises: dict[str, float],
    students: Sequence[Standing],
    explain: Callable[[str], str | None],
    unmatched: Sequence[str] = (),
) -> str:
    """`exercises` gives the points of each, and `unmatched` the files that belong to nobody."""
    max_score = sum(exercises.values())
    scores = [student.score for student in students if student.score is not None]
    tenths = Counter(min(int(10 * score / (max_score or 1) + 1e-9), 10) for score in scores)
    return template("class.html").render(
        title=title,
        students=students,
        max_score=max_score,
        scores=scores,
        median=statistics.median(scores or [0]),
        spread=[tenths[tenth] for tenth in range(11)],
        tallies={
            name: Counter(each.statuses[name] for each in students if name in each.statuses)
            for name in exercises
        },
        lessons=_lessons(students, explain),
        attention=[student for student in students if student.attention],
        unmatched=unmatched,
    )


def _lessons(students: Sequence[Standing], explain: Callable[[str], str | None]) -> list[Lesson]:
    """Commonest first. A student counts once, in however many exercises they made the mistake."""
    made: dict[str, list[tuple[str, Standing]]] = defaultdict(list)
    for student in students:
        for exercise, mistake in student.mistakes:
            made[mistake].append((exercise, student))
    lessons = [
        Lesson(
            explain(mistake) or mistake.replace("-", " ").capitalize(),
            sorted({exercise for exercise, _ in cases}),
            list(dict.fromkeys(student for _, student in cases)),
        )
        for mistake, cases in sorted(made.items())
    ]
    return sorted(lessons, key=lambda lesson: -len(lesson.students))
