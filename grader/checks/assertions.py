"""An author's own check: a function that calls the student's function, and asserts.

It runs in the judge. Each call goes to the confined child, and only data comes back.
"""

from __future__ import annotations

import inspect
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from ..environments.problems import Gym
from ..errors import CourseError, course_error
from ..parameters import RNG, SEED, parameter_for
from ..sandbox.calls import Call, Driver, Outcome, Rng
from ..seeds import derive
from .base import Check, Finding, Trial
from .cases import Case, Run, Scenario, episodes_of, problem_of
from .conduct import examine_conduct
from .findings import malformed
from .revival import KeyedError, as_numbers, has_mapping, in_the_form_of
from .solution import Solution
from .values import FormError
from .wording import called_with, show

MAX_CALLS = 2000  # so that no result of a student's can keep a check in a loop
Body = Callable[..., Any]


def check(
    body: Body | None = None,
    /,
    *,
    weight: float = 1,
    needs: Sequence[str | Check] = (),
    mistake: str | None = None,
    seconds: float = 2.0,
    driver: Driver | None = None,
) -> Any:
    """Makes a check of `body(function)` or `body(function, rng)`, named by its docstring.

    `mistake` is the known mistake that its failure proves, and `seconds` the CPU time of a call.
    With a `driver`, as for a class, `function` is that driver less its first parameter.
    """
    make = partial(
        PlainCheck, weight=weight, needs=needs, mistake=mistake, seconds=seconds, driver=driver
    )
    return make if body is None else make(body)


class PlainCheck(Check):
    makes_own_cases = True

    def __init__(
        self,
        body: Body,
        weight: float,
        needs: Sequence[str | Check],
        mistake: str | None,
        seconds: float,
        driver: Driver | None = None,
    ) -> None:
        if not inspect.isfunction(body) or not inspect.getdoc(body):
            raise TypeError("@check goes above a function with a docstring, which students see")
        if inspect.isgeneratorfunction(body) or inspect.iscoroutinefunction(body):
            raise TypeError("a function under @check asserts: it neither yields nor is async")
        title, _, self._more = (inspect.getdoc(body) or "").partition("\n\n")
        if not isinstance(needs, str):
            needs = [each.name if isinstance(each, Check) else each for each in needs]
        super().__init__(" ".join(title.split()).rstrip("."), [], weight, needs)
        self.mistake, self.seconds, self._body = mistake, seconds, body
        self.driver = driver

    def examine(self, trial: Trial, solution: Solution) -> Finding | None:
        if not __debug__:
            raise CourseError("Python's -O turns `assert` off. Unset PYTHONOPTIMIZE.")
        reference = _Reference(trial, solution.function) if solution.function else None
        function = _Isolated(self, trial, reference)
        error = self._attempt(function)
        if function.trouble:
            raise function.trouble
        if function.finding or function.unjudged or not error:
            return function.finding
        if reference:
            self._must_pass_the_reference(trial, reference)
        if isinstance(error, AssertionError):
            cause = str(error).strip() or f"This does not hold: {self.name}."
        else:
            cause = "Your function's result does not have the form that its docstring describes."
        paragraphs = [f"{cause:.2000}", self._more, *function.last_call()]
        text = "\n\n".join(filter(None, paragraphs))
        proven = self.mistake if isinstance(error, AssertionError) else None
        return Finding(lambda: text, function.last_run, proven)

    def _attempt(self, function: _Isolated) -> BaseException | None:
        rng = Random(derive(function.trial.seed, self.name))
        wants_rng = len(inspect.signature(self._body).parameters) > 1
        try:
            with np.errstate(all="ignore"):
                returned = self._body(function, *[rng] * wants_rng)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # pytest's failures and `sys.exit` are not Exceptions
            return error
        if returned is not None:
            return TypeError("a check must `assert`, and not return its verdict")
        return None if function.calls else TypeError("the check never calls the function")

    def _must_pass_the_reference(self, trial: Trial, reference: _Reference) -> None:
        """The same inputs tell a broken check from a result that no check could use."""
        function = _Isolated(self, Trial(trial.exercise, reference, trial.seed), reference)
        error = self._attempt(function)
        if function.trouble or error:
            path = Path(self._body.__code__.co_filename)
            cause = function.trouble or error
            assert cause
            said = function.finding.describe() if function.finding else ""
            if not traceback.extract_tb(cause.__traceback__)[1:]:
                line = self._body.__code__.co_firstlineno
                raise CourseError(f"{path}, line {line}: {self._body.__name__}: {cause}")
            raise CourseError(
                f"{course_error(cause, path)}\nThe reference does not pass {self._body.__name__}. "
                f"{said}".strip()
            )


class _Halt(BaseException):
    """Ends the check's body. The reason is kept on the function, where no `except` can lose it."""


class _Isolated:
    """The function as a check sees it. `rng` may be left out, and is fresh for each call."""

    def __init__(self, check: PlainCheck, trial: Trial, reference: _Reference | None) -> None:
        self._check, self.trial, self._reference = check, trial, reference
        if trial.exercise.is_class and not check.driver:
            raise CourseError(f"{check.name}: a class is checked through `@check(driver=...)`")
        self._scenario = Scenario(check.name, lambda rng: [], check.seconds, driver=check.driver)
        self._parameters = self._scenario.parameters(trial.exercise.parameters)
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        self._signature = inspect.Signature(
            [inspect.Parameter(name, kind) for name in self._parameters]
        )
        self.calls = 0
        self.last_run: Run | None = None
        self._last_result: Any = None
        self.finding: Finding | None = None  # the student's code went wrong in a call
        self.trouble: Exception | None = None  # ours did
        self.unjudged = False
        self._is_keyed: bool | None = None  # whether the reference returns a mapping

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        case = self._case(self._signature.bind_partial(*arguments, **named).arguments)
        if self.calls == MAX_CALLS:
            raise RuntimeError(f"a check may make at most {MAX_CALLS} calls")
        if not (self.finding or self.trouble or self.unjudged):
            self.calls += 1
            try:
                self._make(case)
            except Exception as error:
                self.trouble = error
        if self.finding or self.trouble or self.unjudged:
            raise _Halt
        return deepcopy(self._last_result)

    def last_call(self) -> list[str]:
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
        name = f"{self._check.name}, call {self.calls}"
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
        """The same for every allowed form, so that what works on the reference works on all."""
        reference, plain = self._reference, run.outcome.value
        answer = None
        if reference and self._is_keyed is None:
            self._is_keyed = has_mapping(answer := reference.result(run.call))
        with suppress(KeyedError):
            if not self._is_keyed:
                return as_numbers(plain)
        if not reference:  # only its result could say what form the keys should have
            self.unjudged = True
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


class _Reference:
    """A runner for the reference, in this process."""

    output = ""
    notes: list[str] = []
    global_envs: list[str] = []

    def __init__(self, trial: Trial, function: Body) -> None:
        self._function, self.path = function, trial.exercise.reference_file

    def run(self, calls: Sequence[Call], seconds: float) -> list[Outcome]:
        from ..sandbox.child.execution import execute

        return [self._placed(partial(execute, self._function, call)) for call in calls]

    def result(self, call: Call) -> Any:
        from ..sandbox.child.execution import prepare

        return self._placed(lambda: call.make(self._function, prepare(call)))

    def _placed(self, work: Callable[[], Any]) -> Any:
        from ..sandbox.child.recording import Misuse

        try:
            return work()
        except (Exception, Misuse) as error:
            raise course_error(error, self.path) from error


def _shown(result: Any) -> str:
    if isinstance(result, tuple):
        return f"({', '.join(map(_shown, result[:4]))}{', ...' * (len(result) > 4)})"
    return show(result)
