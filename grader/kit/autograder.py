"""Grades one submission on Gradescope: `python -m grader.kit.autograder /autograder`.

results.json is written anew after each exercise, so it is whole and true whenever this is stopped.
"""

from __future__ import annotations

import json
import os
import secrets
import sys
import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .. import system
from ..course import Course, Exercise, load_course
from ..course.settings import refuse_unknown, require
from ..disk import read_versioned, write_whole
from ..errors import CourseError, UngradableError
from ..reports.text import points, printable
from ..results import ExerciseResult
from ..sandbox.host import Sandbox, SandboxError

FORMAT = 1
NOT_A_MARK = "THIS IS NOT A MARK."
OUR_FAULT = "The grader failed, which is no fault of your work. Please tell your instructor."
STOPPED = (
    "The grader was stopped before it had finished. If your code is slow or never ends, mend that "
    "and submit again. If not, please tell your instructor."
)
WORDS = {"not_started": " (not started)", "blocked": " (blocked)", "error": " (NOT GRADED)"}


class Sheet:
    """What Gradescope is told."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.seed = secrets.randbits(128)  # only staff see `extra_data`
        self.exercises: Sequence[Exercise] = ()
        self.results: dict[str, ExerciseResult] = {}
        self.notes: Sequence[str] = ()
        self.for_staff: dict[str, Any] = {}

    def write(self, trouble: str = "") -> None:
        """With `trouble`, or if the grader failed on an exercise, the score is no mark."""
        if any(result.status == "error" for result in self.results.values()):
            trouble = trouble or OUR_FAULT
        score = round(sum(result.score for result in self.results.values()), 6)
        most = sum(exercise.points for exercise in self.exercises)
        first = f"{NOT_A_MARK} {trouble}" if trouble else f"Score: {points(score)} / {points(most)}"
        record = {
            "score": score,
            "output": printable("\n\n".join([first, *self.notes])),
            # The default would render a student's text as HTML.
            **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
            "stdout_visibility": "hidden",
            "tests": [_test(exercise, self.results) for exercise in self.exercises],
            "extra_data": {
                "format": FORMAT,
                "is_mark": not trouble,
                "seed": str(self.seed),
                **self.for_staff,
            },
        }
        write_whole(self._path, json.dumps(record, allow_nan=False).encode())


def main(root: Path) -> None:
    os.environ.update(system.ONE_THREAD)
    sheet = Sheet(root / "results" / "results.json")
    try:
        _grade(root, sheet)
        sheet.write()
    except UngradableError as error:
        sheet.write(f"Your submission could not be read: {error} Please submit again.")
    except (CourseError, SandboxError) as error:
        print(f"Error: {error}")  # for staff, like the traceback: it may name the course's files
        sheet.write(OUR_FAULT)
    except Exception:
        traceback.print_exc()
        sheet.write(OUR_FAULT)
    print(f"Seed: {sheet.seed}", *sheet.for_staff.get("flags", ()), sep="\n")


def _grade(root: Path, sheet: Sheet) -> None:
    from ..engine import grade_submission
    from ..submission import Submission, read_files

    source, handed_in = root / "source", root / "submission"
    course = load_course(source / "course")
    sheet.exercises, unconfined = read_choices(source / "autograder.json", course)
    sheet.write(STOPPED)
    submission = Submission(read_files([handed_in]), course.modules)

    def keep(result: ExerciseResult) -> None:
        sheet.results[result.name] = result
        sheet.write(STOPPED)

    with Sandbox([source, handed_in, root / "results"]) as sandbox:
        if sandbox.protection is None and not unconfined:
            raise SandboxError(
                "This machine cannot confine student code, which could then forge its mark. "
                "To accept that, release with --unconfined."
            )
        sheet.for_staff["protection"] = sandbox.protection
        result = grade_submission(sheet.exercises, submission, sandbox, sheet.seed, 1, keep)
    sheet.notes, sheet.for_staff["flags"] = result.notes, result.flags


def read_choices(path: Path, course: Course) -> tuple[list[Exercise], bool]:
    """The exercises to grade, and whether they may run unconfined."""
    try:
        settings = read_versioned(path, FORMAT)
    except (OSError, ValueError) as error:
        raise CourseError(f"{path} cannot be read ({error}). Release it again.") from error
    names = require(settings, "assignments", list, path)
    refuse_unknown(names, [each.name for each in course.assignments], f"{path}: assignments")
    exercises = [each for each in course.select() if each.assignment.name in names]
    if not exercises:
        raise CourseError(f"{path}: assignments: there is nothing to grade")
    return exercises, require(settings, "unconfined", bool, path)


def _test(exercise: Exercise, results: Mapping[str, ExerciseResult]) -> dict[str, Any]:
    """An exercise that was not graded has no score, which is not a score of zero."""
    result = results.get(exercise.name)
    if result is None:
        return {"name": exercise.name + WORDS["error"], "status": "failed"}
    test = {
        "name": exercise.name + WORDS.get(result.status, ""),
        "status": "passed" if result.status == "passed" else "failed",
        "output": printable(_feedback(result)),
    }
    scores = {"score": result.score, "max_score": result.max_score}
    return test if result.status == "error" else test | scores


def _feedback(result: ExerciseResult) -> str:
    rows = [
        f"{points(check.score)} / {points(check.max_score)}  {check.name}"
        for check in result.checks
        if result.status in ("passed", "failed")
    ]
    paragraphs = ["\n".join(rows)]
    for check in result.checks:
        if check.status != "passed" and not check.same_cause_as:
            paragraphs.append(f"--- {check.name} ---\n" * bool(rows) + check.message)
            if check.reproduce:
                paragraphs.append(f"To see it yourself, paste into Python:\n{check.reproduce}")
    return "\n\n".join(filter(None, [*paragraphs, *result.notes]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
