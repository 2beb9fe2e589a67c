"""What a check may know of the exercise that it belongs to.

A course is made of checks, so the checks cannot import it. `course.Exercise` fits this protocol.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from ..parameters import Parameters


class CheckedExercise(Protocol):
    """The part of `course.Exercise` that checks use, which documents each of these."""

    @property
    def name(self) -> str: ...

    @property
    def parameters(self) -> Parameters: ...

    @property
    def is_class(self) -> bool: ...

    @property
    def result_names(self) -> Sequence[str]: ...

    @property
    def level(self) -> float: ...

    @property
    def folder(self) -> Path: ...

    @property
    def reference_file(self) -> Path: ...
