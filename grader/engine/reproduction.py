"""Writes the few lines of Python that make a failing call again."""

from __future__ import annotations

import ast
import json
from pathlib import Path
from typing import Any

import numpy as np

from ..checks.cases import Run
from ..course import Exercise
from ..results import Result
from ..submission.files import kind_of

MAX_LITERAL_LENGTH = 300
LOAD = "from grader.practice import load"
IN_NOTEBOOK = "# In your notebook, after running its cells"


def reproduction(exercise: Exercise, run: Run, file: str) -> str:
    name = exercise.name
    # A plain import would miss a renamed file, run its demos, and go stale after an edit.
    loading = [LOAD, f'{name} = load("{name}")'] if kind_of(file) == "py" else [IN_NOTEBOOK]
    literals = [_literal(argument) for argument in run.call.arguments]
    if None not in literals and len(text := ", ".join(map(str, literals))) <= MAX_LITERAL_LENGTH:
        imports = ["import numpy as np"] * ("np." in text)
        return "\n".join([*imports, *loading, f"print({name}({text}))"])
    shown = f"{name}(*arguments)"
    if run.call.repeat:
        shown = f"[int({shown}) for _ in range({run.call.repeat})]"
    return "\n".join(
        [
            *loading,
            "from grader.practice import case",
            f'arguments = case("{name}", "{run.scenario.name}", {run.seed}, {run.number})',
            f"print({shown})",
        ]
    )


def point_at(result: Result, path: Path) -> None:
    """Makes the lines load the work at `path`, and not that in the workspace."""
    place = json.dumps(path.as_posix(), ensure_ascii=False)
    for exercise in result.exercises:
        usual = f'{LOAD}\n{exercise.name} = load("{exercise.name}"'
        for check in exercise.checks:
            lines = check.reproduce.replace(IN_NOTEBOOK, f"{usual})")
            check.reproduce = lines.replace(usual, f"{usual}, {place}")


def _literal(value: Any) -> str | None:
    """None unless Python reads the text back as the same value, of the same type."""
    if isinstance(value, np.ndarray):
        items = _literal(value.tolist())
        again = np.array(value.tolist())
        same = (again.dtype, again.shape) == (value.dtype, value.shape)
        return f"np.array({items})" if items and same else None
    try:
        ast.literal_eval(repr(value))
    except (ValueError, SyntaxError):
        return None
    return repr(value)
