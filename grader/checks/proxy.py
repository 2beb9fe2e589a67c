"""The function that an author's `@check` calls, which forwards each call to the confined child."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..environments.problems import Gym
from ..errors import CourseError, course_error
from ..parameters import RNG, SEED, parameter_for
from ..sandbox.calls import Call, Outcome, Rng
from .base import Finding, Trial
from .cases import Case, Scenario, episodes_of, problem_of
from .conduct import examine_conduct
from .decoding import KeyedError, as_numbers, has_mapping, in_the_form_of
from .findings import malformed
from .runs import Run
from .values import FormError
from .wording import called_with, show

MAX_CALLS = 2000  # so that no result of a student's can keep a check in a loop
MAX_SHOWN_PARTS = 4


class _Halt(BaseException):
    """Ends the check's body. The reason is kept on the function, where no `except` can lose it."""


class FunctionProxy:
    """The function as a check sees it. `rng` may be left out, and is fresh for each call."""

    def __init__(self, scenario: Scenario, trial: Trial, reference: ReferenceRunner | None) -> None:
        self._scenario, self.trial, self._reference = scenario, trial, reference
        if trial.exercise.is_class and not scenario.driver:
            raise CourseError(f"{scenario.name}: a class is checked through `@check(driver=...)`")
        self._parameters = self._scenario.parameters(trial.exercise.parameters)
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        self._signature = inspect.Signature(
            [inspect.Parameter(name, kind) for name in self._parameters]
        )
        self.calls = 0
        self.last_run: Run | None = None
        self._last_result: Any = None
        self.finding: Finding | None = None  # the student's code went wrong in a call
        self.our_error: Exception | None = None  # the course's or the grader's did
        self.is_unjudged = False  # its result cannot be read without the reference
        self._is_keyed: bool | None = None  # whether the reference returns a mapping

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        case = self._case(self._signature.bind_partial(*arguments, **named).arguments)
        if self.calls == MAX_CALLS:
            raise RuntimeError(f"a check may make at most {MAX_CALLS} calls")
        if not (self.finding or self.our_error or self.is_unjudged):
            self.calls += 1
            try:
                self._make(case)
            except Exception as error:
                self.our_error = error
        if self.finding or self.our_error or self.is_unjudged:
            raise _Halt
        return deepcopy(self._last_result)

    def last_call(self) -> list[str]:
        """Return paragraphs that show the last call's arguments and result."""
        if not self.last_run:
            return []
        inputs = called_with(self.last_run)
        if self.calls > 1:
            inputs = f"In the last call, {inputs[0].lower()}{inputs[1:]}"
        return [inputs, f"It returned {_shown(self._last_result)}."]

    def _case(self, given: Case) -> Case:
        parameters = self._parameters
        generator = parameter_for(RNG, parameters)
        supplied = {generator, parameter_for(SEED, parameters), *parameters.optional}
        for name in set(parameters) - given.keys() - supplied:
            raise TypeError(f"{self.trial.exercise.name} needs a value for {name}")
        return {name: _as_input(value) for name, value in given.items() if name != generator}

    def _make(self, case: Case) -> None:
        name = f"{self._scenario.name}, call {self.calls}"
        [run] = self.trial.runs(self._scenario.with_cases(name, lambda rng: [case]))
        self.last_run = run
        # Only a function that is asked for episodes has to play them out.
        env = problem_of(case)
        bare = replace(run, case={key: value for key, value in case.items() if value is not env})
        self.finding = examine_conduct(self.trial, run if episodes_of(case) else bare)
        if not self.finding:
            try:
                self._last_result = self._read(run)
            except FormError as error:
                self.finding = malformed(run, error)

    def _read(self, run: Run) -> Any:
        """Return the run's result as Python values, which are the same for every allowed form."""
        reference, plain = self._reference, run.outcome.value
        answer = None
        if reference and self._is_keyed is None:
            self._is_keyed = has_mapping(answer := reference.result(run.call))
        with suppress(KeyedError):
            if not self._is_keyed:
                return as_numbers(plain)
        if not reference:  # only its result could say what form the keys should have
            self.is_unjudged = True
            return None
        try:
            return in_the_form_of(reference.result(run.call) if answer is None else answer, plain)
        except TypeError:
            raise CourseError(
                f"{reference.path}: {self.trial.exercise.name}: return numbers, arrays, dicts or "
                "a tuple"
            ) from None


def _as_input(value: Any) -> Any:
    """Return an argument of a check's call as a case holds it."""
    if isinstance(value, np.random.Generator):
        return Rng()
    is_environment = hasattr(value, "step") and hasattr(value, "reset")
    return Gym(partial(deepcopy, deepcopy(value))) if is_environment else deepcopy(value)


class ReferenceRunner:
    """A `Runner` of the reference, in this process. Its exceptions become `CourseError`."""

    output = ""
    notes: list[str] = []
    global_envs: list[str] = []

    def __init__(self, trial: Trial, function: Callable[..., Any]) -> None:
        self._function, self.path = function, trial.exercise.reference_file

    def run(self, calls: Sequence[Call], seconds: float) -> list[Outcome]:
        """Return the outcome of each call, as a child would report it."""
        from ..sandbox.child.execution import execute

        return [self._blaming_the_course(partial(execute, self._function, call)) for call in calls]

    def result(self, call: Call) -> Any:
        """Return the call's result itself, and not as plain data."""
        from ..sandbox.child.execution import prepare

        return self._blaming_the_course(lambda: call.make(self._function, prepare(call)))

    def _blaming_the_course(self, work: Callable[[], Any]) -> Any:
        from ..sandbox.child.recording import Misuse

        try:
            return work()
        except (Exception, Misuse) as error:
            raise course_error(error, self.path) from error


def _shown(result: Any) -> str:
    if isinstance(result, tuple):
        parts = [_shown(part) for part in result[:MAX_SHOWN_PARTS]]
        if len(result) > MAX_SHOWN_PARTS:
            parts.append("...")
        return f"({', '.join(parts)})"
    return show(result)
