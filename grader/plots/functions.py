"""The functions that an experiment calls, and plain words for the ways in which they fail."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..checks.values import FormError, part_of, to_array
from ..course import Course
from ..engine.grading import working_program
from ..errors import InputError
from ..sandbox.child.in_process import LocalFunction
from ..sandbox.host import Sandbox
from ..sandbox.plain_data import to_plain
from ..sandbox.program import Program
from ..submission import Submission

FRAMES_SHOWN = 3
HOW_TO_CHECK = "grade check {}"
RUN_CELLS = "A function counts once you have run its cell."
IN_A_NOTEBOOK = "If your code is in a notebook, run `grade.plot` in a cell there."


def student_functions(
    course: Course, names: Sequence[str], submission: Submission
) -> dict[str, LazyFunction]:
    """Return the student's answers to these exercises, or raise an error if one is unwritten."""
    answers, unwritten = {}, []
    for name in names:
        answer = submission.find(name)
        if answer and answer.problem:
            raise InputError(answer.problem)
        if answer and answer.started:
            answers[name] = answer
        elif answer or not submission.is_live:
            file = answer.file if answer else f"{course.modules[name]}.py"
            unwritten.append(f"{name} (in {file})")
        else:
            unwritten.append(name)
    if unwritten:
        message = f"This experiment runs your own code. First write {' and '.join(unwritten)}."
        raise InputError(f"{message} {RUN_CELLS if submission.is_live else IN_A_NOTEBOOK}")
    how_to_check = 'grade.check("{}")' if submission.is_live else HOW_TO_CHECK
    with Sandbox([course.root]) as sandbox:
        programs = {
            name: working_program(course.exercises[name], answer, sandbox)
            for name, answer in answers.items()
        }
    return {name: LazyFunction(name, program, how_to_check) for name, program in programs.items()}


def reference_functions(course: Course, names: Sequence[str]) -> dict[str, LazyFunction]:
    """Return the reference's answers to these exercises."""
    functions = {}
    for name in names:
        file = f"{course.modules[name]}.py"
        source = course.reference.source(name).encode()
        answer = Submission({file: source}, course.modules).find(name)
        if not (answer and answer.started):
            raise InputError(
                "A student kit holds no solutions. Leave out --reference to plot your own code."
            )
        functions[name] = LazyFunction(name, course.exercises[name].prepared(answer.program))
    return functions


@dataclass
class LazyFunction:
    """An exercise's function, which is loaded on first use, so in the process that calls it."""

    name: str
    program: Program
    how_to_check: str = HOW_TO_CHECK

    def load(self) -> LocalFunction:
        """Load it now, if it has not been loaded."""
        return self._loaded

    def use(self, arguments: Sequence[Any], read: Callable[[Any], Any] = lambda x: x) -> Any:
        """Call it, and return what `read` makes of its result. Either may run a student's code."""
        function = self.load()
        try:
            return read(function(*arguments))
        except (Exception, SystemExit) as error:
            raise self._failure(self._explain(error)) from None

    def call(
        self, arguments: Sequence[Any], shape: tuple[int, ...], part: int | None
    ) -> np.ndarray:
        """Call it, and return its result, or that part of it, as an array of finite numbers."""
        plain = self.use(arguments, to_plain)
        try:
            result = to_array(part_of(plain, part), shape)
        except FormError as error:
            raise self._failure(f"{self.name} returned {error}.") from None
        if not np.isfinite(result).all():
            raise self._failure(f"{self.name} returned NaN or infinity, which cannot be drawn.")
        return result

    @cached_property
    def _loaded(self) -> LocalFunction:
        return LocalFunction(self.program)

    def _explain(self, error: BaseException) -> str:
        if cause := self._loaded.loader.cause(error):
            return f"{self.name} needs code that did not run:\n{cause.message}"
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename in self.program.sources]
        if isinstance(error, NotImplementedError) and own:
            return f"{self.name} needs {own[-1].name} (in {own[-1].filename}), which is unfinished."
        own = own[-FRAMES_SHOWN:]
        places = [f"  {f.filename}, line {f.lineno}, in {f.name}\n    {f.line}" for f in own]
        return "\n".join([f"{self.name} stopped with {type(error).__name__}: {error}", *places])

    def _failure(self, message: str) -> InputError:
        return InputError(f"{message}\nFor more help, run: {self.how_to_check.format(self.name)}")
