"""What making stubs needs to know of a course.

A `Course` uses its stubs, so their modules cannot import it. It fits these protocols.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Protocol

from .reference import Reference


class CourseLike(Protocol):
    """A reference, and which of its definitions are exercises."""

    @property
    def reference(self) -> Reference: ...

    @property
    def rules(self) -> str: ...

    @property
    def exercises(self) -> Mapping[str, ExerciseLike]: ...


class ExerciseLike(Protocol):
    """An exercise's place in the reference."""

    @property
    def name(self) -> str: ...

    @property
    def module(self) -> str: ...

    @property
    def is_class(self) -> bool: ...

    @property
    def course(self) -> CourseLike: ...
