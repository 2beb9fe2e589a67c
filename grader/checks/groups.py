"""Groups of checks that are marked apart, such as those of each method of a class."""

from __future__ import annotations

import math
from collections.abc import Sequence
from copy import copy

from .base import Check


def group(name: str, checks: Sequence[Check], weight: float = 1) -> list[Check]:
    """Return copies of the checks that share this weight, and are marked apart from the others.

    A fault that no known mistake explains then costs at most the points of its own group.
    """
    if not (isinstance(checks, list | tuple) and all(isinstance(c, Check) for c in checks)):
        raise TypeError(f"group {name!r}: expected a list of checks")
    if not (checks and isinstance(weight, int | float) and 0 < weight < math.inf):
        raise ValueError(f"group {name!r}: needs a check, and a weight above 0")
    copies, total = [copy(check) for check in checks], sum(check.weight for check in checks)
    for check in copies:
        check.group, check.weight = name, weight * check.weight / total
    return copies
