"""Reads the experiments that a course's assignments declare."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from ..course import Assignment, Course
from ..course.author_files import run_course_file
from ..course.installing import describe_missing, require_installed
from ..course.settings import refuse_unknown, require
from ..errors import CourseError, InputError, suggestion
from .experiment import Experiment


class Declared(NamedTuple):
    """An experiment, and the file that declares it."""

    experiment: Experiment
    source: Path


def read_experiments(course: Course) -> dict[str, Declared]:
    """Return the course's experiments by name, less those whose packages are missing."""
    entries: dict[str, Declared] = {}
    for assignment in course.assignments:
        path = assignment.folder / "experiments.py"
        try:
            experiments = experiments_of(assignment)
        except CourseError:
            if not assignment.missing_packages():  # which its file may well import
                raise
            continue
        for experiment in experiments:
            if first := entries.get(experiment.name):
                raise CourseError(f"{path}: {experiment.name}: already in {first.source}")
            entries[experiment.name] = Declared(experiment, path)
    return entries


def find_experiment(course: Course, name: str) -> Declared:
    """Return the experiment of that name, or raise an error that says why it cannot run."""
    entries = read_experiments(course)
    if name not in entries:
        if lacking := [each for each in course.assignments if each.missing_packages()]:
            advice = f"{suggestion(name, entries)}\n{describe_missing(lacking)}"
            raise InputError(f"There is no experiment {name} that can run here.{advice}")
        raise InputError(f"There is no experiment {name}.{suggestion(name, entries)}")
    require_installed(course.exercises[each].assignment for each in entries[name].experiment.needs)
    return entries[name]


def experiments_of(assignment: Assignment) -> list[Experiment]:
    """Return the assignment's experiments, less those that need a dropped exercise."""
    course, path = assignment.course, assignment.folder / "experiments.py"
    declared = require(run_course_file(path), "EXPERIMENTS", list, path) if path.is_file() else []
    for experiment in declared:
        _validate(experiment, course, f"{path}: EXPERIMENTS")
    return [each for each in declared if not any(map(course.is_dropped, each.needs))]


def _validate(experiment: object, course: Course, where: str) -> None:
    if not isinstance(experiment, Experiment):
        raise CourseError(f"{where}: expected an Experiment, but found {experiment!r}")
    where = f"{where}: {experiment.name}"
    # The name becomes that of a file.
    if not re.fullmatch(r"\w[\w-]*", experiment.name):
        raise CourseError(f"{where}: name: use only letters, digits, - and _")
    if isinstance(experiment.needs, str):
        raise CourseError(f"{where}: needs: expected a list of exercises")
    needs = [name for name in experiment.needs if not course.is_dropped(name)]
    refuse_unknown(needs, course.exercises, f"{where}: needs")
    if type(experiment.repeats) is not int or experiment.repeats < 1:
        raise CourseError(f"{where}: repeats: expected a whole number, 1 or more")
    try:
        distinct = len(set(experiment.settings))
    except TypeError:
        distinct = 0
    if not distinct or distinct != len(experiment.settings):
        raise CourseError(f"{where}: settings: expected distinct numbers, strings or tuples")
