"""Parses and compiles a cell, passing over IPython's own lines, and explains syntax errors."""

from __future__ import annotations
import __future__

import ast
import re
import unicodedata
import warnings
from types import CodeType

from .cells import Cell
from .effort import check_effort

_FLAGS = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT

_TIMED = re.compile(r"(?<![\w)\]])%time\s+")
_RUN = re.compile(r"%run\s+(?:-\w\s+)*['\"]?(?:\S*/)?(\w+)(?:\.py|\.ipynb)?['\"]?\s*$")
_IPYTHON_LINE = re.compile(
    r"""\s*(?: ! (?!=) | %%?[A-Za-z] | %\s+(?:matplotlib|pip|cd)\b | \?\??[\w.]+\s*$
             | [\w.*]+\?\??\s*$
             | (?:pip3?|conda|mamba|uv|sudo|apt|apt-get|git|wget|curl|unzip|python3?
                 |cd|ls|mkdir|cat|cp|mv|rm|matplotlib|load_ext|autoreload)\s+[\w./~"'-])
      | \w[\w, ]*=\s*(?:!|%[A-Za-z])""",
    re.VERBOSE,
)
_LOOKALIKES = dict(zip("“”‘’−–—×÷。、", "\"\"''---*/.,", strict=True))


class BrokenCode(Exception):
    """Code does not compile. The message is complete for a student."""


def parse(cell: Cell) -> list[ast.stmt]:
    if cell.problem:
        raise BrokenCode(cell.problem)
    lines = list(cell.lines)
    while True:
        check_effort()
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                tree = ast.parse("\n".join(lines), cell.label)
            break
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            # Only a line that Python rejects is touched, so `%` and `!` in strings are safe.
            if not _repair(lines, getattr(error, "lineno", None)):
                raise BrokenCode(_explain(error, cell)) from None
    body = [node for node in tree.body if getattr(node, "module", None) != "__future__"]
    compile_nodes(body, cell)  # the parser lets some errors through, such as a stray `return`
    return body


def compile_nodes(nodes: list[ast.stmt], cell: Cell) -> CodeType:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = ast.Module(nodes, [])
            return compile(module, cell.label, "exec", _FLAGS, dont_inherit=True, optimize=0)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise BrokenCode(_explain(error, cell)) from None


def _repair(lines: list[str], number: int | None) -> bool:
    """Rewrite that line as Python, if it is IPython's."""
    if number is None or not 0 < number <= len(lines):
        return False
    index = number - 1
    while index and lines[index - 1].endswith("\\"):
        index -= 1
    line = lines[index]
    indent = line[: len(line) - len(line.lstrip())]
    if _TIMED.search(line):
        lines[index] = _TIMED.sub("", line, count=1)
    elif run := _RUN.match(line):
        lines[index] = f"from {run[1]} import *"
    elif line.startswith("%pylab"):
        lines[index] = "import numpy, numpy as np, pylab, pylab as plt; from pylab import *"
    elif _IPYTHON_LINE.match(line):
        lines[index] = indent + "pass"
        while line.endswith("\\") and index + 1 < len(lines):
            index += 1
            line, lines[index] = lines[index], ""
    else:
        return False
    return True


def _explain(error: Exception, cell: Cell) -> str:
    if "\0" in cell.text:
        return f"{cell.label} holds NUL bytes. Save it as plain text with the encoding UTF-8."
    if not isinstance(error, SyntaxError):
        return f"{cell.label} is nested too deeply for Python to compile."
    lines = cell.lines
    number = min(error.lineno or 1, len(lines))
    line = lines[number - 1].strip()
    parts = [f"{cell.label}, line {number}: {type(error).__name__}: {error.msg}"]
    if line:
        parts.append(f"    {line[:200]}")
    if hint := _hint(error, line):
        parts.append(hint)
    return "\n".join(parts)


def _hint(error: SyntaxError, line: str) -> str | None:
    code = re.search(r"U\+([0-9A-F]{4,6})", error.msg)
    # Python 3.10 blames the number when such a character follows one.
    after_number = re.search(r"[0-9]([^\x00-\x7f])", line) if "literal" in error.msg else None
    if char := chr(int(code[1], 16)) if code else after_number and after_number[1]:
        plain = _LOOKALIKES.get(char, unicodedata.normalize("NFKC", char))
        if not char.isprintable():
            return "The line holds an invisible character, often from pasting. Type it again."
        if plain.isascii():
            width = "full-width" if unicodedata.east_asian_width(char) in "FW" else "typographic"
            return f"{char} is a {width} character. Type the plain {plain} in its place."
    if isinstance(error, TabError):
        return "Tabs and spaces are mixed. Indent with spaces only."
    if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        return "This line is left from a merge conflict. Keep one version and delete the markers."
    if line.startswith("```"):
        return "This line is Markdown, not Python. Delete it."
    return None
