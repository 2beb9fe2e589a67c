"""`grade check`, `grade submit` and `grade reference`."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from ..errors import UngradableError, not_in_kit
from . import OWN_FAULT, options

if TYPE_CHECKING:
    from ..course import Course, Exercise
    from ..questions import Answers
    from ..reports.terminal import Brevity
    from ..results import Result
    from ..sandbox.host import Sandbox
    from ..submission import Submission

NOT_PASSED = 1
FAILURES_SHOWN = 3
SEE_MORE = "`grade check NAME` explains one, and `grade check --all` explains all."


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--watch", is_flag=True, help="Check again whenever a file is saved.")
@click.option("--all", "in_full", is_flag=True, help="Show every check and every failure.")
@options.assignment
@options.only
@options.seed
@options.jobs
@options.out
@options.as_json
def check(
    names: tuple[str, ...],
    watch: bool,
    in_full: bool,
    assignment: str | None,
    only: tuple[str, ...],
    seed: int | None,
    jobs: int | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Check your work in ./exercises. Exits 1 unless all pass.

    A NAME is an exercise, a file of exercises or an assignment. With --out, also write a report.
    """
    from ..course import find_course
    from ..student.location import exercises_folder, exercises_in

    folder, course, seed = exercises_folder(), find_course(), options.seed_or_fresh(seed)
    exercises = plan = exercises_in(folder.parent, course)
    if assignment or only or names:
        exercises = course.select(assignment, [*only, *course.named(names)])
    with open_sandbox(course) as sandbox:
        from ..questions import questions_of
        from ..questions.work import open_work, progress_notes, unanswered
        from ..reports.terminal import Brevity
        from ..student.gathering import read_work
        from ..student.guidance import next_step

        questions = questions_of(exercises)

        def show(
            result: Result, submission: Submission, answers: Answers, focus: Sequence[str] | None
        ) -> None:
            result.notes += progress_notes(questions, answers)
            left = unanswered(questions, answers)
            brevity = Brevity(FAILURES_SHOWN if focus is None else 1, SEE_MORE, focus)
            advice = "" if as_json else next_step(result, plan, submission, left)
            _print(result, exercises, as_json, None if in_full else brevity, advice, answers)
            _save_report(result, course, out)

        if watch:
            from ..student.watching import Rechecker
            from .watch import keep_checking

            rechecker = Rechecker(exercises, sandbox, seed, jobs)
            _exit(keep_checking(folder, course, questions, rechecker, show, as_json))
        try:
            submission, answers = open_work(read_work(folder, questions), course, questions)
            result = _grade(exercises, submission, sandbox, seed, jobs)
        except UngradableError as error:
            _refuse(error, exercises, seed, as_json)
    show(result, submission, answers, None)
    _exit(result)


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@options.assignment
@options.only
@options.seed
@options.jobs
@options.out
@options.as_json
def submit(
    path: Path,
    assignment: str | None,
    only: tuple[str, ...],
    seed: int | None,
    jobs: int | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Grade a folder, .py, .ipynb or .zip, and pack it to hand in.

    A lone file is packed with your files that it imports or reads. The report and the archive go
    to the workspace's hand-in/, or to --out. Nothing is sent anywhere.
    """
    from ..course import find_course

    course, seed = find_course(), options.seed_or_fresh(seed)
    exercises = course.select(assignment, only)
    with open_sandbox(course, path) as sandbox:
        from ..engine.reproduction import point_at
        from ..questions import questions_of
        from ..questions.work import open_work, progress_notes
        from ..reports.terminal import Brevity
        from ..student import handin
        from ..student.gathering import read_work

        questions = questions_of(exercises)
        try:
            files = read_work(path, questions)
            submission, answers = open_work(files, course, questions)
            result = _grade(exercises, submission, sandbox, seed, jobs)
        except UngradableError as error:
            _refuse(error, exercises, seed, as_json)
    point_at(result, path)
    result.notes += [*progress_notes(questions, answers), *handin.cell_notes(result, files)]
    brevity = Brevity(FAILURES_SHOWN, "The report explains them all.", whole_table=True)
    _print(result, exercises, as_json, brevity, answers=answers)
    if out or not as_json:
        from ..reports.html import render_report

        folder = out or handin.nearest(handin.hand_in_folder(Path.cwd()))
        stem = handin.stem_for(path)
        page = render_report(result, _title(result, course))
        archive = handin.write_archive(folder, stem, files, page, path)
        report = handin.write_report(folder, f"{stem}-report", page)
        click.echo(f"\nYour report:  {click.format_filename(report)}", err=as_json)
        click.echo(f"To hand in:   {click.format_filename(archive)}", err=as_json)
    sys.exit(OWN_FAULT if result.has_error else 0)


@click.command()
@options.assignment
@options.only
@options.seed
@options.jobs
@options.out
@options.as_json
def reference(
    assignment: str | None,
    only: tuple[str, ...],
    seed: int | None,
    jobs: int | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Grade the reference solutions. Exits 1 below full marks.

    With --out, also write a report.
    """
    from ..course import find_course

    course = find_course()
    if course.is_kit:
        raise not_in_kit("grade reference")
    exercises = options.runnable(course.select(assignment, only))
    with open_sandbox(course) as sandbox:
        from ..submission import Submission

        submission = Submission(course.reference.files(), course.modules)
        result = _grade(exercises, submission, sandbox, options.seed_or_fresh(seed), jobs)
        if not result.passed:
            from ..authoring.proofreading import proofread

            failed = [each.name for each in result.exercises if each.status != "passed"]
            proofread(course.select(only=failed), sandbox)
    _print(result, exercises, as_json)
    _save_report(result, course, out)
    _exit(result)


def open_sandbox(course: Course, *hidden: Path) -> Sandbox:
    """Return the course's sandbox. Open it before the engine's import, so that they overlap."""
    from ..sandbox.host import Sandbox

    return Sandbox([course.root, *hidden])


def _grade(
    exercises: Sequence[Exercise],
    submission: Submission,
    sandbox: Sandbox,
    seed: int,
    jobs: int | None,
) -> Result:
    from ..engine import grade_submission

    with options.progress(len(exercises), "Grading") as advance:
        return grade_submission(exercises, submission, sandbox, seed, jobs, lambda _: advance())


def _print(
    result: Result,
    exercises: Sequence[Exercise],
    as_json: bool,
    brevity: Brevity | None = None,
    advice: str = "",
    answers: Answers | None = None,
) -> None:
    from ..questions import questions_of
    from ..questions.work import progress_json
    from ..reports.terminal import render

    if as_json:
        record = result.to_json()
        if answers and (questions := questions_of(exercises)):
            record["questions"] = progress_json(questions, answers)
        click.echo(json.dumps(record, allow_nan=False))
        return
    headings = {exercise.name: exercise.assignment.title for exercise in exercises}
    click.echo(render(result, headings, brevity, advice))


def _title(result: Result, course: Course) -> str:
    """Return the title of the one assignment that was graded, or else the course's."""
    titles = {course.exercises[each.name].assignment.title for each in result.exercises}
    return titles.pop() if len(titles) == 1 else course.title


def _save_report(result: Result, course: Course, out: Path | None) -> None:
    if out:
        from ..reports.html import render_report
        from ..student.handin import write_report

        path = write_report(out, "report", render_report(result, _title(result, course)))
        click.echo(f"Wrote {click.format_filename(path)}", err=True)


def _refuse(
    error: UngradableError, exercises: Sequence[Exercise], seed: int, as_json: bool
) -> NoReturn:
    """Exit with no score, which is not a score of zero, for work that cannot be read."""
    from ..reports.text import printable
    from ..results import Result

    message = f"Could not be graded: {printable(str(error))}"
    if as_json:
        totals = {"score": None, "max_score": float(sum(e.points for e in exercises))}
        click.echo(json.dumps(Result(seed, [], [message]).to_json() | totals))
    click.echo(message, err=True)
    sys.exit(NOT_PASSED)


def _exit(result: Result | None) -> NoReturn:
    if result and result.has_error:
        sys.exit(OWN_FAULT)
    sys.exit(0 if result and result.passed else NOT_PASSED)
