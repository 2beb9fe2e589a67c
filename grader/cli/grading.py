"""`grade check`, `grade submit` and `grade reference`."""

from __future__ import annotations

import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError
from . import OWN_FAULT, options

if TYPE_CHECKING:
    from ..course import Course, Exercise
    from ..results import Result
    from ..sandbox.host import Sandbox


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@options.assignment
@options.only
@options.seed
@options.jobs
@options.as_json
def check(
    names: tuple[str, ...], assignment: str | None, only: tuple[str, ...], **settings: Any
) -> None:
    """Check your work in ./exercises. Exits 1 unless all pass.

    A NAME is an exercise, a file of exercises or an assignment.
    """
    from ..course import find_course
    from ..submission import read_files

    folder = Path.cwd() if Path.cwd().name == "exercises" else Path("exercises")
    if not folder.is_dir():
        raise InputError("There is no exercises folder here. `grade init DIR` makes a workspace.")
    course = find_course()
    exercises = course.select(assignment, [*only, *course.named(names)])
    with open_sandbox(course) as sandbox:
        result = grade_files(exercises, read_files([folder]), sandbox, **settings)
    sys.exit(OWN_FAULT if result.has_error else int(not result.passed))


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@options.assignment
@options.only
@options.seed
@options.jobs
@options.as_json
def submit(path: Path, assignment: str | None, only: tuple[str, ...], **settings: Any) -> None:
    """Grade a folder, .py, .ipynb or .zip."""
    from ..course import find_course
    from ..submission import read_files

    course = find_course()
    exercises = course.select(assignment, only)
    with open_sandbox(course, path) as sandbox:
        result = grade_files(exercises, read_files([path]), sandbox, **settings)
    sys.exit(OWN_FAULT if result.has_error else 0)


@click.command()
@options.assignment
@options.only
@options.seed
@options.jobs
@options.as_json
def reference(assignment: str | None, only: tuple[str, ...], **settings: Any) -> None:
    """Grade the reference solutions. Exits 1 below full marks."""
    from ..course import find_course

    course = find_course()
    exercises = course.select(assignment, only)
    with open_sandbox(course) as sandbox:
        result = grade_files(exercises, course.reference.files(), sandbox, **settings)
    sys.exit(OWN_FAULT if result.has_error else int(not result.passed))


def open_sandbox(course: Course, *hidden: Path) -> Sandbox:
    """Opened before the engine is imported, so that its server starts in the meantime."""
    from ..sandbox.host import Sandbox

    return Sandbox([course.root, *hidden])


def grade_files(
    exercises: Sequence[Exercise],
    files: Mapping[str, bytes],
    sandbox: Sandbox,
    seed: int | None,
    jobs: int | None,
    as_json: bool,
) -> Result:
    """Grade with a progress bar, and print the result."""
    from ..engine import grade_submission
    from ..reports.terminal import render
    from ..submission import Submission

    submission = Submission(files, exercises[0].course.modules)
    with options.progress(len(exercises), "Grading") as advance:
        seed = options.seed_or_fresh(seed)
        result = grade_submission(exercises, submission, sandbox, seed, jobs, lambda _: advance())
    if as_json:
        click.echo(json.dumps(result.to_json(), allow_nan=False))
    else:
        click.echo(render(result, {e.name: e.assignment.title for e in exercises}))
    return result
