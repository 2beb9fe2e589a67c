"""Grades functions as they stand in a running Python, such as a notebook's kernel."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..course import Exercise
from ..engine import grade_function
from ..engine.grading import ungraded
from ..errors import UngradableError
from ..results import ExerciseResult
from ..sandbox.host import Sandbox
from ..submission import Submission
from .snapshot import NotCopyable, definition, snapshot


def grade_live(
    exercise: Exercise, namespace: Mapping[str, Any], sandbox: Sandbox, seed: int
) -> ExerciseResult:
    history = namespace.get("In")
    history = history if isinstance(history, list) else []
    function = namespace.get(exercise.name)
    if not callable(function):
        return _undefined(exercise, namespace, history)
    file, line, code = definition(function, history)
    if _is_stub(exercise, code):
        result = ungraded(exercise, "not_started", "Not started.")
    else:
        try:
            result = _grade_copy(exercise, namespace, history, sandbox, seed)
        except NotCopyable as error:
            return _grade_history(exercise, history, sandbox, seed, str(error))
    return replace(result, file=file, line=line, code=code)


def _grade_copy(
    exercise: Exercise,
    namespace: Mapping[str, Any],
    history: Sequence[str],
    sandbox: Sandbox,
    seed: int,
) -> ExerciseResult:
    program = snapshot(exercise.name, namespace, history)
    with sandbox.open(program) as runner:
        if runner.notes:
            raise NotCopyable(runner.notes[0])
        return grade_function(exercise, runner, seed, source=program.text)


def _grade_history(
    exercise: Exercise, history: Sequence[str], sandbox: Sandbox, seed: int, why: str
) -> ExerciseResult:
    """What cannot be copied is made anew from the cells that have run, as it is at marking."""
    submission = _as_notebook(exercise, history)
    if submission and (answer := submission.find(exercise.name)):
        program = answer.program
        with sandbox.open(program) as runner:
            return grade_function(exercise, runner, seed, source=program.text)
    message = f"It uses something that cannot be copied for checking: {why}"
    return ungraded(exercise, "error", f"{message}\n\nSave your work and run `grade submit`.")


def _undefined(
    exercise: Exercise, namespace: Mapping[str, Any], history: Sequence[str]
) -> ExerciseResult:
    name = exercise.name
    if name in namespace:
        kind = type(namespace[name]).__name__
        message = f"`{name}` now holds a value of type {kind}. Run the function's cell again."
        return ungraded(exercise, "failed", message)
    submission = _as_notebook(exercise, history)
    answer = submission.find(name) if submission else None
    if answer and answer.problem:
        return ungraded(exercise, "failed", answer.problem)
    close = submission.near_misses(name) if submission else []
    advice = f"If `{close[0]}` is meant to be it, rename that." if close else "Run its cell first."
    return ungraded(exercise, "not_started", f"There is no function `{name}` yet. {advice}")


def _is_stub(exercise: Exercise, code: str) -> bool:
    submission = _as_notebook(exercise, [textwrap.dedent(code)])
    answer = submission.find(exercise.name) if submission else None
    return bool(answer and not answer.started)


def _as_notebook(exercise: Exercise, history: Sequence[str]) -> Submission | None:
    # Cell 0 of IPython's history is empty, and a notebook's cells count from 1.
    texts = history[1:] if history and not history[0] else history
    notebook = json.dumps({"cells": [{"source": text} for text in texts]})
    try:
        return Submission({"kernel.ipynb": notebook.encode()}, exercise.course.modules)
    except UngradableError:
        return None
