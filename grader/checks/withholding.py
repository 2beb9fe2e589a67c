"""Checks that only the marking runs. A student's kit has neither their code nor their answers."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from typing import overload

from .base import Check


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
