"""`grade review` and `grade override`: marking by hand."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError
from .classroom import FILE, marks_folder

if TYPE_CHECKING:
    from ..classroom.gradebook.book import Gradebook
    from ..classroom.gradebook.students import Student

FIELDS = ("score", "items", "comment", "extension", "submitted", "excused")

author = click.option("--by", metavar="NAME", help="Who decided.  [default: your login]")


@click.command()
@marks_folder
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: a free one]"
)
@author
def review(out: Path, port: int, by: str | None) -> None:
    """Read the class's work and mark it by hand, in a browser.

    It prints an address that only this machine can open, and serves it until Ctrl-C.
    """
    from ..classroom.gradebook.book import open_gradebook
    from ..review.server import serve

    def announce(address: str) -> None:
        with open_gradebook(out, check=False) as book:
            title = book.get("title")
        click.echo(f"Open {address}")
        click.echo(f"Anyone on this machine with that address can change the marks of {title}.")
        click.echo("Ctrl-C stops it.")

    serve(out, port, by, announce)


@click.command()
@click.argument("student", required=False)
@marks_folder
@click.option("--only", metavar="NAME", help="The exercise or question.  [default: the total]")
@click.option("--score", type=float, help="A manual mark.")
@click.option(
    "--item", "items", metavar="N", multiple=True, help="A rubric item, by number or by its text."
)
@click.option("--comment", metavar="TEXT", help="A comment, which the student sees.")
@click.option("--extension", metavar="TIME", help="A later deadline, such as '2027-03-04 17:00'.")
@click.option("--submitted", metavar="TIME", help="When the work was handed in.")
@click.option("--excused", flag_value="yes", default=None, help="Give no mark, and no zero.")
@click.option("--clear", type=click.Choice(FIELDS), multiple=True, help="Take a change back.")
@click.option("--import", "sheet", type=FILE, help="Take marks and comments from this sheet.")
@click.option("--replace", is_flag=True, help="Let --import replace earlier manual changes.")
@author
def override(
    student: str | None,
    out: Path,
    only: str | None,
    items: tuple[str, ...],
    clear: tuple[str, ...],
    sheet: Path | None,
    replace: bool,
    by: str | None,
    **given: Any,
) -> None:
    """Record a manual mark, a comment or an extension, and show the student's history."""
    from ..classroom.gradebook.book import open_gradebook
    from ..classroom.gradebook.enrolment import find_student, load_students
    from ..classroom.summary import history_lines

    values = dict.fromkeys(clear) | {key: new for key, new in given.items() if new is not None}
    if sheet and (student or only or items or values):
        raise InputError("--import takes every student, exercise and mark from the sheet.")
    if not sheet and (replace or not student):
        raise InputError("Name a student, or give a sheet with --import. --replace is for sheets.")
    with open_gradebook(out) as book:
        if sheet:
            _import(book, sheet, replace, by)
        elif student:
            if values or items:
                _change(book, student, only or "", values, items, by)
            found = find_student(load_students(book), student)
            click.echo("\n".join(history_lines(book.get("title"), found)))


def _change(
    book: Gradebook,
    wanted: str,
    exercise: str,
    values: dict[str, Any],
    items: tuple[str, ...],
    by: str | None,
) -> None:
    from ..classroom.gradebook.enrolment import find_student, load_students
    from ..classroom.gradebook.overrides import make_changes, overwritten, record
    from ..classroom.gradebook.rubrics import describe_fully

    with book.writing():
        student = find_student(load_students(book), wanted)
        if items:
            values["items"] = _item_keys(student, exercise, items)
            if student.manual("score", exercise) is not None:
                values.setdefault("score", None)  # a number would hide the items
        changes = make_changes(student, exercise, values, by)
        replaced = overwritten(student, changes)
        withdrawn = record(book, changes)
    for old in replaced:
        if old.value is not None and old.author != changes[0].author:
            click.echo(f"This overrules {describe_fully(old, student.rubrics)}.", err=True)
    _publish(book, withdrawn)


def _item_keys(student: Student, exercise: str, wanted: tuple[str, ...]) -> str:
    rubric = student.rubrics.get(exercise)
    if not rubric or not rubric.items:
        raise InputError("--item needs --only, with a question or exercise that has a rubric.")
    numbered = {str(number): item for number, item in enumerate(rubric.items.values(), 1)}
    known = {item.text.casefold(): item for item in numbered.values()} | numbered
    if unknown := [each for each in wanted if each.casefold() not in known]:
        lines = [f"  {n}  {item.points:+g}  {item.text}" for n, item in numbered.items()]
        raise InputError("\n".join([f"{exercise} has no item {unknown[0]}. It has:", *lines]))
    return " ".join(known[each.casefold()].key for each in wanted)


def _import(book: Gradebook, sheet: Path, replace: bool, by: str | None) -> None:
    from ..classroom.gradebook.importing import plan_import
    from ..classroom.gradebook.overrides import record

    with book.writing():
        plan = plan_import(book, sheet, by)
        if plan.replaced and not replace:
            lines = ["Nothing was imported. Add --replace to overrule these:", *plan.replaced]
            raise InputError("\n  ".join(lines))
        withdrawn = record(book, plan.changes)
    title = book.get("title")
    click.echo("\n".join([*plan.lines, *plan.notes, f"Imported {plan.summary} into {title}."]))
    _publish(book, withdrawn)


def _publish(book: Gradebook, withdrawn: list[str]) -> None:
    from ..classroom.output.publishing import publish

    publish(book)
    if withdrawn:
        click.echo(f"Removed as stale: {', '.join(withdrawn)}. Export again.", err=True)
