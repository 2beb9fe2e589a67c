"""Reads a file of code as cells of text. A .py file is a single cell."""

from __future__ import annotations

import importlib.util
import json
import re
import textwrap
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..errors import UngradableError
from .files import MAX_BYTES, MB, kind_of
from .time_limit import check_reading_time

# Cell magics whose body is another language, or leaves no names behind. Any other is taken to run
# its body as Python, since courses and extensions bring their own.
_FOREIGN_MAGICS = frozenset(
    {"bash", "sh", "script", "shell", "cmd", "system", "sx", "perl", "ruby", "R", "sql", "timeit"}
    | {"html", "HTML", "javascript", "js", "latex", "markdown", "svg", "SVG", "skip"}
    | {"python", "python2", "python3", "pypy"}
)

_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*(%%(\w+)(.*))")
_PROMPT = re.compile(r"^(?:>>>|\.\.\.|In \[\d*\]:| +\.\.\.:)(?: |$)", re.MULTILINE)
_COLAB_COMMENTED = re.compile(
    r"^# Commented out IPython magic.*\n# %%(?:time|capture|prun)\b.*\n((?:#.*\n?)+)", re.MULTILINE
)
_DEFINITION = re.compile(r"^def +(\w+)", re.MULTILINE)
_RETURN = re.compile(r"^[ \t]+return\b", re.MULTILINE)
_OTHER_FORMATS = {
    "a PDF": rb"%PDF",
    "a web page": rb"(\xef\xbb\xbf)?\s*<(?i:!doctype|html|head|meta|\?xml|!--)",
    "a zip or a Word document": rb"PK\x03\x04",
    "a rich-text document": rb"\{\\rtf",
}


@dataclass(frozen=True)
class Cell:
    """A notebook's cell of code, or a whole .py file."""

    label: str  # "td_control.py" or "hw.ipynb, cell 7"
    text: str
    problem: str | None = None  # why it cannot be decoded; the text is then only a rough guess
    writes: str | None = None  # the file that `%%writefile` makes of it

    @cached_property
    def lines(self) -> list[str]:
        """The text's lines, without their ends."""
        return self.text.split("\n")


def read_cells(name: str, content: bytes) -> list[Cell]:
    """Return the file's cells of code. Raise UngradableError if it is not what its name says."""
    kind = kind_of(name)
    if kind == "archive":
        raise UngradableError(
            f"{name} cannot be opened: it is empty, cut short, locked by a password "
            "or not an ordinary zip or tar."
        )
    if not content.strip():
        raise UngradableError(f"{name} is empty.")
    for what, signature in _OTHER_FORMATS.items():
        if re.match(signature, content):
            raise UngradableError(f"{name} is really {what}. Hand in the .{kind} file itself.")
    if kind == "ipynb" or re.match(rb'\s*\{\s*"(cells|nbformat|metadata)"\s*:', content):
        return _notebook(name, content)
    return [_script(name, content)]


def _script(name: str, content: bytes) -> Cell:
    try:
        return Cell(name, _uncommented(importlib.util.decode_source(content)))
    except (SyntaxError, ValueError, LookupError) as error:
        text = _newlines(content.decode("utf-8-sig", "replace"))
        if "\0" not in text and "\ufffd" not in re.sub("#.*", "", text):
            return Cell(name, text)  # Python imports a file whose only odd bytes are in comments
        where = name
        if isinstance(error, UnicodeDecodeError):
            line = error.object.count(b"\n", 0, error.start) + 1
            where = f"{name}, line {line}"
        problem = f"{where}: Python cannot decode this file. Save it with the encoding UTF-8."
        # The ASCII in it is enough to tell which exercises it was meant to answer.
        return Cell(name, _newlines(content.replace(b"\0", b"").decode("ascii", "ignore")), problem)


def _uncommented(text: str) -> str:
    """Return the script with the `%%time` cells restored that Colab's export commented out."""
    defined = set(_DEFINITION.findall(text))

    def restore(cell: re.Match[str]) -> str:
        body = re.sub(r"(?m)^# ?", "", cell[1])
        names = set(_DEFINITION.findall(body))
        return f"\n\n{body}" if names and not names & defined else cell[0]

    return _COLAB_COMMENTED.sub(restore, text)


def _notebook(name: str, content: bytes) -> list[Cell]:
    # Only the sources matter, so a notebook that breaks the schema elsewhere is still read.
    try:
        notebook = json.loads(content, strict=False)
    except (ValueError, RecursionError) as error:
        cause = "holds an unresolved merge conflict" if b"\n<<<<<<< " in content else None
        raise UngradableError(
            f"{name} {cause or 'is cut short, damaged or not a notebook'} ({error}). "
            "Save it again from Jupyter or Colab."
        ) from error
    try:
        sheets = notebook.get("worksheets") or [notebook]  # format 3 has worksheets
        sources = [_source(cell) for sheet in sheets for cell in sheet["cells"]]
    except (AttributeError, KeyError, TypeError) as error:
        raise UngradableError(f"{name} is not a notebook: it has no list of cells.") from error
    if sum(map(len, sources)) > MAX_BYTES["py"]:
        raise UngradableError(f"{name} holds more than {MAX_BYTES['py'] // MB} MB of code.")
    cells = [
        python_cell(f"{name}, cell {n}", text) for n, text in enumerate(sources, 1) if text.strip()
    ]
    if not cells:
        hint = " Its functions are in Markdown or raw cells, which never run."
        reason = hint if definitions_in_text(name, content) else ""
        raise UngradableError(f"{name} has no code in its cells.{reason}")
    return [cell for cell in cells if cell is not None]


def definitions_in_text(name: str, content: bytes) -> dict[str, str]:
    """Return the label of the Markdown or raw cell in which each function seems to be written."""
    found: dict[str, str] = {}
    with suppress(ValueError, RecursionError, AttributeError, KeyError, TypeError):
        for number, cell in enumerate(json.loads(content, strict=False)["cells"], 1):
            if cell.get("cell_type") in ("markdown", "raw"):
                text = "".join(cell["source"])
                # A lesson may quote a stub or a signature, which returns nothing.
                functions = _DEFINITION.findall(text) if _RETURN.search(text) else []
                found |= dict.fromkeys(functions, f"{name}, cell {number}")
    return found


def _source(cell: dict[str, Any]) -> str:
    if cell.get("cell_type", "code") != "code":
        return ""
    text = "".join(cell.get("source") or cell.get("input") or "")
    return _newlines(text.encode("utf-8", "replace").decode("utf-8-sig"))  # no lone surrogates


def python_cell(label: str, text: str) -> Cell | None:
    """Return the cell as IPython would read it, line for line, or None if it is not Python."""
    extended = None
    while magic := _CELL_MAGIC.match(text):
        check_reading_time()
        text = text[: magic.start(1)] + text[magic.end(1) :]
        if magic[2] in ("writefile", "file") and magic[3].split():
            return Cell(label, text, writes=magic[3].split()[-1].strip("'\""))
        if magic[2] in _FOREIGN_MAGICS:
            return None
        if magic[2] == "add_to" and magic[3].strip().isidentifier():
            extended = magic[3].strip()
    if _PROMPT.match(text.lstrip("\n")):
        text = _PROMPT.sub("", text)
    if text.lstrip("\n")[:1] in " \t":
        text = textwrap.dedent(text)
    if extended:  # jdc's `%%add_to Agent` makes the cell's functions methods of that class
        text += "".join(f"\n{extended}.{name} = {name}" for name in _DEFINITION.findall(text))
    return Cell(label, text)


def _newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
