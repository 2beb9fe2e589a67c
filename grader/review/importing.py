"""The pages that import marks from a sheet, after a preview."""

from __future__ import annotations

import base64
import hashlib
import tempfile
from pathlib import Path

from flask import Blueprint, flash, redirect, request, session
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from ..classroom.gradebook.importing import plan_import
from ..errors import InputError
from .pages import opened, render
from .saving import record_changes, writing

pages = Blueprint("importing", __name__)


@pages.get("/import")
def import_form() -> str:
    """Show the form that uploads a sheet of marks."""
    with opened() as (_, snapshot):
        return render("import.html", snapshot)


@pages.post("/import")
def import_marks() -> ResponseReturnValue:
    """Show what a sheet would change. Make those changes when the marker sends it back."""
    if upload := request.files.get("sheet"):
        name, content = upload.filename or "", upload.read()
    else:
        name, content = request.form["name"], base64.b64decode(request.form["content"])
    with writing() as (book, snapshot), tempfile.TemporaryDirectory() as folder:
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
        record_changes(book, plan.changes, f"Imported {plan.summary}.")
    return redirect("/", 303)
