"""Asks the reference, its readings and the known mistakes what a kit's checks may ask them."""

from __future__ import annotations

import gc
import json
from collections.abc import Mapping, Sequence
from typing import Any

from ..checks import Check
from ..checks.solution import Solution
from ..course import Exercise
from ..engine.live_key import LiveKey
from ..errors import CourseError
from ..recorded.answers import NUDGES, AnswerSheet
from ..recorded.record import FORMAT, INDEX, RIGHT, sealed, sheet_name
from .archives import zipped
from .choosing import CaseChooser, Choice
from .mistakes import MistakeRecorder
from .sheets import SheetWriter

Choices = Mapping[str, Sequence[Choice]]  # by scenario


def record(exercise: Exercise) -> bytes:
    """Return the file of the exercise's answers. The same course always gives the same file."""
    gc.disable()  # the replays are kept until the end, so searching them for garbage is wasted
    try:
        sheets = _sheets(exercise)
    except CourseError:
        raise
    except Exception as error:
        raise CourseError(
            f"{exercise.name}: the reference or its checks raised {error!r}. "
            f"`grade reference --only {exercise.name}` tells more."
        ) from error
    finally:
        gc.enable()
    compact = json.JSONEncoder(separators=(",", ":")).encode
    files = {name: compact(sheet).encode() for name, sheet in sheets.items()}
    return sealed(exercise.name, zipped(files))


def _sheets(exercise: Exercise) -> dict[str, Any]:
    key = LiveKey(exercise)
    # A check that no mistake could explain asks no solution either, and runs in full in a kit.
    checks = [check for check in exercise.checks if check.sign and not check.is_withheld]
    readings = {check.sign: list(key.other_readings(check.sign)) for check in checks}
    chooser = CaseChooser(exercise, [key.right, *(r for each in readings.values() for r in each)])
    drawn = {s.name for check in checks if check.statistical for s in check.scenarios}
    scenarios = {scenario.name: scenario for check in checks for scenario in check.scenarios}
    choices = {name: chooser.choose(each, name in drawn) for name, each in scenarios.items()}

    right = {RIGHT: (key.right, checks)}
    index: dict[str, Any] = {"format": FORMAT, "readings": {}, "mistakes": {}}
    sheets: dict[str, Any] = {INDEX: index}
    for sign, solutions in readings.items():
        signed = [check for check in checks if check.sign == sign]
        labelled = {f"{sign}-reading-{k}": (each, signed) for k, each in enumerate(solutions)}
        right |= labelled
        index["readings"][str(sign)], index["mistakes"][str(sign)] = list(labelled), []
        recorder = MistakeRecorder(signed, choices, key.right)
        for k, hypothesis in enumerate(key.mistakes(sign)):
            name, mistake = hypothesis.names[0], hypothesis.solution
            index["mistakes"][str(sign)].append([name, label := f"{sign}-mistake-{k}"])
            sheets[sheet_name(label, 0)] = recorder.sheet(mistake)
    for label, (solution, served) in right.items():
        for nudge in (0, *NUDGES):
            sheets[sheet_name(label, nudge)] = _right_sheet(solution, served, choices, nudge)

    unchecked = [c for c in checks if c.scenarios and not _is_served(c, choices)]
    index["picks"] = {name: [choice.pick for choice in each] for name, each in choices.items()}
    if held := [check for check in exercise.checks if check.is_withheld]:
        index["withheld"] = round(sum(map(exercise.points_for, held)), 2)
        # In a group, a check's weight depends on the others, which the kit may lack.
        index["weights"] = {c.name: c.weight for c in exercise.checks if not c.is_withheld}
    index["nudged"] = list(right)
    index["unchecked"] = [check.name for check in unchecked]
    index["shortened"] = [
        check.name
        for check in checks
        if check not in unchecked and any(s.name in chooser.shortened for s in check.scenarios)
    ]
    return sheets


def _is_served(check: Check, choices: Choices) -> bool:
    """Return whether any recorded case holds what the check compares."""
    recorded = [choice for scenario in check.scenarios for choice in choices[scenario.name]]
    return any(check.statistical or choice.has_result for choice in recorded)


def _right_sheet(
    solution: Solution, checks: Sequence[Check], choices: Choices, nudge: int
) -> AnswerSheet:
    sheet = SheetWriter()
    # Those that test the draws come last, so that a scenario which both use keeps its draws.
    ordered = sorted(checks, key=lambda check: check.statistical)
    drawn = {s.name: check.statistical for check in ordered for s in check.scenarios}
    for name, with_draws in drawn.items():
        for choice in choices[name]:
            for run in choice.leaves:
                if choice.tree:
                    sheet.add_leaf(run, solution.candidates(run, nudge), with_draws)
                elif run.plays:
                    sheet.add_quadratic(run, solution, nudge)
                elif not nudge:
                    sheet.add_answer(run, solution)
    return sheet.finish()
