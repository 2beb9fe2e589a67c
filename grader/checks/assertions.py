"""An author's own check: a function that calls the student's function, and asserts.

It runs in the judge. Each call goes to the confined child, and only data comes back.
"""

from __future__ import annotations

import inspect
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from ..errors import CourseError, course_error
from ..sandbox.calls import Driver
from ..seeds import derive
from .base import Check, Finding, Trial
from .cases import Scenario
from .proxy import FunctionProxy, ReferenceRunner
from .solution import Solution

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
    """Make a check of `body(function)` or `body(function, rng)`, named by its docstring.

    `mistake` is the known mistake that its failure proves, and `seconds` the CPU time of a call.
    With a `driver`, as for a class, `function` is that driver less its first parameter.
    """
    make = partial(
        PlainCheck, weight=weight, needs=needs, mistake=mistake, seconds=seconds, driver=driver
    )
    return make if body is None else make(body)


class PlainCheck(Check):
    """The check that `@check` makes. It fails if its body raises."""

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
        # It has no cases of its own: each call that the body makes becomes one.
        self._scenario = Scenario(self.name, lambda rng: [], seconds, driver=driver)

    def examine(self, trial: Trial, solution: Solution) -> Finding | None:
        """Run the body. Its failure is the student's only if the reference would pass."""
        if not __debug__:
            raise CourseError("Python's -O turns `assert` off. Unset PYTHONOPTIMIZE.")
        reference = ReferenceRunner(trial, solution.function) if solution.function else None
        function = FunctionProxy(self._scenario, trial, reference)
        error = self._attempt(function)
        if function.our_error:
            raise function.our_error
        if function.finding or function.is_unjudged or not error:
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

    def _attempt(self, function: FunctionProxy) -> BaseException | None:
        """Run the body, and return the exception by which it failed, if any."""
        rng = Random(derive(function.trial.seed, self.name))
        wants_rng = len(inspect.signature(self._body).parameters) > 1
        try:
            with np.errstate(all="ignore"):
                returned = self._body(function, rng) if wants_rng else self._body(function)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # pytest's failures and `sys.exit` are not Exceptions
            return error
        if returned is not None:
            return TypeError("a check must `assert`, and not return its verdict")
        return None if function.calls else TypeError("the check never calls the function")

    def _must_pass_the_reference(self, trial: Trial, reference: ReferenceRunner) -> None:
        """Raise `CourseError` if the body fails the reference too, on the same inputs."""
        function = FunctionProxy(
            self._scenario, Trial(trial.exercise, reference, trial.seed), reference
        )
        error = self._attempt(function)
        if function.our_error or error:
            path = Path(self._body.__code__.co_filename)
            cause = function.our_error or error
            assert cause
            said = function.finding.describe() if function.finding else ""
            if not traceback.extract_tb(cause.__traceback__)[1:]:
                line = self._body.__code__.co_firstlineno
                raise CourseError(f"{path}, line {line}: {self._body.__name__}: {cause}")
            raise CourseError(
                f"{course_error(cause, path)}\nThe reference does not pass {self._body.__name__}. "
                f"{said}".strip()
            )
