"""Writes the few lines of Python that make a failing call again."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..checks.cases import Run
from ..course import Exercise

MAX_LITERAL_LENGTH = 300


def reproduction(exercise: Exercise, run: Run, file: str) -> str:
    name = exercise.name
    usual_place = file.rpartition("/")[2] == f"{exercise.module}.py"
    load = f"from exercises.{exercise.module} import {name}" if usual_place else f"# your {name}"
    literals = [_literal(argument) for argument in run.call.arguments]
    if None not in literals and len(text := ", ".join(map(str, literals))) <= MAX_LITERAL_LENGTH:
        imports = ["import numpy as np"] * ("np." in text)
        return "\n".join([*imports, load, f"print({name}({text}))"])
    shown = f"{name}(*arguments)"
    if run.call.repeat:
        shown = f"[int({shown}) for _ in range({run.call.repeat})]"
    return "\n".join(
        [
            "from grader.practice import case",
            load,
            f'arguments = case("{name}", "{run.scenario.name}", {run.seed}, {run.number})',
            f"print({shown})",
        ]
    )


def _literal(value: Any) -> str | None:
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    return repr(value) if type(value) in (int, float, bool, list) else None
