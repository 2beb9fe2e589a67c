"""What a notebook imports as `grade`: `grade.check("sarsa")` and `grade.hint("sarsa")`."""

from __future__ import annotations

import atexit
import sys
from collections.abc import Callable
from typing import Any

import click

from ..course import Course, Exercise, find_course
from ..engine import grade_submission
from ..errors import InputError
from ..reports import terminal
from ..reports.html import STATUS_WORDS
from ..reports.templating import template
from ..results import Result
from ..sandbox.host import Sandbox
from ..seeds import fresh_seed
from .hints import next_hints
from .kernel import follow_cells, live_submission, running_shell
from .location import workspace_root
from .worksheet import EARLIER_HEADING

__all__ = ["check", "hint"]

Name = str | Callable[..., Any]

follow_cells()


def check(*names: Name, seed: int | None = None) -> None:
    """Check the functions that the cells run so far define, and show the result.

    A name is an exercise or an assignment. Without one, every exercise that is defined is checked.
    """
    namespace = sys._getframe(1).f_globals
    try:
        course = find_course()
        defined = [name for name in course.exercises if name in namespace]
        exercises = course.select(only=course.named([*map(_text, names)]) or defined)
        seed = fresh_seed() if seed is None else seed
        submission = live_submission(course, namespace)
        result = grade_submission(exercises, submission, _sandbox(course), seed)
    except InputError as error:
        return _say([str(error)])
    except BaseException:  # such as Jupyter's stop button, which may cut a message short
        _close_sandboxes()
        raise
    if result.has_error:
        _close_sandboxes()
    advice = _advice(result, exercises)
    text = terminal.render(result, {e.name: e.assignment.title for e in exercises}, advice=advice)
    _show(click.unstyle(text), result=result, paragraphs=[advice] * bool(advice))


def hint(name: Name) -> None:
    """Show the next hint for an exercise."""
    try:
        [exercise] = find_course().select(only=[_text(name)])
        _say(next_hints(exercise, workspace_root(), f'grade.hint("{exercise.name}")'))
    except InputError as error:
        _say([str(error)])


def _text(name: Name) -> str:
    return getattr(name, "__name__", str(name))


def _advice(result: Result, exercises: list[Exercise]) -> str:
    for graded, exercise in zip(result.exercises, exercises, strict=True):
        if graded.status == "blocked":
            return (
                "Write the function that it calls, and run that cell. If you wrote it in an "
                f'earlier assignment, paste it over its stub under "{EARLIER_HEADING}".'
            )
        if graded.status == "failed":
            return (
                f"Run the cell of `{exercise.name}` after each change, and check again. "
                f'If you are stuck: `grade.hint("{exercise.name}")`'
            )
    return ""


def _say(paragraphs: list[str]) -> None:
    _show("\n\n".join(paragraphs), result=None, paragraphs=paragraphs)


def _show(text: str, **fields: Any) -> None:
    if not running_shell():
        click.echo(text)
        return
    page = template("inline.html").render(words=STATUS_WORDS, marks=terminal.MARKS, **fields)
    sys.modules["IPython"].display.display({"text/html": page, "text/plain": text}, raw=True)


# Kept open between checks, so that only the first pays for starting Python.
_open: dict[Course, Sandbox] = {}


def _sandbox(course: Course) -> Sandbox:
    if course not in _open:
        _open[course] = Sandbox([course.root])
    return _open[course]


@atexit.register
def _close_sandboxes() -> None:
    while _open:
        _open.popitem()[1].close()
