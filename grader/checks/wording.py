"""Puts cases and results into words and tables that a student can check by hand."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import compress
from typing import Any

import numpy as np

from ..drivers.networks.inputs import Batch, Tensor
from ..environments.problems import Problem
from ..reports.text import plural
from ..results import Chart
from ..sandbox.calls import Rng, Seed
from ..sandbox.plain_data import to_plain
from .base import Trial
from .entries import Entries, numbers_in
from .policies import EpsilonGreedy, Greedy, WrongState, wrong_states
from .runs import Run
from .tape import Tape
from .values import split

MAX_SHOWN_NUMBERS = 24
MAX_SHOWN_STEPS = 16
MAX_SHOWN_ENTRIES = 4
MAX_CHARTED_ENTRIES = 24


def number(value: float, digits: int = 6) -> str:
    """Return a number with so many significant digits, and never as -0."""
    return f"{value + 0.0:.{digits}g}"


def show(value: Any) -> str:
    """Return an argument or a result in a few characters."""
    if isinstance(value, Tensor):
        value = value.values.tolist()
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value.item()
    if isinstance(value, list | tuple | Mapping | np.ndarray) and not isinstance(value, Batch):
        return _show_container(value)
    if isinstance(value, str):
        return f"{str(value)!r:.60}"
    if isinstance(value, float | np.floating):
        return number(float(value))
    if callable(value) and "__str__" not in vars(type(value)):
        return f"<{type(value).__name__}>"
    return f"{value!s:.60}"


def _show_container(value: Any) -> str:
    if len(value) > MAX_SHOWN_NUMBERS or len(numbers_in(to_plain(value))) > MAX_SHOWN_NUMBERS:
        with suppress(ValueError, TypeError):
            return f"({' by '.join(map(str, np.asarray(value, dtype=float).shape))} numbers)"
        return f"({plural(len(value), 'item')})"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{show(key)}: {show(item)}" for key, item in value.items()) + "}"
    items = ", ".join(map(show, value))
    if isinstance(value, tuple):
        return f"({items},)" if len(value) == 1 else f"({items})"
    return f"[{items}]"


def table(rows: Sequence[Sequence[str]]) -> str:
    """Return the rows as an indented table, with all columns but the first aligned right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "   ".join([f"    {row[0]:{widths[0]}}", *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in rows
    )


def called_with(run: Run) -> str:
    """Return a paragraph that shows the run's arguments."""
    given = zip(run.call.names, run.call.arguments, strict=True)
    shown = [f"{n} = {show(x)}" for n, x in given if not isinstance(x, Problem | Rng | Seed)]
    long = [text for text in shown if "[" in text or "{" in text]
    lines = filter(None, [*long, ", ".join(text for text in shown if text not in long)])
    settings = textwrap.indent("\n".join(lines), "    ")
    if description := getattr(run.call.driver, "description", ""):
        return f"{description}\n{settings}".rstrip()
    return f"It was called with:\n{settings}"


def experience(tape: Tape, until: int | None = None) -> str:
    """Return the steps before `until`, or all of them, if they are few enough to read."""
    count = len(tape.steps) if until is None else until
    if count > MAX_SHOWN_STEPS:
        episodes = sum(episode.start < count for episode in tape.episodes)
        return f"It took {plural(count, 'step')} in {plural(episodes, 'episode')}."
    rows = [["episode", "state", "action", "reward", "next state", ""]]
    for episode, steps in enumerate(tape.episodes, 1):
        for t in range(steps.start, min(steps.stop, count)):
            following, reward, terminated, truncated = tape.steps[t]
            ending = " and ".join(compress(("terminated", "truncated"), (terminated, truncated)))
            step = map(show, (tape.states[t], tape.actions[t], reward, following))
            rows.append([str(episode) if t == steps.start else "", *step, ending])
    return f"It took these steps:\n{table(rows)}"


def entry_name(name: str, index: Sequence[int]) -> str:
    """Return an array's entry as code would write it, such as `Q[0, 1]`."""
    return f"{name}[{', '.join(map(str, index))}]" if len(index) else name


def _label(name: str, part: np.ndarray, index: Sequence[int]) -> str:
    return part.label(name, index[0]) if isinstance(part, Entries) else entry_name(name, index)


def result_differences(
    trial: Trial,
    run: Run,
    actual: Sequence[np.ndarray],
    expected: Sequence[np.ndarray],
    wrong: Sequence[np.ndarray],
) -> str:
    """Return the entries that differ, and a state in which a returned policy is wrong."""
    results, paragraphs, wrong = run.scenario.results, [], list(wrong)
    for greedy in run.scenario.policies:
        index = results.index(greedy)
        found = wrong_states(greedy, split(run.outcome.value, len(results)), run.policy_context)
        if found and wrong[index].any():
            paragraphs.append(_wrong_policy(greedy, found))
        wrong[index] = np.zeros_like(wrong[index])
    if any(part.any() for part in wrong):
        paragraphs.insert(0, differences(trial.result_names(run), actual, expected, wrong))
    return "\n\n".join(paragraphs)


def _wrong_policy(greedy: Greedy, found: Sequence[WrongState]) -> str:
    def shown(row: Any) -> str:
        is_numbered = isinstance(row, dict) and list(row) == list(range(len(row)))
        return "nothing" if row is None else show(list(row.values()) if is_numbered else row)

    first, kind = found[0], "ε-greedy" if isinstance(greedy, EpsilonGreedy) else "greedy"
    rows = [
        ["the action values", shown(first.values)],
        [f"your {greedy.name}", shown(first.given)],
        ["a right answer", shown(first.right)],
    ]
    where = f"{plural(len(found), 'state')}, such as" if found[1:] else "state"
    return f"Your {greedy.name} is not {kind} in {where} {show(first.state)}:\n{table(rows)}"


def differences(
    names: Sequence[str],
    actual: Sequence[np.ndarray],
    expected: Sequence[np.ndarray],
    wrong: Sequence[np.ndarray],
) -> str:
    """Return a table of the first entries that are `wrong`, beside the expected ones."""
    if len(names) < len(actual):
        names = [f"{names[0]}[{part}]" for part in range(len(actual))]
    entries = [
        (_label(names[part], mine, index), mine[index], expected[part][index])
        for part, mine in enumerate(actual)
        for index in map(tuple, np.argwhere(wrong[part]).tolist())
    ]
    rows = [["", "yours", "expected"]]
    for name, mine, right in entries[:MAX_SHOWN_ENTRIES]:
        digits = 6 if number(mine) != number(right) else 10
        rows.append([name, number(mine, digits), number(right, digits)])
    text = f"The result:\n{table(rows)}"
    if len(entries) > MAX_SHOWN_ENTRIES:
        text += f"\n    and {len(entries) - MAX_SHOWN_ENTRIES:,} more that differ"
    return text


def headline(actual: Sequence[np.ndarray], otherwise: str) -> str:
    """Return a warning if the result holds NaN or infinity, and else the given sentence."""
    if all(np.isfinite(part).all() for part in actual):
        return otherwise
    return "Your result holds NaN or infinity. Look for a division by zero, such as an empty mean."


def estimates_chart(name: str, actual: np.ndarray, expected: np.ndarray, band: Any) -> Chart | None:
    """Return a chart of the estimates and their band, if they are few and finite."""
    labelled = actual
    if isinstance(actual, Entries):  # its last entry stands for no key, unless there is a stray one
        count = len(actual.spellings)
        actual, expected, band = (
            np.broadcast_to(each, actual.shape)[:count] for each in (actual, expected, band)
        )
    if not 1 < actual.size <= MAX_CHARTED_ENTRIES or not np.isfinite(actual).all():
        return None
    labels = [_label(name, labelled, index) for index in np.ndindex(actual.shape)]
    margin = np.broadcast_to(band, actual.shape)
    return Chart("estimates", labels, *(a.ravel().tolist() for a in (actual, expected, margin)))
