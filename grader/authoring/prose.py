"""Makes a lesson and written questions of a notebook's Markdown cells, without their answers."""

from __future__ import annotations

import base64
import binascii
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from ..course.explanations import quoted
from ..course.settings import FORMAT
from ..errors import InputError
from ..questions.model import FILE as QUESTIONS_FILE
from ..questions.model import MAX_NAME_LENGTH
from ..student.lessons import MEDIA_TYPES, relinked
from .sources import SourceCell

NUMBER_LENGTH = len("ask--999")  # what a question's name has besides the assignment's
_MARKER = re.compile(r"(BEGIN|END) (SOLUTION|MARK SCHEME|HIDDEN TESTS)")


def prose_files(
    cells: Sequence[SourceCell], title: str, slug: str, folder: Path
) -> dict[str, bytes]:
    """Return lesson.md, its figures and any questions.toml. `folder` holds the notebook."""
    files: dict[str, bytes] = {}
    lesson: list[str] = []
    questions: list[str] = []
    follows_text = False
    for cell in cells:
        text, has_hidden = ("", False) if cell.is_code else _public_text(cell)
        if not cell.is_code and (cell.is_answer or cell.is_graded):
            # As in nbgrader, all of an answer cell without markers is the answer.
            own = "" if cell.is_answer and not has_hidden else text
            # The question is usually asked in the cell above, unless that opens the lesson.
            asked = lesson.pop() if follows_text and not own and lesson[1:] else own
            name = f"ask-{slug[: MAX_NAME_LENGTH - NUMBER_LENGTH].strip('-')}-{len(questions) + 1}"
            prompt = quoted(asked or "Answer the lesson's question.")
            questions.append(f"[{name}]\npoints = {round(cell.points, 2):g}\nprompt = {prompt}\n")
            text = ""
        elif text:
            lesson.append(_with_figures(text, cell, folder, files))
        follows_text = bool(text)
    if not (lesson and lesson[0].startswith("# ")):
        lesson.insert(0, f"# {title}")
    files["lesson.md"] = ("\n\n".join(lesson) + "\n").encode()
    if questions:
        files[QUESTIONS_FILE] = "\n".join([f"format = {FORMAT}\n", *questions]).encode()
    return files


def _public_text(cell: SourceCell) -> tuple[str, bool]:
    """Return the text outside the markers, and whether there were any."""
    kept, opened, is_marked = [], None, False
    for number, line in enumerate(cell.text.split("\n"), start=1):
        if marker := _MARKER.search(line):
            if opened != (None if marker[1] == "BEGIN" else marker[2]):
                raise InputError(f"{cell.label}, line {number}: {marker[0]} has no partner.")
            opened, is_marked = None if opened else marker[2], True
        elif not opened:
            kept.append(line)
    if opened:
        raise InputError(f"{cell.label}: BEGIN {opened} has no END {opened} below.")
    return "\n".join(kept).strip(), is_marked


def _with_figures(text: str, cell: SourceCell, folder: Path, files: dict[str, bytes]) -> str:
    """Add the cell's pictures to `files`, and return its text with links to them there."""

    def relink(target: str) -> str:
        name = unquote(target)
        content = _picture(name, cell, folder)
        if content is None:
            return target  # the audit says what is wrong with it
        base = re.split(r"[/\\:]", name)[-1]
        while files.setdefault(f"figures/{base}", content) != content:
            base = f"another-{base}"
        return quote(f"figures/{base}")

    return relinked(text, relink)


def _picture(name: str, cell: SourceCell, folder: Path) -> bytes | None:
    media_type = MEDIA_TYPES.get(Path(name).suffix.lower())
    try:
        if name.startswith("attachment:"):
            encoded = cell.attachments[name.removeprefix("attachment:")][media_type]
            return base64.b64decode("".join(encoded))
        return (folder / name).read_bytes() if media_type else None
    except (OSError, KeyError, TypeError, ValueError, binascii.Error):
        return None
