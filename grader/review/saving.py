"""What every request that changes the gradebook needs. Each is committed before it is answered."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

from flask import flash, g, request

from ..classroom.gradebook import overrides
from ..classroom.gradebook.book import Gradebook
from ..classroom.gradebook.records import Change
from ..errors import InputError
from .forms import Conflict
from .pages import classroom
from .state import Snapshot


@contextmanager
def writing() -> Iterator[tuple[Gradebook, Snapshot]]:
    """Yield the class as it stands, which nobody else can change until the block ends."""
    g.confirmations = []
    with classroom().open() as book, book.writing():
        yield book, classroom().snapshot(book)
    for message in g.confirmations:  # only now is it true
        flash(message)
        classroom().note_change()


def record_changes(book: Gradebook, changes: list[Change], message: str) -> None:
    """Store the changes, and confirm them with `message` once they are committed."""
    if changes:
        g.confirmations.append(message)
        if withdrawn := overrides.record(book, changes):
            g.confirmations.append(f"Removed as stale: {', '.join(withdrawn)}. Export again.")


def onward(usual: str) -> str:
    """Return the page of ours that the form asks to go on to."""
    asked = request.form.get("then", "")
    return asked if re.fullmatch(r"/[a-z]*(\?[\w%&=.~-]*)?(#\w+)?", asked, re.ASCII) else usual


def form_number(name: str) -> int:
    """Return a whole number from the form, or 0."""
    return request.form.get(name, 0, type=int)


def problem_fields(error: InputError) -> dict[str, Any]:
    """Return what a template needs to show why a form was refused."""
    return {"problem": str(error), "is_conflict": isinstance(error, Conflict)}


def status_code(error: InputError) -> int:
    """Return the HTTP status of a refused form."""
    return HTTPStatus.CONFLICT if isinstance(error, Conflict) else HTTPStatus.BAD_REQUEST
