"""Checks that only the marking runs. A student's kit has neither their code nor their answers."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from typing import overload

from .base import Check, Finding, Trial
from .solution import Solution


@overload
def withheld(checks: Check, /) -> Check: ...
@overload
def withheld(checks: Iterable[Check], /) -> list[Check]: ...
def withheld(checks: Check | Iterable[Check], /) -> Check | list[Check]:
    """Return the check, or the list of checks, marked to be left out of the kit."""
    if isinstance(checks, Check):
        marked = copy.copy(checks)
        marked.is_withheld = True
        return marked
    if not isinstance(checks, Iterable) or isinstance(checks, str):
        raise TypeError("withheld takes a check or a list of checks. @withheld goes above @check")
    return [withheld(each) for each in checks]


class LeftToMarking(Check):
    """Stands, with no points, in a kit for an exercise whose checks are all withheld."""

    def __init__(self) -> None:
        super().__init__("is begun (all checks run at marking)", [], 1, [])

    def examine(self, trial: Trial, solution: Solution) -> Finding | None:
        return None
