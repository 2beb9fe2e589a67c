"""Gives an exercise's hints one at a time, gentlest first."""

from __future__ import annotations

import contextlib
import json
from pathlib import Path

from ..course import Assignment, Exercise
from ..course.discovery import WORKSPACE_RECORD
from ..course.settings import FORMAT, read_settings, refuse_unknown, require
from ..disk import read_versioned, write_whole
from ..errors import CourseError

MEMORY = WORKSPACE_RECORD.with_name("hints.json")


def read_hints(assignment: Assignment) -> dict[str, list[str]]:
    """Return the hints of each exercise of the assignment that has some."""
    path = assignment.folder / "hints.toml"
    hints = read_settings(path) if path.exists() else {}
    hints = {name: each for name, each in hints.items() if not assignment.course.is_dropped(name)}
    refuse_unknown(hints, [exercise.name for exercise in assignment.exercises], path)
    for name in hints:
        for number, hint in enumerate(require(hints, name, list, path), 1):
            if not (isinstance(hint, str) and hint.strip()):
                raise CourseError(f"{path}: {name}: hint {number}: expected text, found {hint!r}")
    return hints


def next_hints(
    exercise: Exercise, workspace: Path, how_to_ask: str, lesson: str = "", advance: bool = True
) -> list[str]:
    """Return paragraphs: the hints given so far, one more, and a last one on what to do then.

    Without `advance`, one more is given only if it is the first. `lesson` says where that is.
    """
    hints = read_hints(exercise.assignment).get(exercise.name, [])
    lesson = lesson or f"lessons/{exercise.assignment.name}.md"
    if not hints:
        return [f"{exercise.name} has no hints. See its docstring, and {lesson}."]
    given = _recall(workspace)
    count = given.get(exercise.name, 0)
    count = given[exercise.name] = min(count + 1 if advance or not count else count, len(hints))
    with contextlib.suppress(OSError):  # a read-only folder must not keep a hint back
        write_whole(workspace / MEMORY, json.dumps({"format": FORMAT, "given": given}).encode())
    shown = [f"Hint {n} of {len(hints)}: {hint}" for n, hint in enumerate(hints[:count], 1)]
    if count < len(hints):
        return [*shown, f"Try that first. For the next hint, run `{how_to_ask}` again."]
    return [*shown, f"That was the last hint. The ideas behind it are in {lesson}."]


def _recall(workspace: Path) -> dict[str, int]:
    """Return how many hints each exercise has had. After damage to the file, they start again."""
    try:
        given = read_versioned(workspace / MEMORY, FORMAT)["given"]
        return {name: n for name, n in given.items() if type(n) is int and n > 0}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}
