"""What a failure's lines to paste import, to make the very call that the grader made."""

from __future__ import annotations

from typing import Any

from .course import find_course
from .course.settings import suggestion
from .errors import InputError
from .sandbox.execution import prepare


def case(exercise: str, scenario: str, seed: int, number: int) -> list[Any]:
    """The arguments of one call. Also seeds `random` and `np.random` as they were for it."""
    [chosen] = find_course().select(only=[exercise])
    scenarios = {s.name: s for check in chosen.checks for s in (*check.scenarios, *check.probes)}
    if scenario not in scenarios:
        raise InputError(f"{exercise} has no cases {scenario!r}.{suggestion(scenario, scenarios)}")
    _, call = scenarios[scenario].calls(chosen.parameters, seed)[number]
    return prepare(call)
