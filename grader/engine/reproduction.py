"""Writes the few lines of Python that make a failing call again."""

from __future__ import annotations

import ast
import json
from pathlib import Path
from typing import Any

import numpy as np

from ..checks.runs import Run
from ..course import Exercise
from ..results import Result
from ..sandbox.calls import Seed

MAX_LITERAL_LENGTH = 300


def reproduction(exercise: Exercise, run: Run, file: str) -> str:
    """Return the lines to paste that make the run's call, or "" if none can.

    `file` is where the function stands, and is empty for one in a running kernel.
    """
    name = exercise.name
    # A plain import would miss a renamed file, run its demos, and go stale after an edit.
    helpers = ["load"] if file else []
    lines = [f'{name} = load("{name}")'] if file else []
    declared = {s.name for check in exercise.checks for s in (*check.scenarios, *check.probes)}
    literals = [_literal(argument) for argument in run.call.arguments]
    text = ", ".join(map(str, literals))
    which = f'"{name}", "{run.scenario.name}", {run.seed}, {run.number}'
    is_plain = not (run.call.driver or run.call.keywords or Seed in map(type, run.call.arguments))
    if is_plain and None not in literals and len(text) <= MAX_LITERAL_LENGTH:
        imports = ["import numpy as np"] if "np." in text else []
        shown = f"{name}({text})"
    elif run.scenario.name not in declared:
        return ""  # a plain check made this call up as it went
    elif not is_plain:
        helpers.append("run_case")
        imports, shown = [], f"run_case({name}, {which})"
    else:
        helpers.insert(0, "case")
        lines.append(f"arguments = case({which})")
        imports, shown = [], f"{name}(*arguments)"
        if run.call.repeat:
            shown = f"[int({shown}) for _ in range({run.call.repeat})]"
    if helpers:
        imports.append(f"from grader.practice import {', '.join(helpers)}")
    return "\n".join([*imports, *lines, f"print({shown})"])


def point_at(result: Result, path: Path) -> None:
    """Make the lines load the work at `path`, and not that in the workspace."""
    place = json.dumps(path.as_posix(), ensure_ascii=False)
    for exercise in result.exercises:
        usual = f'load("{exercise.name}"'
        for check in exercise.checks:
            check.reproduce = check.reproduce.replace(usual, f"{usual}, {place}")


def _literal(value: Any) -> str | None:
    """Return the value as source, or None unless that reads back with the same value and type."""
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
