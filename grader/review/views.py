"""The pages that show the class and its work."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from flask import Blueprint, abort, flash, redirect, request, session
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from ..classroom.gradebook.book import Gradebook
from ..classroom.gradebook.rubrics import describe
from ..classroom.gradebook.students import Student
from ..classroom.output.presenting import prompts_of, review_of
from ..classroom.similarity.listing import side_by_side
from ..errors import InputError
from ..questions import find_answers
from ..reports.class_page import render_class_page
from ..results import ExerciseResult
from .files import files_of, media_type
from .forms import MarkForm
from .listings import listings, prose_of
from .pages import (
    Links,
    address,
    asked_part,
    asked_student,
    classroom,
    context,
    opened,
    page_template,
    render,
)
from .queues import neighbour, queues_for
from .state import Snapshot

pages = Blueprint("views", __name__)

GROUP_EXAMPLES = 6  # the members whose code a group's page shows


@pages.get("/")
def class_page() -> str:
    """Show the whole class."""
    with opened() as (_, snapshot):
        page = page_template("overview.html")
        return render_class_page(snapshot.overview, Links(), page, **context(snapshot))


@pages.get("/student")
def student() -> str:
    """Show one student's work on an exercise, a question or the whole assignment."""
    with opened() as (book, snapshot):
        shown, part = asked_student(snapshot), asked_part(snapshot)
        return student_page(book, snapshot, shown, MarkForm.showing(shown, part))


def student_page(
    book: Gradebook, snapshot: Snapshot, student: Student, form: MarkForm, **more: Any
) -> str:
    """Return a student's page, with this form. `more` goes to the template."""
    part, among = form.part, request.args.get("among", "")
    queues = queues_for(snapshot.overview, part, among)
    files, result = files_of(book, student), result_of(book, student, part)
    classroom().note_visit(session["key"], session["marker"], student.id, part)
    prompts = prompts_of(book)
    return render(
        "student.html",
        snapshot,
        student=student,
        standing=snapshot.standings[student.id],
        review=review_of(snapshot.finals[student.id], prompts),
        part=part,
        prompt=prompts.get(part, ""),
        result=result,
        files=files,
        listings=[] if part in prompts else listings(files or {}, result),
        answers=find_answers(files or {}, prompts) if part in prompts else None,
        media_type=media_type,
        passages=prose_of(files or {}),
        form=form,
        team=teammates(snapshot, student),
        queues=queues,
        queue=queues.get(among, queues["all"]),
        colleague=classroom().others_at(session["key"], part).get(student.id),
        describe=describe,
        **more,
    )


@pages.get("/next")
def next_student() -> ResponseReturnValue:
    """Go to the next student of a queue.

    It is chosen only now, to allow for what other markers have done since the page was drawn.
    """
    with opened() as (_, snapshot):
        id, part = request.args.get("id", ""), asked_part(snapshot)
        queues = queues_for(snapshot.overview, part, request.args.get("among", ""))
        queue = queues.get(request.args.get("among", ""), queues["all"])
        busy = classroom().others_at(session["key"], part)
        found = neighbour(snapshot.overview, queue, id, "back" in request.args, busy)
    if not found:
        flash(f"There is nobody {'before' if 'back' in request.args else 'left'}: {queue.label}.")
    id = found.id if found else id
    return redirect(address("student", id=id, part=part, among=queue.name) if id else "/")


@pages.get("/similar")
def similar() -> str:
    """Show two similar submissions side by side."""
    with opened() as (book, snapshot):
        ids = asked_student(snapshot).id, request.args.get("other", "")
        for pair in snapshot.overview.similar:
            if (pair.first, pair.second) == ids:
                sides = side_by_side(book, snapshot.students, pair)
                return render("similar.html", snapshot, pair=pair, sides=sides)
    abort(404, "These two are not listed as alike now. The class may have been graded again.")


@pages.get("/group")
def group() -> str:
    """Show the students who fail an exercise in the same way."""
    with opened() as (book, snapshot):
        return group_page(book, snapshot, MarkForm.blank(asked_part(snapshot, required=True)))


def group_members(snapshot: Snapshot, part: str) -> list[Student]:
    """Return the students with the behaviour that the address names, or abort with 404."""
    standings = snapshot.overview.groups.get((part, request.args.get("behaviour", "")), [])
    if not standings or not request.args.get("behaviour"):
        abort(404, "Nobody fails in this way now. The class may have been graded again.")
    return [snapshot.finals[each.id].student for each in standings]


def group_page(
    book: Gradebook,
    snapshot: Snapshot,
    form: MarkForm,
    chosen: Sequence[str] | None = None,
    **more: Any,
) -> str:
    """Return a group's page. `chosen` are the ticked ids: by default, those with no manual mark."""
    part, members = form.part, group_members(snapshot, form.part)
    if chosen is None:
        settled = [("score", ""), ("excused", ""), ("score", part), ("items", part)]
        chosen = [each.id for each in members if each.changes.keys().isdisjoint(settled)]
    examples = [(each, result_of(book, each, part)) for each in members[:GROUP_EXAMPLES]]
    return render(
        "group.html",
        snapshot,
        part=part,
        behaviour=request.args["behaviour"],
        members=members,
        chosen=chosen,
        examples=[(each, result) for each, result in examples if result],
        form=form,
        **more,
    )


@pages.get("/favicon.ico")
def no_icon() -> ResponseReturnValue:
    """Answer a browser's request for an icon with nothing."""
    return "", 204


@pages.app_errorhandler(HTTPException)
@pages.app_errorhandler(InputError)
def refusal(error: HTTPException | InputError) -> ResponseReturnValue:
    """Show an error. The page has nothing of the class, since those with no token see it too."""
    code, text = 500, str(error)
    if isinstance(error, HTTPException):
        code, text = error.code or code, error.description or error.name
    return page_template("refusal.html").render(text=text), code


def teammates(snapshot: Snapshot, student: Student) -> list[Student]:
    """Return the other students who share this one's submission."""
    shared = (each for each in snapshot.students if each.record is student.record)
    return [each for each in shared if each is not student] if student.record else []


def result_of(book: Gradebook, student: Student, part: str) -> ExerciseResult | None:
    """Return the checks' result for one exercise or question, if there is one."""
    return book.results(student.record.entry.id).get(part) if student.record and part else None
