"""Grades edits of the reference as students' code is graded: in the sandbox, by the engine."""

from __future__ import annotations

import ast
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from ..checks import Check
from ..checks.cases import Scenario
from ..checks.runs import Run
from ..course import Course, Exercise
from ..course.trial import ExerciseTrial
from ..engine import grade_exercise
from ..engine.answer_key import examine
from ..engine.checking import passes_all
from ..engine.live_key import LiveKey
from ..results import ExerciseResult
from ..sandbox.calls import Call, Outcome, Runner
from ..sandbox.child.execution import execute
from ..sandbox.host import Sandbox
from ..seeds import derive
from ..submission import Submission
from .binomial import too_many
from .budget import Budget
from .report import AuditRecord

# Wrong code may get by once in a hundred gradings. The audit calls that promise broken on
# evidence that a kept promise gives at most once in two hundred.
ALLOWED_MISSES, SIGNIFICANCE = 0.01, 0.005
# Code that takes this many times the reference's CPU time, and this much more, is looping.
SLOWDOWN, SPARE_SECONDS = 10, 0.1


@dataclass
class MissCount:
    """How often wrong code got by, over several seeds."""

    tried: int
    missed: int  # among the planned seeds alone, so that the rate has no bias
    description: str  # of every miss, or empty
    broken: bool  # whether the retries refute the promise

    def record(self, subject: str, success: str) -> AuditRecord:
        """Return the count as a record, in which `success` names the gradings that did not miss."""
        counts = {"gradings": self.tried, success: self.tried - self.missed}
        if self.broken:
            return AuditRecord(subject, counts, failure=self.description)
        return AuditRecord(subject, counts, note=self.description)


@dataclass(frozen=True)
class Bench:
    """What every part of an audit works with: the course, a sandbox, a seed and a budget."""

    course: Course
    exercises: Sequence[Exercise]
    sandbox: Sandbox
    seed: int
    budget: Budget

    def seeds(self, count: int, *purpose: object) -> list[int]:
        """Return that many seeds, which are independent of those for any other purpose."""
        return [derive(self.seed, *purpose, number) for number in range(count)]

    def grade(self, exercise: Exercise, source: str, seed: int) -> ExerciseResult:
        """Grade the source as a submission, with no right helpers and no leads."""
        # An edit of a helper stands for the same mistake made in the function itself.
        submission = _submission(self.course, source)
        return grade_exercise(
            exercise, submission, self.sandbox, seed, serve_helpers=False, leads=False
        )

    def rejects(
        self,
        exercise: Exercise,
        source: str,
        seed: int,
        change: Callable[[Call], Call] = lambda call: call,
    ) -> bool:
        """Return whether any check fails the source.

        It stops at the first failure, words nothing, and cuts endless loops short. The child gets
        each call with the `change`, of which the judge knows nothing.
        """
        with self.load(exercise, source) as runner:
            return not passes_all(_HurriedTrial(exercise, runner, seed, change))

    def fails(self, exercise: Exercise, check: Check, source: str, seed: int) -> bool:
        """Return whether this one check fails the source, as if all the others had passed."""
        with self.load(exercise, source) as runner:
            trial = ExerciseTrial(exercise, runner, seed)
            trial.passed.update(other.name for other in exercise.checks)
            return examine(trial, check, LiveKey(exercise)) is not None

    def count_misses(self, miss: Callable[[int], str], count: int, *purpose: object) -> MissCount:
        """Test the promise of 99 in 100. `miss(seed)` says what went wrong, if anything.

        One miss proves little, so it is followed by fresh seeds, which alone decide.
        """
        misses = [(seed, text) for seed in self.seeds(count, *purpose) if (text := miss(seed))]
        if not misses:
            return MissCount(count, 0, "", broken=False)
        missed, tried = len(misses), count
        limit = missed + too_many(self.budget.retries, ALLOWED_MISSES, SIGNIFICANCE)
        for seed in self.seeds(self.budget.retries, "again", *purpose):
            tried += 1
            if text := miss(seed):
                misses.append((seed, text))
                if len(misses) == limit:
                    break
        what = "; ".join(dict.fromkeys(text for _, text in misses))
        description = f"{what}, on {len(misses)} of {tried} seeds, such as {misses[0][0]}."
        return MissCount(count, missed, description, broken=len(misses) == limit)

    @contextmanager
    def load(self, exercise: Exercise, source: str) -> Iterator[Runner]:
        """Open a child that holds this source."""
        answer = _submission(self.course, source).find(exercise.name)
        assert answer
        with self.sandbox.open(exercise.prepared(answer.program)) as runner:
            yield runner


def wrapped(exercise: Exercise, preamble: str, **arguments: str) -> str:
    """Return the reference's source, with some of its arguments replaced by these expressions."""
    name, parameters = exercise.name, exercise.parameters
    source = exercise.course.reference.source(name).replace(f"def {name}(", "def _as_written(")
    passed = ", ".join(f"{each}={arguments.get(each, each)}" for each in parameters)
    node = exercise.course.reference.functions[name][1]
    assert isinstance(node, ast.FunctionDef)
    header = ast.unparse(node.args)
    wrapper = f"def {name}({header}):\n    return _as_written({passed})\n"
    return "\n\n".join([source, preamble, wrapper])


class _HurriedTrial(ExerciseTrial):
    """A trial that changes each call, and allows little more time than the reference takes."""

    def __init__(
        self, exercise: Exercise, runner: Runner, seed: int, change: Callable[[Call], Call]
    ) -> None:
        super().__init__(exercise, runner, seed)
        self._change = change

    def make(self, calls: Sequence[Call], seconds: float) -> list[Outcome]:
        return super().make(list(map(self._change, calls)), seconds)

    def runs(self, scenario: Scenario, batch: int = 0) -> list[Run]:
        seconds = min(scenario.seconds, _allowance(self.exercise, scenario))
        return super().runs(replace(scenario, seconds=seconds), batch)


@cache
def _allowance(exercise: Exercise, scenario: Scenario) -> float:
    function = exercise.course.reference.function(exercise.name)
    start = time.process_time()
    for _, call in scenario.calls(exercise.parameters, 0):
        execute(function, call)
    return SPARE_SECONDS + SLOWDOWN * (time.process_time() - start)


@lru_cache(maxsize=8)
def _submission(course: Course, source: str) -> Submission:
    return Submission({"audited.py": source.encode()}, course.modules)
