"""`grade class` and `grade export`."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError
from . import OWN_FAULT, options

if TYPE_CHECKING:
    from ..classroom.gradebook.selection import Selection
    from ..classroom.grading.class_run import ClassRun
    from ..classroom.grading.jobs import Grader

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

marks_folder = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="marks",
    show_default=True,
    metavar="DIR",
    help="The folder of the gradebook and the reports.",
)


@click.command("class")
@click.argument("download", type=click.Path(exists=True, path_type=Path))
@marks_folder
@click.option(
    "--assignment",
    metavar="NAME",
    multiple=True,
    help="One assignment. May be repeated.  [default: the last run's, or the whole course]",
)
@options.only
@click.option("--roster", type=FILE, help="A sheet of the class, so that missing students show.")
@click.option(
    "--layout",
    type=click.Choice(["canvas", "moodle", "blackboard", "brightspace", "plain"]),
    help="Whose file names the download has.  [default: detected]",
)
@click.option("--repeat", metavar="STUDENT", help="Grade one student again, and save nothing.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@click.option("--unencrypted", is_flag=True, help="Use a cluster on other machines without TLS.")
@click.option("--accept-download", is_flag=True, help="Grade what seems another assignment's work.")
@click.option("--unconfined", is_flag=True, help="Grade even where code cannot be confined.")
@options.seed
@options.jobs
@options.as_json
def grade_class(
    download: Path,
    out: Path,
    assignment: tuple[str, ...],
    only: tuple[str, ...],
    roster: Path | None,
    layout: str | None,
    repeat: str | None,
    seed: int | None,
    as_json: bool,
    accept_download: bool,
    **place: Any,
) -> None:
    """Grade a class: an LMS download, or a folder with one entry per student.

    Run it again to resume, or to grade what has changed. It remembers the exercises, the roster
    and the seed of the last run.
    """
    from ..classroom.gradebook.book import open_gradebook
    from ..classroom.gradebook.roster_file import refresh_roster, store_roster
    from ..classroom.gradebook.selection import adopt, select
    from ..classroom.grading.class_run import ClassRun
    from ..classroom.grading.mix_ups import check_download
    from ..classroom.lms.download import open_download
    from ..classroom.lms.roster import people_in, read_class_sheet
    from ..course.discovery import refuse_handed_in_settings

    if download.resolve() == out.resolve():
        raise InputError("--out must be another folder than the download.")
    people = people_in(read_class_sheet(roster)) if roster else []
    with ExitStack() as stack:
        book = stack.enter_context(open_gradebook(out, create=not repeat))
        selection = select(book, assignment, only)
        refuse_handed_in_settings(selection.course, download)
        grader = stack.enter_context(_grader(selection, [download, out], **place))
        modules = selection.course.modules.values()
        own = [out, roster or Path(book.get("roster_file", out))]
        opened = stack.enter_context(open_download(download, layout, modules, own))
        if repeat:
            sys.exit(_repeat(ClassRun(book, selection, opened, grader), repeat, as_json))
        answered = check_download(book, selection, opened, accept_download)
        with book.writing():  # so that a refusal changes nothing
            dropped = adopt(book, selection, seed)
            book.set(answered=answered)
            if roster:
                store_roster(book, roster, people)
            notes = [] if roster else refresh_roster(book)
        if dropped:
            notes.append(f"These no longer count towards the marks: {', '.join(dropped)}.")
        for note in notes:
            click.echo(note, err=True)
        sys.exit(_mark(ClassRun(book, selection, opened, grader), as_json))


@contextmanager
def _grader(
    selection: Selection,
    private: list[Path],
    scheduler: str | None,
    unconfined: bool,
    unencrypted: bool,
    jobs: int | None,
) -> Iterator[Grader]:
    """Yield the grader: this machine's cores, or a cluster. Student code cannot read `private`."""
    from ..classroom.grading.jobs import require_confinement, require_packages
    from ..classroom.grading.local import local_grader
    from ..sandbox.host import Sandbox

    require_packages(selection.course.packages.missing())
    if not scheduler:
        with Sandbox([selection.course.root, *private]) as sandbox:
            require_confinement(sandbox, unconfined)
            yield local_grader(selection, sandbox, jobs)
        return
    try:
        from ..classroom.grading.cluster import cluster_grader
    except ImportError as error:
        raise InputError("--scheduler needs Dask: install rlgrade[cluster].") from error
    with cluster_grader(selection, scheduler, unconfined, unencrypted) as grader:
        yield grader


def _mark(run: ClassRun, as_json: bool) -> int:
    """Grade the class, write its tables and pages, and return the exit code."""
    from ..classroom import summary
    from ..classroom.gradebook.stale import FINAL, withdraw_stale_exports
    from ..classroom.grading.moves import find_moves
    from ..classroom.output.publishing import publish
    from ..classroom.similarity.listing import find_similar

    book, download = run.book, run.download
    was_exported = (book.folder / FINAL).exists()
    with options.progress(len(download.entries), "Grading") as advance:
        students = run.grade(advance)
    withdraw_stale_exports(book, students)
    if was_exported and not (book.folder / FINAL).exists():
        click.echo("The last export was removed as stale. Export again.", err=True)
    find_similar(book, run.selection.exercises, students)
    publish(book, run.selection.course)
    documents, announced = run.selection.reads_documents, book.get("announced", {})
    reads_other_files = documents != book.get("read_documents", False)
    moves, scores = find_moves(announced, students, book.get("versions"), reads_other_files)
    facts = (run.selection.title, students, run.graded, moves, download.unmatched)
    if as_json:
        click.echo(json.dumps(summary.class_json(*facts)))
    else:
        _say(summary.class_lines(*facts, book.folder, download.layout))
    book.set(announced=scores, read_documents=documents, finished=True)
    return OWN_FAULT if any(student.status == "error" for student in students) else 0


def _repeat(run: ClassRun, wanted: str, as_json: bool) -> int:
    """Grade one student again, compare that with the gradebook, and return the exit code."""
    from ..classroom.gradebook.enrolment import find_student, load_students
    from ..reports.terminal import render
    from ..reports.text import points

    student = find_student(load_students(run.book), wanted)
    result = run.repeat(student)
    stored = {name: mark.score for name, mark in student.marks.items() if mark.status != "error"}
    differences = [
        f"{each.name}: {points(stored[each.name])} in the gradebook, now {points(each.score)}."
        for each in result.exercises
        if each.status != "error" and stored.get(each.name, each.score) != each.score
    ]
    uncompared = [
        f"{each.name}: not compared, since it has no mark now or none in the gradebook."
        for each in result.exercises
        if each.status == "error" or each.name not in stored
    ]
    if as_json:
        click.echo(json.dumps(result.to_json(), allow_nan=False))
    else:
        click.echo(click.style(run.selection.title, bold=True))
        click.echo(render(result, dict.fromkeys(run.selection.fingerprints, student.label)))
        _say(differences + uncompared or ["The checks gave the same scores as in the gradebook."])
    return OWN_FAULT if result.has_error else int(bool(differences))


@click.command()
@click.argument("sheet", type=FILE, required=False)
@marks_folder
@click.option("--column", metavar="TITLE", help="The sheet's column to fill.  [default: detected]")
@click.option("--scale/--no-scale", default=None, help="Convert marks to the sheet's maximum.")
def export(sheet: Path | None, out: Path, column: str | None, scale: bool | None) -> None:
    """Apply late penalties, and fill in the SHEET that you downloaded from the LMS.

    It writes DIR/final.csv and DIR/feedback.zip, and DIR/upload.csv if there is a SHEET.
    """
    from ..classroom.gradebook.book import open_gradebook
    from ..classroom.output.export import export_marks
    from ..classroom.summary import export_lines

    with open_gradebook(out) as book:
        _say(export_lines(book.get("title"), export_marks(book, sheet, column, scale), out))


def _say(lines: Iterable[str]) -> None:
    click.echo("\n".join(lines))
