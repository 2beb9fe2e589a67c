"""Grades one submission on Gradescope: `python -m grader.kit.autograder /autograder`.

results.json is written anew after each exercise, so it is whole and true whenever this is stopped.
"""

from __future__ import annotations

import json
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .. import system
from ..course import Exercise, load_course
from ..disk import write_whole
from ..errors import CourseError, UngradableError
from ..questions import questions_of
from ..questions.marking import mark_number, staff_flags
from ..questions.work import open_work, progress_notes
from ..reports.text import points, printable
from ..results import ExerciseResult
from ..sandbox.host import Sandbox, SandboxError
from .autograder_feedback import exercise_tests, number_test
from .autograder_settings import read_settings, submission_seed

FORMAT = 1  # of `extra_data`
NOT_A_MARK = "THIS IS NOT A MARK."
OUR_FAULT = "The grader failed, which is no fault of your work. Please tell your instructor."
TIMED_OUT = (
    "The grader was stopped before it had finished. If your code is slow or never ends, mend that "
    "and submit again. If not, please tell your instructor."
)


class ResultsFile:
    """Gradescope's results.json, as far as the grading has got."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.exercises: Sequence[Exercise] = ()
        self.results: dict[str, ExerciseResult] = {}
        self.numbers: list[ExerciseResult] = []  # the results of numeric questions
        self.notes: Sequence[str] = ()
        self.for_staff: dict[str, Any] = {}  # only they see `extra_data`

    @property
    def errors(self) -> dict[str, str]:
        """Return the cause of each exercise's error."""
        return {name: r.error_cause for name, r in self.results.items() if r.status == "error"}

    def write(self, trouble: str = "") -> None:
        """Write the file. With `trouble`, or an error in an exercise, it says there is no mark."""
        if self.errors:
            trouble = OUR_FAULT
        score = round(sum(result.score for result in self.results.values()), 6)
        first = f"Score: {points(score)} / {points(sum(each.points for each in self.exercises))}"
        if trouble:
            first = f"{NOT_A_MARK} {trouble}"
        tests = [
            t for each in self.exercises for t in exercise_tests(each, self.results.get(each.name))
        ]
        unmarked = [each.name for each in self.numbers if each.status == "unmarked"]
        record = {
            # Gradescope shows none of the rest without a score.
            "score": round(score + sum(each.score for each in self.numbers), 6),
            "output": printable("\n\n".join([first, *self.notes])),
            # The default would render a student's text as HTML.
            **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
            "stdout_visibility": "hidden",
            "tests": [*tests, *map(number_test, self.numbers)],
            "extra_data": {
                "format": FORMAT,
                "is_mark": not (trouble or unmarked),
                "unmarked": unmarked,
                "errors": self.errors,
                **self.for_staff,
            },
        }
        write_whole(self._path, json.dumps(record, allow_nan=False).encode())

    def log(self) -> None:
        """Print what staff need to know to the run's log."""
        lines = [f"Seed: {self.for_staff['seed']}"] if "seed" in self.for_staff else []
        lines += [f"No mark for {name}: {cause}" for name, cause in self.errors.items()]
        for line in [*lines, *self.for_staff.get("flags", ())]:
            print(printable(line), flush=True)


def main(root: Path) -> None:
    """Grade the submission under `root`, and write its results there."""
    os.environ.update(system.ONE_THREAD)
    file = ResultsFile(root / "results" / "results.json")

    def time_out(*_: object) -> None:
        file.write(TIMED_OUT)
        file.log()
        os._exit(1)

    previous = signal.signal(signal.SIGTERM, time_out)  # which run_autograder's `timeout` sends
    trouble = _grade_or_explain(root, file)
    signal.signal(signal.SIGTERM, previous)
    file.write(trouble)
    file.log()


def _grade_or_explain(root: Path, file: ResultsFile) -> str:
    try:
        _grade(root, file)
        return ""
    except (UngradableError, CourseError, SandboxError) as error:
        if isinstance(error, UngradableError) and not error.is_machines_fault:
            return f"Your submission could not be read: {error} Please submit again."
        print(f"Error: {error}")  # for staff, like the traceback: it may name the course's files
    except Exception:
        traceback.print_exc()
    return OUR_FAULT


def _grade(root: Path, file: ResultsFile) -> None:
    from ..engine import grade_submission
    from ..submission import read_files

    source, handed_in = root / "source", root / "submission"
    course = load_course(source / "course")
    settings = read_settings(source / "autograder.json", course)
    file.exercises = settings.exercises
    file.write(OUR_FAULT)  # this stands if the process is killed, as for want of memory
    if missing := course.packages.missing():
        raise CourseError(f"{', '.join(missing)}: not installed. Build the autograder again.")
    questions = questions_of(file.exercises)
    files = read_files([handed_in], documents=bool(questions))
    seed = submission_seed(settings.secret, root / "submission_metadata.json", files)
    file.for_staff["seed"] = str(seed)
    submission, answers = open_work(files, course, questions)
    file.numbers = [mark_number(q, answers) for q in questions if q.is_numeric and q.points]
    submission.flags += [flag for each in file.numbers for flag in staff_flags(each, answers)]

    def keep(result: ExerciseResult) -> None:
        file.results[result.name] = result
        file.for_staff["flags"] = list(submission.flags)
        file.write(OUR_FAULT)

    with Sandbox([source, handed_in, root / "results"]) as sandbox:
        if sandbox.protection is None and not settings.unconfined:
            raise SandboxError(
                "This machine cannot confine student code, which could then forge its mark. "
                "To accept that, release with --unconfined."
            )
        file.for_staff["protection"] = sandbox.protection
        result = grade_submission(file.exercises, submission, sandbox, seed, 1, keep)
    file.notes = [*result.notes, *progress_notes(questions, answers)]
    file.for_staff["flags"] = result.flags


if __name__ == "__main__":
    main(Path(sys.argv[1]))
