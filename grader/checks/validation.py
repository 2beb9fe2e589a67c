"""Finds an author's errors in the list of an exercise's checks."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from ..errors import CourseError, suggestion
from .base import Check
from .cases import Scenario


def validate(checks: Sequence[Any], where: str) -> None:
    """Raise `CourseError`, starting with `where`, unless these are checks that can run in order."""
    earlier: dict[str, Check] = {}
    scenarios: dict[str, Scenario] = {}
    for check in checks:
        if not isinstance(check, Check):
            raise CourseError(f"{where}: expected checks, but found {check!r:.60}")
        _validate_fields(check, earlier, f"{where}: {check.name}")
        _validate_needs(check, earlier, f"{where}: {check.name}")
        for scenario in check.scenarios:
            if scenarios.setdefault(scenario.name, scenario) != scenario:
                raise CourseError(f"{where}: two different scenarios are named {scenario.name!r}")
        earlier[check.name] = check
    if not earlier:
        raise CourseError(f"{where}: needs at least one check")


def _validate_fields(check: Check, earlier: dict[str, Check], where: str) -> None:
    has_weight = isinstance(check.weight, int | float) and 0 < check.weight < math.inf
    if not isinstance(check.name, str) or check.name in earlier or not has_weight:
        raise CourseError(f"{where}: needs its own name and a weight above 0")
    for field, kind in (("needs", str), ("scenarios", Scenario)):
        given = getattr(check, field)
        if not isinstance(given, list | tuple) or not all(isinstance(x, kind) for x in given):
            wanted = "names" if kind is str else "Scenario(name, generate)"
            raise CourseError(f"{where}: {field}: expected a list of {wanted}")


def _validate_needs(check: Check, earlier: dict[str, Check], where: str) -> None:
    # A scenario that waits for another check is left out when that fails.
    always_run = [s for s in check.scenarios if s.needs in (None, check.name, *check.needs)]
    if not (always_run or check.makes_own_cases):
        raise CourseError(f"{where}: needs a scenario that always runs")
    awaited = [s.needs for s in check.scenarios if s.needs is not None and s.needs != check.name]
    names = list(earlier)
    for needed in [*check.needs, *awaited]:
        if needed not in names:
            hint = suggestion(str(needed), names) if names else ""
            raise CourseError(f"{where}: needs: no earlier check is {needed!r}.{hint}")
        if earlier[needed].is_withheld and not check.is_withheld:
            raise CourseError(f"{where}: needs {needed!r}, so withhold it too")
