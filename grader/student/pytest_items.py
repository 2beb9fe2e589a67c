"""Shows the engine's verdicts as pytest's tree: file, exercise, and a test for each check."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import pytest

from ..course import Course, Exercise, find_course
from ..course.discovery import WORKSPACE_RECORD
from ..errors import InputError
from ..reports.leads import leads_text
from ..reports.text import printable
from ..results import WHOLE_EXERCISE, ExerciseResult
from ..seeds import fresh_seed
from .location import exercises_in

if TYPE_CHECKING:
    from ..sandbox.host import Sandbox
    from ..submission import Submission


def claim(
    path: Path, parent: pytest.Collector, notes_key: pytest.StashKey[list[str]]
) -> pytest.Collector | None:
    """Return a collector for the folder if it is ours. Any project may have an exercises/.

    The collector leaves its notes for the student in the configuration's stash, under that key.
    """
    made_by_init = (path.parent / WORKSPACE_RECORD).is_file()
    try:
        course = find_course(path.parent)
    except InputError as error:
        if made_by_init:
            raise pytest.UsageError(str(error)) from None
        return None  # other tools have files named course.toml too
    has_exercises = any(_defines(path / f"{m}.py", name) for name, m in course.modules.items())
    if made_by_init or (has_exercises and _is_meant(path, course, parent.config)):
        return Folder.from_parent(parent, path=path, course=course, notes_key=notes_key)
    return None


def _is_meant(path: Path, course: Course, config: pytest.Config) -> bool:
    """Return whether the folder is a course's, though the hidden record has been lost.

    Another project on reinforcement learning uses the same names, so those do not show it.
    """
    beside = path.parent
    lessons = (beside / "lessons" / f"{each.name}.md" for each in course.assignments)
    if beside.resolve() == course.root or any(map(Path.is_file, lessons)):
        return True
    if config.getoption("grade_seed") is not None:
        return True
    # Asked for by name, a folder with no tests of its own can only mean the checks.
    asked = [config.invocation_params.dir / word.partition("::")[0] for word in config.args]
    has_tests = any(any(path.rglob(pattern)) for pattern in config.getini("python_files"))
    return not has_tests and any(each.resolve().is_relative_to(path.resolve()) for each in asked)


def _defines(file: Path, name: str) -> bool:
    pattern = rb"\bdef\s+%s\s*\(" % name.encode()
    return file.is_file() and bool(re.search(pattern, file.read_bytes()))


class Folder(pytest.Directory):
    """The exercises/ folder, which holds the submission and the sandbox for all its tests."""

    def __init__(
        self, *, course: Course, notes_key: pytest.StashKey[list[str]], **settings: Any
    ) -> None:
        super().__init__(**settings)
        self.course, self._notes_key = course, notes_key
        seed = self.config.getoption("grade_seed")
        self.seed: int = fresh_seed() if seed is None else seed

    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        from ..engine.kit_notes import marking_notes

        by_file: dict[Path, list[Exercise]] = {}
        plan = exercises_in(self.path.parent, self.course)
        self.config.stash[self._notes_key] = marking_notes(plan)
        for exercise in plan:
            by_file.setdefault(self.path / f"{exercise.module}.py", []).append(exercise)
        for path, exercises in by_file.items():
            yield File.from_parent(self, path=path, exercises=exercises)
        # The student's own tests still run. pytest must not import the exercises themselves.
        others = pytest.Dir.collect(cast(pytest.Dir, self))
        yield from (node for node in others if node.path not in by_file)

    def grade(self, exercise: Exercise) -> ExerciseResult:
        """Return the exercise's result."""
        from ..engine import grade_exercise

        return grade_exercise(exercise, self._submission, self._sandbox, self.seed)

    def check_names(self, exercise: Exercise) -> list[str]:
        """Return the names of its tests, importing an assignment's packages only if they run."""
        from ..recorded.exercise import as_checked

        if exercise.assignment.has_own_packages:
            answer = None
            with suppress(InputError):  # its test reports that the work cannot be read
                answer = self._submission.find(exercise.name)
            if not (answer and answer.started) or exercise.assignment.missing_packages():
                return [WHOLE_EXERCISE]
        return [check.name for check in as_checked(exercise).checks]

    @cached_property
    def _submission(self) -> Submission:
        from ..submission import Submission
        from .gathering import read_work

        return Submission(read_work(self.path), self.course.modules)

    @cached_property
    def _sandbox(self) -> Sandbox:
        from ..sandbox.host import Sandbox

        sandbox = Sandbox([self.course.root])
        self.config.add_cleanup(sandbox.close)
        return sandbox


class File(pytest.File):
    """The exercises of one file."""

    def __init__(self, *, exercises: list[Exercise], **settings: Any) -> None:
        super().__init__(**settings)
        self._exercises = exercises

    def collect(self) -> Iterator[Function]:
        for exercise in self._exercises:
            yield Function.from_parent(self, name=exercise.name, exercise=exercise)


class Function(pytest.Collector):
    """One exercise, which is graded once, when the first of its checks is run."""

    def __init__(self, *, exercise: Exercise, **settings: Any) -> None:
        super().__init__(**settings)
        self._exercise = exercise
        folder = self.getparent(Folder)
        assert folder
        self.folder = folder

    def collect(self) -> Iterator[Verdict]:
        for name in self.folder.check_names(self._exercise):
            verdict = Verdict.from_parent(self, name=name)
            verdict.extra_keyword_matches.add(re.sub(r"\W+", "_", name))  # -k has no spaces
            yield verdict

    @cached_property
    def result(self) -> ExerciseResult:
        """The exercise's result."""
        return self.folder.grade(self._exercise)


class Verdict(pytest.Item):
    """One check, as a test."""

    parent: Function

    def setup(self) -> None:
        """Grade the exercise. What fails here is an error to pytest, not a student's failure."""
        try:
            result = self.parent.result
        except InputError as error:
            raise pytest.fail.Exception(f"Could not be graded: {error}", pytrace=False) from None
        if result.status == "error":
            pytest.fail(printable(result.checks[0].message), pytrace=False)

    def runtest(self) -> None:
        result = self.parent.result
        checks = {check.name: check for check in result.checks}
        # Either the tests or the result may have one entry for the whole exercise.
        unpassed = (check for check in result.checks if check.status != "passed")
        check = checks.get(self.name) or next(unpassed, result.checks[0])
        self.user_properties += [("score", check.score), ("max_score", check.max_score)]
        if check.status == "passed":
            return
        # The first check with this cause may have been deselected, so each tells it in full.
        cause = checks[check.same_cause_as or check.name]
        parts = [cause.message, "" if check is cause else check.message, leads_text(result)]
        if cause.reproduce:
            parts.append(f"To see it yourself, paste into Python:\n{cause.reproduce}")
        parts += [result.why, *result.notes, f"(--grade-seed {self.parent.folder.seed})"]
        if result.output:
            self.add_report_section("call", "stdout", printable(result.output))
        pytest.fail(printable("\n\n".join(filter(None, parts))), pytrace=False)

    def reportinfo(self) -> tuple[Path, int | None, str]:
        return self.path, None, f"{self.parent.name}: {self.name}"
