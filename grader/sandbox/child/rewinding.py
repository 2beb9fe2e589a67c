"""Finds the places in a file at which its function stood as its author meant it.

Students reuse names further down: a helper's for a variable, or a constant's for an experiment.
"""

from __future__ import annotations


class Timeline:
    """Follows the statements of the function's file as they run."""

    def __init__(self) -> None:
        self._current = self._last_change = -1
        self._definition: int | None = None
        self._first_call: int | None = None
        self._first_unfinished: int | None = None

    def begin(self, statement: int, is_harmless: bool) -> None:
        """Note that a statement starts. A harmless one, such as a new `def`, changes nothing."""
        self._current = statement
        if not is_harmless:
            self._last_change = statement

    def defined(self) -> None:
        """Note that the statement defined the function anew. Only its last definition counts."""
        self._definition, self._first_call, self._first_unfinished = self._current, None, None

    def called(self) -> None:
        """Note that the statement called the function."""
        if self._first_call is None:
            self._first_call = self._current

    def unfinished(self) -> None:
        """Note that the statement failed or was cut short, perhaps before it made a call."""
        if self._first_call is None and self._first_unfinished is None:
            self._first_unfinished = self._current

    def rewind_points(self) -> list[int]:
        """Return the statements after which the function is worth trying.

        They are its first call, or else its definition, and an earlier statement that may have
        meant to call it. Those after which nothing was changed are left out.
        """
        first = self._definition if self._first_call is None else self._first_call
        points = [first, self._first_unfinished]
        return [point for point in points if point is not None and point < self._last_change]
