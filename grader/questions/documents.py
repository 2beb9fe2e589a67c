"""Splits a notebook or a Markdown file into the passages that stand under each question."""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from .attachments import Attachment, decoded, take_out_pictures
from .names import simplified
from .places import CELL_ID_PREFIX

OTHER_QUESTION = "?"  # one that was not asked for, such as another assignment's
MAX_LINES = 50_000  # of a document, less outputs. A longer one is left to a person
MAX_OUTPUT_LENGTH = 5000  # characters of one output that are kept
MAX_HEADING_LENGTH = 300  # characters of a line that are searched for a heading

_MARKUP = r"[ \t#*_`\\]*"
_LABEL = rf"(?:question|answer(?: to| for)?)(?: \d{{1,3}})?[:.]?{_MARKUP}"
_LIST_ITEM = r"(?:\d{1,3}\. |- )?[*`]*"  # all that stands before a name that has no label
_ANY_QUESTION = re.compile(r"#+ Question `[\w-]+` \(|\*\*Answer to `[\w-]+`")
# The cells that follow the questions in our notebook, or that begin an exercise.
_ENDS_ANSWER = re.compile(
    r"#+ (The whole assignment$|Hand in$|`\w+` \([\d.]+ points?\)$)|grade\.\w+\(", re.MULTILINE
)
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16's, with which it starts
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


@dataclass
class Passage:
    """A cell of a notebook, or a stretch of a file."""

    place: str  # "answers.md" or "hw.ipynb, cell 7"
    text: str
    kind: Literal["text", "code", "output"] = "text"
    pictures: list[Attachment] = field(default_factory=list)  # pasted into it, or drawn by it
    cell_id: str = ""


def read_text(name: str, content: bytes) -> list[Passage]:
    """Return a text file as one passage, whatever its encoding."""
    marked = (codec for mark, codec in _BYTE_ORDER_MARKS.items() if content.startswith(mark))
    if codec := next(marked, None):
        return [Passage(name, _clean(content.decode(codec, "replace")))]
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("cp1252", "replace")  # what an older Windows editor saves
    return [Passage(name, _clean(text))]


def read_notebook(name: str, content: bytes) -> list[Passage] | None:
    """Return the cells and their outputs, or None if this is no notebook."""
    try:
        notebook = json.loads(content, strict=False)
        sheets = notebook.get("worksheets") or [notebook]  # format 3 has worksheets
        cells = [cell for sheet in sheets for cell in sheet["cells"]]
        return [
            passage
            for number, cell in enumerate(cells, 1)
            for passage in _read_cell(f"{name}, cell {number}", cell)
        ]
    except (ValueError, RecursionError, AttributeError, KeyError, TypeError):
        return None


def is_too_long(passages: Sequence[Passage]) -> bool:
    """Return whether a document has too many lines to search."""
    lines = (1 if each.kind == "output" else each.text.count("\n") + 1 for each in passages)
    return sum(lines) > MAX_LINES


def sections(passages: Sequence[Passage], names: Collection[str]) -> dict[str, list[Passage]]:
    """Return what stands under each question that has a place in the document.

    A name without "Question" or "Answer" before it may be an ordinary word of some answer. So it
    is a heading only in a document that has no others.
    """
    return _split(passages, names, _LABEL) or _split(passages, names, _LIST_ITEM)


def _split(
    passages: Sequence[Passage], names: Collection[str], label: str
) -> dict[str, list[Passage]]:
    """Return the passages under each heading in which `label` stands before a question's name."""
    by_words = {simplified(name): name for name in names}
    by_cell_id = {CELL_ID_PREFIX + name: name for name in names}
    heading = _heading_pattern(by_words, label)
    found: dict[str, list[Passage]] = {}
    current = ""
    for passage in passages:
        if passage.cell_id in by_cell_id:
            current = by_cell_id[passage.cell_id]
        elif passage.cell_id and _ENDS_ANSWER.match(passage.text.lstrip()):
            current = ""
        parts: list[tuple[str, list[str]]] = [(current, [])]
        for line in map(str.rstrip, passage.text.split("\n")):
            match = heading.match(line[:MAX_HEADING_LENGTH])
            if match and passage.kind != "output":
                current, line = by_words[simplified(match["name"])], line[match.end() :]
                parts.append((current, []))
            elif _ANY_QUESTION.match(line):
                current = OTHER_QUESTION
                parts.append((current, []))
            parts[-1][1].append(line)
        for name, lines in parts:
            if name:
                text = "\n".join(lines)
                shared = len(parts) > 1 and "attachment:" not in text and name != current
                pictures = [] if shared or not lines else passage.pictures
                text, pasted = take_out_pictures(text, passage.place)
                part = replace(passage, text=text, pictures=[*pictures, *pasted])
                found.setdefault(name, []).append(part)
    return found


def _heading_pattern(names: Collection[str], label: str) -> re.Pattern[str]:
    """Match "## Question `name` (2 points)" or "**Answer to name:**", however it is marked up."""
    spellings = "|".join(name.replace(" ", r"\\?[ _-]") for name in names) or "(?!)"
    closing = r"[ *_`]{0,8}"
    remark = rf"(?:\((?:[\d.]+ points?|practice|in [^:\n]{{1,40}})\){closing})?"
    ending = r"(?:[:=](?:\*\*|__)?|[ \t#.]*$)"
    pattern = rf"{_MARKUP}{label}(?P<name>{spellings}){closing}{remark}{ending}"
    return re.compile(pattern, re.IGNORECASE | re.ASCII)


def _read_cell(place: str, cell: dict[str, Any]) -> Iterator[Passage]:
    source = _text(cell.get("source") or cell.get("input"))
    # Colab keeps the id in the metadata.
    cell_id = str(cell.get("id") or _table(cell.get("metadata")).get("id") or place)
    if cell.get("cell_type", "code") != "code":
        bundles = _table(cell.get("attachments")).items()
        pictures = [each for name, data in bundles for each in _pictures(f"{place}: {name}", data)]
        yield Passage(place, source, "text", pictures, cell_id)
        return
    yield Passage(place, source, "code", [], cell_id)
    outputs = cell.get("outputs")
    for output in map(_table, outputs if isinstance(outputs, list) else []):
        data = _table(output.get("data"))
        pictures = _pictures(f"the output of {place}", data)
        text = "" if pictures else _text(output.get("text") or data.get("text/plain"))
        yield Passage(place, text[:MAX_OUTPUT_LENGTH], "output", pictures)


def _pictures(name: str, bundle: object) -> list[Attachment]:
    """Return the picture in a bundle, which holds one thing in several formats."""
    formats = {kind: _text(data) for kind, data in _table(bundle).items()}
    drawing = formats.pop("image/svg+xml", None)  # the only one that is not in base64
    for kind, data in formats.items():
        if kind.startswith("image/") or kind == "application/pdf":
            return [decoded(name, data)]
    return [Attachment(f"{name}.svg", drawing.encode())] if drawing else []


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: object) -> str:
    """Return a notebook's text, which is a string or a list of lines."""
    lines = value if isinstance(value, list) else [value]
    return _clean("".join(line for line in lines if isinstance(line, str)))


def _clean(text: str) -> str:
    text = text.encode("utf-8", "replace").decode()  # no lone surrogates
    text = re.sub("[\0\u200b\ufeff]", "", text).replace("\xa0", " ")
    return text.replace("\r\n", "\n").replace("\r", "\n")
