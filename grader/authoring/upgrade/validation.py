"""Tries a plan on a scratch copy, and holds back the changes that would break the course."""

from __future__ import annotations

import os
import tempfile
from collections import defaultdict
from pathlib import Path

from ...course import Course
from ...disk import write_new
from ...errors import InputError
from ..proofreading import read_assignment, read_course
from .planning import UpgradePlan

WHOLE_COURSE = ""


def load_errors(root: Path) -> dict[str, str]:
    """Return why the course does not load, by assignment or under WHOLE_COURSE."""
    errors = {}
    try:
        course = Course(root)
        read_course(course)
    except InputError as error:
        errors[WHOLE_COURSE] = str(error)
    else:
        for assignment in course.assignments:
            try:
                read_assignment(assignment)
            except InputError as error:
                errors[assignment.name] = str(error)
    return {part: text.replace(f"{root}{os.sep}", "") for part, text in errors.items()}


def hold_back_breakage(plan: UpgradePlan) -> None:
    """Leave in the plan only changes with which all that loads now still loads."""
    _hold_back_bands(plan)
    names = [name for name, change in plan.changes.items() if change.is_written]
    if not (errors := _errors_with(plan, names)):
        return
    before = _errors_with(plan, [])
    if WHOLE_COURSE in before.keys() & errors.keys():
        raise InputError(
            f"{errors[WHOLE_COURSE]}\nNothing was changed. Mend that, and upgrade again."
        )
    if WHOLE_COURSE in before or errors.keys() <= before.keys():
        return
    accepted: list[str] = []

    def breakage(more: list[str]) -> str:
        after = _errors_with(plan, [*accepted, *more])
        return next((text for part, text in after.items() if part not in before), "")

    # Files that belong together may need each other, so they are first tried together.
    for group in _by_assignment(names):
        if not breakage(group):
            accepted += group
            continue
        for name in group:
            if error := breakage([name]):
                plan.hold_back(name, f"the course would not load with the change: {error}")
            else:
                accepted.append(name)
    _hold_back_bands(plan)


def _hold_back_bands(plan: UpgradePlan) -> None:
    """Keep the bands of each checks.py that stays unmerged, since they were measured for it."""
    for name, change in list(plan.changes.items()):
        if name.endswith("/checks.py") and change.action == "unmerged":
            plan.changes.pop(name.removesuffix("checks.py") + "bands.json", None)


def _by_assignment(names: list[str]) -> list[list[str]]:
    """Return the names in groups, beginning with the files that all assignments share."""
    groups = defaultdict(list)
    for name in names:
        groups[name.split("/")[1] if name.startswith("assignments/") else WHOLE_COURSE].append(name)
    return [groups[part] for part in sorted(groups)]


def _errors_with(plan: UpgradePlan, names: list[str]) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        write_new(Path(folder), plan.contents(names))
        return load_errors(Path(folder))
