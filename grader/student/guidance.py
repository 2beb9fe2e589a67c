"""Says what to do next."""

from __future__ import annotations

from collections.abc import Sequence

from ..course import Exercise
from ..questions import Question
from ..questions.places import answers_path
from ..results import Result
from ..submission import Submission


def next_step(
    result: Result,
    course_plan: Sequence[Exercise],
    submission: Submission,
    unanswered: Sequence[Question] = (),
) -> str:
    """Return the advice on what to do next.

    `course_plan` is every exercise of the workspace, whether it was checked or not.
    """
    course = course_plan[0].course
    unpassed = next((e for e in result.exercises if e.status not in ("passed", "error")), None)
    if unpassed is None:
        if result.has_error:
            return ""
        if question := next((each for each in unanswered if each.points), None):
            return f"Next: answer {question.name} in {answers_path(question.assignment)}."
        coming = _coming_after(course.exercises[result.exercises[-1].name], course_plan)
        if unwritten := next((e for e in coming if not _started(e, submission)), None):
            return _write(unwritten, submission)
        if len(result.exercises) < len(course_plan):
            return "Next: `grade check` checks all your exercises, and says what is left."
        return "All done. `grade submit exercises` writes your report and the archive to hand in."
    if unpassed.status == "not_started":
        return _write(course.exercises[unpassed.name], submission)
    if unpassed.status == "failed":
        return f"Next: mend {unpassed.name}. If you are stuck: `grade hint {unpassed.name}`"
    if unpassed.waits_for:
        return _write(course.exercises[unpassed.waits_for], submission)
    return f"Next: mend the code that {unpassed.name} needs."


def _coming_after(last: Exercise, course_plan: Sequence[Exercise]) -> Sequence[Exercise]:
    """Return the rest of its assignment and one more. To look further would parse every file."""
    later = course_plan[course_plan.index(last) + 1 :] if last in course_plan else course_plan
    return later[: sum(exercise.assignment is last.assignment for exercise in later) + 1]


def _started(exercise: Exercise, submission: Submission) -> bool:
    answer = submission.find(exercise.name)
    return bool(answer and answer.started)


def _write(exercise: Exercise, submission: Submission) -> str:
    answer = submission.find(exercise.name)
    place = f"{answer.file}, line {answer.line}" if answer else f"{exercise.module}.py"
    return (
        f"Next: write {exercise.name} in exercises/{place}.\n"
        f"Its lesson is lessons/{exercise.assignment.name}.md.\n"
        f"If you are stuck: `grade hint {exercise.name}`"
    )
