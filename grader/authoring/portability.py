"""What an author's own objects need, to be the same in the judge and in the confined child."""

from __future__ import annotations

import io
import sys
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from ..course import Course
from ..course.discovery import PACKAGE
from ..environments.problems import Gym, is_continuous
from ..environments.trying import random_episodes
from ..errors import CourseError
from ..sandbox.settings import library_path


def require_repeatable(problem: Gym) -> None:
    if not callable(problem.make):
        raise CourseError("env: give the class, or a function that makes one, not an environment")
    if problem.make() is problem.make():
        raise CourseError("env: each call must make a new environment")
    actions = problem.spaces()[1]
    is_numbered = hasattr(actions, "n") and not (np.ndim(actions.n) or getattr(actions, "start", 0))
    if not (is_numbered or is_continuous(actions)):
        raise CourseError(
            f"env: its actions must be Discrete, from 0, or a Box of floats, but they are {actions}"
        )
    # Shared generators move on between the two plays, so an environment that uses one differs.
    first, second = (repr(random_episodes(problem)) for _ in range(2))
    if first != second:
        raise CourseError(
            "env: the same seed and actions gave other experience, so right code would fail. Call "
            "super().reset(seed=seed) in reset, and draw only from self.np_random."
        )


def require_portable(value: Any, course: Course) -> None:
    try:
        _Inspector(course).dump(value)
    except CourseError:
        raise
    except Exception as error:
        raise CourseError(f"a case cannot be sent to the student's process: {error}") from error


class _Inspector(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, course: Course) -> None:
        super().__init__(io.BytesIO())
        self._reference = course.reference.folder
        self._readable = [PACKAGE, *map(Path, library_path())]

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, FunctionType | type | ModuleType):
            is_module = isinstance(value, ModuleType)
            module = value if is_module else sys.modules.get(value.__module__)
            code = getattr(value, "__code__", None)
            if code and Path(code.co_filename).parent == self._reference:
                raise CourseError(f"a case holds {value.__name__}, which is the reference's code")
            file = getattr(module, "__file__", None)
            if file and not any(Path(file).is_relative_to(each) for each in self._readable):
                raise CourseError(
                    f"a case needs {file}, which a student's process cannot read. Move that code "
                    "into the assignment's folder."
                )
        return super().reducer_override(value)
