"""The requests that mark one student or a group."""

from __future__ import annotations

from flask import Blueprint, redirect, request, session
from flask.typing import ResponseReturnValue

from ..classroom.gradebook import overrides
from ..errors import InputError
from ..reports.text import one_line, plural
from .forms import Conflict, MarkForm, as_seen, changes_for
from .pages import address, asked_part, asked_student
from .saving import form_number, onward, problem_fields, record_changes, status_code, writing
from .views import group_members, group_page, student_page, teammates

pages = Blueprint("marking", __name__)

LONGEST_NAME = 60


@pages.post("/student")
def mark_student() -> ResponseReturnValue:
    """Save the form of one student, and of their team if that is ticked."""
    with writing() as (book, snapshot):
        student, part, seen = asked_student(snapshot), asked_part(snapshot), form_number("seen")
        before = as_seen(student, seen)
        form = MarkForm.showing(before, part)
        form.fill(request.form)
        if "confirm" in request.form:
            form.edited |= {name for name, text in form.texts.items() if text}
        targets = [(student, seen)]
        for mate in teammates(snapshot, student) if "team" in request.form else ():
            # The page showed only this student's marks, so a teammate's others are unseen.
            alike = MarkForm.showing(as_seen(mate, seen), part) == MarkForm.showing(before, part)
            targets.append((mate, seen if alike else form_number("told")))
        try:
            changes = changes_for(form, targets, session["marker"])
            if changes and request.form.get("digest", "") != student.digest:
                raise Conflict("The student has handed in other files since you opened this page.")
        except InputError as error:
            form = form.over(MarkForm.showing(student, part))
            more = problem_fields(error) | {"with_team": "team" in request.form}
            return student_page(book, snapshot, student, form, **more), status_code(error)
        record_changes(book, changes, f"Saved {part or 'the assignment'} for {student.label}.")
    place = {"id": student.id, "part": part, "among": request.args.get("among")}
    return redirect(onward(address("student", **place)), 303)


@pages.post("/group")
def mark_group() -> ResponseReturnValue:
    """Save one form for the ticked members of a group who fail alike."""
    with writing() as (book, snapshot):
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
            targets = [(each, form_number("seen")) for each in members]
            changes = changes_for(form, targets, session["marker"])
        except InputError as error:
            return group_page(book, snapshot, form, chosen, **problem_fields(error)), status_code(
                error
            )
        record_changes(book, changes, f"Saved {part} for {plural(len(members), 'student')}.")
    return redirect(onward(address("group", part=part, behaviour=request.args["behaviour"])), 303)


@pages.post("/marker")
def name_marker() -> ResponseReturnValue:
    """Set the name under which this browser marks."""
    session["marker"] = one_line(request.form["marker"])[:LONGEST_NAME] or session["marker"]
    return redirect(onward("/"), 303)
