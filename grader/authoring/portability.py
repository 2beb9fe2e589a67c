"""Refuses a case that cannot be sent to a confined child, or that would carry the reference."""

from __future__ import annotations

import io
import sys
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from ..course import Course
from ..course.discovery import PACKAGE
from ..errors import CourseError
from ..sandbox.settings import library_path


def require_portable(value: Any, course: Course) -> None:
    """Raise CourseError unless a child could unpickle the value."""
    try:
        _Inspector(course).dump(value)
    except CourseError:
        raise
    except Exception as error:
        raise CourseError(f"a case cannot be sent to the student's process: {error}") from error


class _Inspector(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler that refuses the reference's code, and files that a child cannot read."""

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
