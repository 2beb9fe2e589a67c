"""Records the values that instrumented code computes, so that a report can point at a line.

The judge rewrites each expression `e` as `__note__(site, e)`: see `leads/instrumenting.py`. A trace
leaves the child as an ordinary result, so it is validated and capped as any result is.
"""

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import Any

import numpy as np

from .pytorch import as_array

NOTE = "__note__"
MAX_NOTES = 6000  # of one call: about a hundred steps of a learning loop
MAX_NUMBERS = 64  # of one value. A larger one is noted without its numbers
UNREAD = -1  # in place of the length of a value that is noted without its numbers

_SCALARS = (int, float, np.integer, np.floating, np.bool_)


class TraceFull(BaseException):
    """Ends a call that has made `MAX_NOTES` notes. `except Exception` lets it by."""


class Tracer:
    """Records the values of one call of instrumented code.

    `heads` has three integers for each note: its site, and its value's rows and columns. A scalar
    has neither, and a vector only columns. `numbers` has the values, one after another.
    """

    def __init__(self) -> None:
        self.heads: list[int] = []
        self.numbers: list[float] = []
        self._is_on = False

    def note(self, site: int, value: Any) -> Any:
        """Record the value, and return it unchanged."""
        if not self._is_on:
            return value
        if len(self.heads) >= 3 * MAX_NOTES:
            raise TraceFull
        rows, columns, numbers = _read(value)
        self.heads += site, rows, columns
        self.numbers += numbers
        return value

    def call(self, function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
        """Return the function's result, with a fresh trace of the call in this tracer."""
        self.heads, self.numbers, self._is_on = [], [], True
        try:
            return function(*arguments, **named)
        finally:
            self._is_on = False

    def install(self) -> None:
        """Let instrumented code find `note`. It changes this process for good."""
        vars(builtins)[NOTE] = self.note

    def returning_trace(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Return a function that gives the heads, the numbers and the result of a call.

        A call that fails has the result None, and its trace goes as far as it got.
        """

        def traced(*arguments: Any, **named: Any) -> list[Any]:
            try:
                result = self.call(function, *arguments, **named)
            except BaseException:
                result = None
            return [np.array(self.heads, float), np.array(self.numbers, float), result]

        return traced


def _read(value: Any) -> tuple[int, int, list[float]]:
    """Return the rows, the columns and the numbers. Iterators are left alone, as they run out."""
    try:
        if hasattr(value, "requires_grad"):
            value = as_array(value)
        if isinstance(value, _SCALARS):
            return 0, 0, [float(value)]
        if isinstance(value, np.ndarray | list | tuple) and 0 < np.size(value) <= MAX_NUMBERS:
            array = np.asarray(value)
            if array.dtype.kind in "biuf":
                rows = array.size // array.shape[-1] if array.ndim > 1 else 0
                return (
                    rows,
                    array.shape[-1] if array.ndim else 0,
                    array.astype(float).ravel().tolist(),
                )
    except (ValueError, TypeError, OverflowError, RuntimeError):  # ragged, huge, or of tensors
        pass
    return 0, UNREAD, []
