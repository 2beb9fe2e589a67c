"""Fits an assignment's lesson.md to the two places where it is read: a file and a notebook."""

from __future__ import annotations

import base64
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import quote, unquote

from ..course import Assignment, Exercise, assignments_of
from ..errors import CourseError
from ..questions import places, printed_questions

# SVG is not among them, since some notebook viewers refuse it inside a cell's text.
MEDIA_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
}

WHERE_TO_WORK = """\
---

Write your code in {files}. In a terminal in your workspace, `grade check` tests it, and
`grade hint {exercise}` gives a hint for that exercise."""

# A fenced block or a span of code, in which nothing is a link.
_CODE = r"(?P<fence>`{3,}|~{3,})(?s:.*?)(?P=fence)|(?P<ticks>`{1,2})[^`\n]+(?P=ticks)"
# The start of ![alt](target), of <img src="target">, or of the definition [label]: target.png.
_IMAGE_OPENING = (
    r"!\[(?:[^\[\]]|\[[^\[\]]*\])*\]\(\s*<?|<img\b[^<>]*?\ssrc=[\"']"
    r"|^\[[^\]\n]+\]: *<?(?=\S+\.(?:png|jpe?g|gif|svg)\b)"
)
_TARGET = r"(?<=[<\"'])[^<>\"'\n]+|[^\s()<>]+"
_IMAGE = re.compile(rf"{_CODE}|(?P<opening>{_IMAGE_OPENING})(?P<target>{_TARGET})", re.M | re.I)
_URL = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.I)
_COMMAND = re.compile(r"`grade (plot|hint|check)(?: (\w[\w-]*))?`")


def lesson_file(exercises: Sequence[Exercise]) -> str:
    """Return the text of lessons/ASSIGNMENT.md, for some exercises of one assignment."""
    assignment = exercises[0].assignment
    text = _with_figures_at(assignment, lambda name, _: quote(f"{assignment.name}/{name}"))
    files = " and ".join(dict.fromkeys(f"`exercises/{each.module}.py`" for each in exercises))
    note = WHERE_TO_WORK.format(files=files, exercise=exercises[0].name)
    if printed_questions(exercises):
        note += f"\nThen answer the questions in `{places.answers_path(assignment.name)}`."
    return f"{text.rstrip()}\n\n{note}\n"


def lesson_cell(assignment: Assignment) -> str:
    """Return the lesson as a Markdown cell, with its figures inside and calls for commands.

    A figure becomes a data URL, and not one of the cell's attachments, which Colab does not show.
    """
    text = _with_figures_at(assignment, _data_url)
    return re.sub(_CODE, lambda code: _as_call(code[0]), text)


def workspace_figures(exercises: Sequence[Exercise]) -> dict[str, bytes]:
    """Return the figures that `lesson_file` links to, by their path in a workspace."""
    return {
        f"lessons/{assignment.name}/{name}": content
        for assignment in assignments_of(exercises)
        for name, content in figures_of(assignment).items()
    }


def figures_of(assignment: Assignment) -> dict[str, bytes]:
    """Return the figures that the lesson shows, by their path in the assignment's folder.

    Only these reach students, since a figure that is not linked may belong to a solution.
    """
    names = (name for name in _local_images(assignment) if not _fault(assignment, name))
    return {name: (assignment.folder / name).read_bytes() for name in names}


def require_figures(assignment: Assignment) -> None:
    """Raise a CourseError if the lesson shows a picture that students would not get."""
    for name in _local_images(assignment):
        if fault := _fault(assignment, name):
            raise CourseError(f"{assignment.folder / 'lesson.md'}: {name}: {fault}")


def _local_images(assignment: Assignment) -> Iterator[str]:
    for match in _IMAGE.finditer(assignment.lesson()):
        if match["target"] and not _URL.match(match["target"]):
            yield _path_of(match["target"])


def _path_of(target: str) -> str:
    return posixpath.normpath(unquote(target))


def _fault(assignment: Assignment, name: str) -> str:
    """Return why this file cannot be a figure, or nothing if it can."""
    if posixpath.isabs(name) or name.startswith("../") or re.search(r"[\\:]", name):
        return "put the picture in this assignment's folder, and link to it as figures/NAME.png"
    if _suffix(name) not in MEDIA_TYPES:
        return "save the picture as PNG, JPEG or GIF, which every notebook can show"
    if not (assignment.folder / name).is_file():
        return "there is no such file"
    return ""


def _with_figures_at(assignment: Assignment, address: Callable[[str, bytes], str]) -> str:
    """Return the lesson with each figure's link changed to `address(path, content)`."""
    figures = figures_of(assignment)

    def relink(target: str) -> str:
        name = _path_of(target)
        return address(name, figures[name]) if name in figures else target

    return relinked(assignment.lesson(), relink)


def relinked(markdown: str, change: Callable[[str], str]) -> str:
    """Return the text with the target of each picture changed."""
    return _IMAGE.sub(
        lambda m: m["opening"] + change(m["target"]) if m["target"] else m[0], markdown
    )


def _data_url(name: str, content: bytes) -> str:
    return f"data:{MEDIA_TYPES[_suffix(name)]};base64,{base64.b64encode(content).decode()}"


def _suffix(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


def _as_call(code: str) -> str:
    """Return `grade.plot("cliff")` for `grade plot cliff`, and other code as it is."""
    if not (command := _COMMAND.fullmatch(code)):
        return code
    verb, name = command.groups()
    return f'`grade.{verb}("{name}")`' if name else f"`grade.{verb}()`"
