"""What every view needs: the class, the addresses of pages, and the templates."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from flask import abort, current_app, get_flashed_messages, request, session
from jinja2 import Template

from ..classroom.gradebook.book import Gradebook
from ..classroom.gradebook.students import Student
from ..reports.class_page import Standing
from ..reports.templating import template
from .state import Classroom, Snapshot

TEMPLATES = Path(__file__).parent / "templates"
PAGE_PARAMETERS = ("id", "part", "among", "behaviour", "other")  # the parameters that pages take


class Links:
    """Links from the class page to the server's pages of students."""

    def student(self, student: Standing, exercise: str = "") -> str:
        """Return the page of a student. From a failure, the next student is the next to fail."""
        part = student.parts.get(exercise)
        among = part.status if part and part.status in ("failed", "unmarked") else ""
        return address("student", id=student.id, part=exercise, among=among)


def address(page: str, **query: object) -> str:
    """Return a page's address. A class's page has thousands, for which `url_for` is too slow."""
    pairs = (f"{name}={quote(str(value), safe='')}" for name, value in query.items() if value)
    return f"/{page}?{'&'.join(pairs)}".rstrip("?")


def classroom() -> Classroom:
    """Return the state of the running server."""
    return current_app.extensions["classroom"]


@contextmanager
def opened() -> Iterator[tuple[Gradebook, Snapshot]]:
    """Yield the open gradebook, and the class as it stands."""
    with classroom().open() as book:
        yield book, classroom().snapshot(book)


def asked_student(snapshot: Snapshot, parameter: str = "id") -> Student:
    """Return the student whom the address names, or abort with 404."""
    if (id := request.args.get(parameter, "")) not in snapshot.finals:
        abort(404, f"There is no student {id}. A new roster may have given them another id.")
    return snapshot.finals[id].student


def asked_part(snapshot: Snapshot, required: bool = False) -> str:
    """Return the exercise or question that the address names, or "" for the whole assignment."""
    part = request.args.get("part", "")
    if (part or required) and part not in snapshot.overview.exercises:
        abort(404, f"There is no exercise or question {part}.")
    return part


def page_template(name: str) -> Template:
    """Return one of the server's templates, which may extend those of the reports."""
    return template(name, TEMPLATES)


def context(snapshot: Snapshot) -> dict[str, Any]:
    """Return what the navigation bar and the forms of every page need."""
    return {
        "address": address,
        "key": session["key"],
        "marker": session["marker"],
        "seen": snapshot.last_change,
        "messages": get_flashed_messages(),
        "here": address(
            request.path[1:], **{k: v for k, v in request.args.items() if k in PAGE_PARAMETERS}
        ),
        "scripts": ["table.js", "review.js"],
    }


def render(name: str, snapshot: Snapshot, **fields: Any) -> str:
    """Return a page, drawn with the shared context and these fields."""
    shared = context(snapshot) | {"overview": snapshot.overview, "links": Links()}
    return page_template(name).render(shared | fields)
