"""The requests that change the gradebook. Each is committed before it is answered."""

from __future__ import annotations

import base64
import hashlib
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from flask import Blueprint, flash, g, redirect, request, session
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from ..classroom import overrides
from ..classroom.gradebook import Change, Gradebook
from ..classroom.importing import plan_import
from ..classroom.rubrics import describe_fully, load_rubrics
from ..classroom.students import Student
from ..errors import InputError
from ..reports.text import one_line, plural
from .forms import Conflict, MarkForm, as_seen, changes_for
from .pages import address, asked_part, asked_student, classroom, opened, render
from .reading import group_members, group_page, student_page, teammates
from .state import Snapshot

pages = Blueprint("marking", __name__)

LONGEST_NAME = 60


@pages.post("/student")
def mark_student() -> ResponseReturnValue:
    with _writing() as (book, snapshot):
        student, part, seen = asked_student(snapshot), asked_part(snapshot), _number("seen")
        before = as_seen(student, seen)
        form = MarkForm.showing(before, part)
        form.fill(request.form)
        if "confirm" in request.form:
            form.edited |= {name for name, text in form.texts.items() if text}
        targets = [(student, seen)]
        for mate in teammates(snapshot, student) if "team" in request.form else ():
            # The page showed only this student's marks, so a teammate's others are unseen.
            alike = MarkForm.showing(as_seen(mate, seen), part) == MarkForm.showing(before, part)
            targets.append((mate, seen if alike else _number("told")))
        try:
            changes = changes_for(form, targets, session["marker"])
            if changes and request.form.get("digest", "") != student.digest:
                raise Conflict("The student has handed in other files since you opened this page.")
        except InputError as error:
            form = form.over(MarkForm.showing(student, part))
            more = _problem(error) | {"with_team": "team" in request.form}
            return student_page(book, snapshot, student, form, **more), _code(error)
        _record(book, changes, f"Saved {part or 'the assignment'} for {student.label}.")
    place = {"id": student.id, "part": part, "among": request.args.get("among")}
    return redirect(_onward(address("student", **place)), 303)


@pages.post("/group")
def mark_group() -> ResponseReturnValue:
    with _writing() as (book, snapshot):
        part, chosen = asked_part(snapshot, required=True), request.form.getlist("members")
        members = [each for each in group_members(snapshot, part) if each.id in chosen]
        form = MarkForm.blank(part)
        form.fill(request.form)
        if form.edited & {*overrides.MARKS} or form.new_text:
            form.edited |= {*overrides.MARKS}  # the group's mark replaces both kinds
        try:
            if len(members) < len(chosen):
                raise Conflict("Some students have left this group since you opened the page.")
            if not members:
                raise InputError("Tick at least one student.")
            targets = [(each, _number("seen")) for each in members]
            changes = changes_for(form, targets, session["marker"])
        except InputError as error:
            return group_page(book, snapshot, form, chosen, **_problem(error)), _code(error)
        _record(book, changes, f"Saved {part} for {plural(len(members), 'student')}.")
    return redirect(_onward(address("group", part=part, behaviour=request.args["behaviour"])), 303)


@pages.get("/rubric")
def rubric() -> str:
    with opened() as (_, snapshot):
        return _rubric_page(snapshot, asked_part(snapshot, required=True))


@pages.post("/rubric")
def change_rubric() -> ResponseReturnValue:
    """Change or remove one item, or say where the rubric starts."""
    with _writing() as (book, snapshot):
        part = asked_part(snapshot, required=True)
        try:
            change = _rubric_change(snapshot, part)
        except InputError as error:
            page = _rubric_page(snapshot, part, sent=request.form, **_problem(error))
            return page, _code(error)
        _record(book, [change], "Saved the rubric, for everyone who was marked with it.")
    return redirect(address("rubric", part=part, id=request.args.get("id")), 303)


def _rubric_change(snapshot: Snapshot, part: str) -> Change:
    sent, marker, key = request.form, session["marker"], request.form.get("item", "")
    if "start" in sent:
        return overrides.set_start(part, "full" if sent["start"] == "full" else "zero", marker)
    rubrics, history = snapshot.students[0].rubrics, snapshot.rubric_history
    earlier = [change for change in history if (change.number or 0) <= _number("seen")]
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


@pages.get("/import")
def import_form() -> str:
    with opened() as (_, snapshot):
        return render("import.html", snapshot)


@pages.post("/import")
def import_marks() -> ResponseReturnValue:
    """Show what a sheet would change. Make those changes when the marker sends it back."""
    if upload := request.files.get("sheet"):
        name, content = upload.filename or "", upload.read()
    else:
        name, content = request.form["name"], base64.b64decode(request.form["content"])
    with _writing() as (book, snapshot), tempfile.TemporaryDirectory() as folder:
        path = Path(folder, secure_filename(name) or "sheet.csv")
        path.write_bytes(content)
        try:
            plan = plan_import(book, path, session["marker"])
        except InputError as error:
            problem = str(error).replace(str(path), path.name).replace("\n  ", "\n")
            return render("import.html", snapshot, problem=problem), 400
        # The preview is shown again if anything in it has changed meanwhile.
        preview = hashlib.sha256(ascii((plan.lines, plan.replaced)).encode()).hexdigest()
        if request.form.get("preview") != preview:
            if not upload:
                flash("Marks have changed since the preview, so nothing was imported yet.")
            again = {"name": name, "content": base64.b64encode(content).decode()}
            return render("import.html", snapshot, plan=plan, again=again | {"preview": preview})
        _record(book, plan.changes, f"Imported {plan.summary}.")
    return redirect("/", 303)


@pages.post("/marker")
def name_marker() -> ResponseReturnValue:
    session["marker"] = one_line(request.form["marker"])[:LONGEST_NAME] or session["marker"]
    return redirect(_onward("/"), 303)


@contextmanager
def _writing() -> Iterator[tuple[Gradebook, Snapshot]]:
    """Give the class as it stands, which nobody else can change until the block ends."""
    g.confirmations = []
    with classroom().open() as book, book.writing():
        yield book, classroom().snapshot(book)
    for message in g.confirmations:  # only now is it true
        flash(message)
        classroom().note_change()


def _record(book: Gradebook, changes: list[Change], message: str) -> None:
    if changes:
        g.confirmations.append(message)
        if withdrawn := overrides.record(book, changes):
            g.confirmations.append(f"Removed as stale: {', '.join(withdrawn)}. Export again.")


def _onward(usual: str) -> str:
    """Return the page of ours that the form asks to go on to."""
    asked = request.form.get("then", "")
    return asked if re.fullmatch(r"/[a-z]*(\?[\w%&=.~-]*)?(#\w+)?", asked, re.ASCII) else usual


def _number(name: str) -> int:
    return request.form.get(name, 0, type=int)


def _problem(error: InputError) -> dict[str, Any]:
    return {"problem": str(error), "is_conflict": isinstance(error, Conflict)}


def _code(error: InputError) -> int:
    return 409 if isinstance(error, Conflict) else 400
