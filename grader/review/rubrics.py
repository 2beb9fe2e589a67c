"""The pages that show and change a rubric."""

from __future__ import annotations

from collections import Counter
from typing import Any

from flask import Blueprint, redirect, request, session
from flask.typing import ResponseReturnValue

from ..classroom.gradebook import overrides
from ..classroom.gradebook.records import Change
from ..classroom.gradebook.rubrics import describe_fully, load_rubrics
from ..classroom.gradebook.students import Student
from ..errors import InputError
from ..reports.text import plural
from .forms import Conflict
from .pages import address, asked_part, opened, render
from .saving import form_number, problem_fields, record_changes, status_code, writing
from .state import Snapshot

pages = Blueprint("rubrics", __name__)


@pages.get("/rubric")
def rubric() -> str:
    """Show the rubric of an exercise or question."""
    with opened() as (_, snapshot):
        return _rubric_page(snapshot, asked_part(snapshot, required=True))


@pages.post("/rubric")
def change_rubric() -> ResponseReturnValue:
    """Change or remove one item, or say where the rubric starts."""
    with writing() as (book, snapshot):
        part = asked_part(snapshot, required=True)
        try:
            change = _rubric_change(snapshot, part)
        except InputError as error:
            page = _rubric_page(snapshot, part, sent=request.form, **problem_fields(error))
            return page, status_code(error)
        record_changes(book, [change], "Saved the rubric, for everyone who was marked with it.")
    return redirect(address("rubric", part=part, id=request.args.get("id")), 303)


def _rubric_change(snapshot: Snapshot, part: str) -> Change:
    sent, marker, key = request.form, session["marker"], request.form.get("item", "")
    if "start" in sent:
        return overrides.set_start(part, "full" if sent["start"] == "full" else "zero", marker)
    rubrics, history = snapshot.students[0].rubrics, snapshot.rubric_history
    earlier = [change for change in history if (change.number or 0) <= form_number("seen")]
    then = load_rubrics(rubrics, snapshot.enrolment.questions, earlier)[part]
    if key and key not in rubrics[part].items:
        raise InputError("This item has been removed.")
    if key and then.items.get(key) != rubrics[part].items[key]:
        unseen = [describe_fully(change, rubrics) for change in history[len(earlier) :]]
        raise Conflict("\n".join(["The rubric has changed since you opened it:", *unseen]))
    if key and "remove" in sent:
        if count := _uses(snapshot.students, part)[key]:
            raise InputError(f"This item is given to {plural(count, 'student')}, so it must stay.")
        return overrides.set_item(part, key, rubrics[part].items[key].text, None, marker)
    amount = overrides.parse_points(sent.get("points", ""), "The item's points")
    key = key or overrides.new_item(rubrics[part], sent.get("text", ""), amount).key
    return overrides.set_item(part, key, sent.get("text", ""), amount, marker)


def _rubric_page(snapshot: Snapshot, part: str, **more: Any) -> str:
    return render(
        "rubric.html",
        snapshot,
        part=part,
        rubric=snapshot.students[0].rubrics[part],
        uses=_uses(snapshot.students, part),
        history=[
            describe_fully(change, {})
            for change in snapshot.rubric_history
            if change.exercise == part
        ],
        back=request.args.get("id", ""),
        **more,
    )


def _uses(students: list[Student], part: str) -> Counter[str]:
    return Counter(key for student in students for key in student.item_keys(part))
