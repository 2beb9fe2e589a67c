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
from ..course import Exercise, load_course
from ..disk import read_versioned, write_whole
from ..errors import UngradableError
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
    except Exception:
        traceback.print_exc()  # for staff: it may name the course's files
        sheet.write(OUR_FAULT)
    print(f"Seed: {sheet.seed}", *sheet.for_staff.get("flags", ()), sep="\n")


def _grade(root: Path, sheet: Sheet) -> None:
    from ..engine import grade_submission
    from ..submission import Submission, read_files

    source, handed_in = root / "source", root / "submission"
    settings = read_versioned(source / "autograder.json", FORMAT)
    course = load_course(source / "course")
    sheet.exercises = [e for name in settings["assignments"] for e in course.select(name)]
    sheet.write(STOPPED)
    submission = Submission(read_files([handed_in]), course.modules)

    def keep(result: ExerciseResult) -> None:
        sheet.results[result.name] = result
        sheet.write(STOPPED)

    with Sandbox([source, handed_in, root / "results"]) as sandbox:
        if sandbox.protection is None and not settings["unconfined"]:
            raise SandboxError(
                "This machine cannot confine student code, which could then forge its mark. "
                "To accept that, release with --unconfined."
            )
        sheet.for_staff["protection"] = sandbox.protection
        result = grade_submission(sheet.exercises, submission, sandbox, sheet.seed, 1, keep)
    sheet.notes, sheet.for_staff["flags"] = result.notes, result.flags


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
