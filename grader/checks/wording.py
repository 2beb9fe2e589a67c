"""Puts cases and results into words and tables that a student can check by hand."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..drivers.networks.inputs import Batch, Tensor
from ..environments.problems import Problem
from ..reports.text import plural
from ..results import Chart
from ..sandbox.calls import Rng, Seed

if TYPE_CHECKING:
    from .base import Trial
    from .cases import Run
    from .tape import Tape

MAX_SHOWN_NUMBERS = 24
MAX_SHOWN_STEPS = 16
MAX_SHOWN_ENTRIES = 4
MAX_CHARTED_ENTRIES = 24


def number(value: float, digits: int = 6) -> str:
    return f"{value + 0.0:.{digits}g}"


def show(value: Any) -> str:
    if isinstance(value, Tensor):
        value = value.values.tolist()
    if isinstance(value, list | tuple | np.ndarray) and not isinstance(value, Batch):
        if np.size(value) > MAX_SHOWN_NUMBERS:
            return f"({' by '.join(map(str, np.shape(value)))} numbers)"
        return f"[{', '.join(map(show, value))}]"
    if isinstance(value, float):
        return number(value)
    if callable(value) and "__str__" not in vars(type(value)):
        return f"<{type(value).__name__}>"
    return f"{value!s:.60}"


def table(rows: Sequence[Sequence[str]]) -> str:
    """Indented, with the first column to the left and the rest to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "   ".join([f"    {row[0]:{widths[0]}}", *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in rows
    )


def called_with(trial: Trial, run: Run) -> str:
    given = zip(run.call.names, run.call.arguments, strict=True)
    shown = [f"{n} = {show(x)}" for n, x in given if not isinstance(x, Problem | Rng | Seed)]
    short = ", ".join(text for text in shown if "[" not in text)
    lines = filter(None, [*(text for text in shown if "[" in text), short])
    settings = textwrap.indent("\n".join(lines), "    ")
    if description := getattr(run.call.driver, "description", ""):
        return f"{description}\n{settings}".rstrip()
    return f"It was called with:\n{settings}"


def experience(tape: Tape, until: int | None = None) -> str:
    """The steps before `until`, or all of them, if they are few enough to read."""
    count = len(tape.steps) if until is None else until
    if count > MAX_SHOWN_STEPS:
        episodes = sum(episode.start < count for episode in tape.episodes)
        return f"It took {plural(count, 'step')} in {plural(episodes, 'episode')}."
    rows = [["episode", "state", "action", "reward", "next state", ""]]
    for episode, steps in enumerate(tape.episodes, 1):
        for t in range(steps.start, min(steps.stop, count)):
            following, reward, terminated, truncated = tape.steps[t]
            ending = " and ".join(["terminated"] * terminated + ["truncated"] * truncated)
            step = map(show, (tape.states[t], tape.actions[t], reward, following))
            rows.append([str(episode) if t == steps.start else "", *step, ending])
    return f"It took these steps:\n{table(rows)}"


def entry_name(name: str, index: Sequence[int]) -> str:
    return f"{name}[{', '.join(map(str, index))}]" if len(index) else name


def differences(
    names: Sequence[str],
    actual: Sequence[np.ndarray],
    expected: Sequence[np.ndarray],
    wrong: Sequence[np.ndarray],
) -> str:
    entries = [
        (entry_name(names[min(part, len(names) - 1)], index), mine[index], expected[part][index])
        for part, mine in enumerate(actual)
        for index in map(tuple, np.argwhere(wrong[part]).tolist())
    ]
    rows = [["", "yours", "expected"]]
    for name, mine, right in entries[:MAX_SHOWN_ENTRIES]:
        digits = 6 if number(mine) != number(right) else 10
        rows.append([name, number(mine, digits), number(right, digits)])
    more = len(entries) - MAX_SHOWN_ENTRIES
    return "The result:\n" + table(rows) + (f"\n    and {more:,} more that differ" * (more > 0))


def headline(actual: Sequence[np.ndarray], otherwise: str) -> str:
    if all(np.isfinite(part).all() for part in actual):
        return otherwise
    return "Your result holds NaN or infinity. Look for a division by zero, such as an empty mean."


def estimates_chart(name: str, actual: np.ndarray, expected: np.ndarray, band: Any) -> Chart | None:
    if not 1 < actual.size <= MAX_CHARTED_ENTRIES or not np.isfinite(actual).all():
        return None
    labels = [entry_name(name, index) for index in np.ndindex(actual.shape)]
    margin = np.broadcast_to(band, actual.shape)
    return Chart("estimates", labels, *(a.ravel().tolist() for a in (actual, expected, margin)))
