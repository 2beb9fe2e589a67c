"""Serves students' files, and the pictures in their answers, so that none of them can run."""

from __future__ import annotations

import io
import posixpath
import re

from flask import Blueprint, Response, abort, request, send_file

from ..classroom.gradebook.book import Gradebook
from ..classroom.gradebook.stored_files import stored_files
from ..classroom.gradebook.students import Student
from ..classroom.output.presenting import prompts_of
from ..questions import Attachment, find_answers
from ..questions.attachments import OTHER
from ..reports.text import one_line
from .pages import asked_part, asked_student, opened

pages = Blueprint("files", __name__)

PDF, SVG = "application/pdf", "image/svg+xml"
_SVG_START = re.compile(rb"(?s)(\xef\xbb\xbf)?\s*(<[?!].{0,1000}?)?<svg[\s>]")
# With no origin and no scripts, an SVG can do nothing even when it is opened on its own.
FILE_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"
# Browsers will not start their PDF viewer in a sandbox. It has an origin of its own anyway.
PDF_POLICY = "frame-ancestors 'self'"


@pages.get("/file")
def file() -> Response:
    """Serve one of a student's stored files."""
    name = request.args.get("name", "")
    with opened() as (book, snapshot):
        files = files_of(book, asked_student(snapshot)) or {}
    if name not in files:
        abort(404, f"There is no stored file {name}.")
    return _inert(Attachment(name, files[name]))


@pages.get("/attachment")
def attachment() -> Response:
    """Serve one of an answer's attachments, which are numbered from 1."""
    with opened() as (book, snapshot):
        files, part = files_of(book, asked_student(snapshot)) or {}, asked_part(snapshot)
        answer = find_answers(files, prompts_of(book)).by_question.get(part)
    numbered = dict(enumerate(answer.attachments if answer else [], 1))
    if (number := request.args.get("number", 0, type=int)) not in numbered:
        abort(404, "This answer has no such attachment.")
    return _inert(numbered[number])


def files_of(book: Gradebook, student: Student) -> dict[str, bytes] | None:
    """Return a student's files, or None if they should be stored and are not."""
    return stored_files(book.folder, student.digest) if student.digest else {}


def media_type(file: Attachment) -> str:
    """Return a file's media type, by its content. Unlike an attachment's own, it may be SVG."""
    return SVG if _SVG_START.match(file.content) else file.media_type


def _inert(file: Attachment) -> Response:
    """Return a picture or a PDF to be shown, and anything else as a download."""
    kind, name = media_type(file), one_line(posixpath.basename(file.name))
    response = send_file(io.BytesIO(file.content), kind, kind == OTHER, name)
    response.headers["Content-Security-Policy"] = PDF_POLICY if kind == PDF else FILE_POLICY
    return response
