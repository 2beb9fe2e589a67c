"""Parses a cell into statements, passing over IPython's lines and recovering from syntax errors."""

from __future__ import annotations
import __future__

import ast
import re
import unicodedata
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from types import CodeType

from ..sandbox.faults import LINE_KEPT
from .cells import Cell
from .time_limit import check_reading_time

_FLAGS = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT

_TIMED = re.compile(r"(?<![\w)\]])%time\s+")
_RUN = re.compile(r"%run\s+(?:-\w\s+)*['\"]?(?:\S*/)?(\w+)(?:\.py|\.ipynb)?['\"]?\s*$")
_MKDIR = re.compile(r"\s*[!%]?\s*mkdir\s+(?:-p\s+)?([\w./ -]+)$")
_IPYTHON_LINE = re.compile(
    r"""\s*(?: ! (?!=) | %%?[A-Za-z] | %\s+(?:matplotlib|pip|cd)\b | \?\??[\w.]+\s*$
             | [\w.*]+\?\??\s*$
             | (?:pip3?|conda|mamba|uv|sudo|apt|apt-get|git|wget|curl|unzip|python3?
                 |cd|ls|mkdir|cat|cp|mv|rm|matplotlib|load_ext|autoreload)\s+[\w./~"'-])
      | \w[\w, ]*=\s*(?:!|%[A-Za-z])""",
    re.VERBOSE,
)
_UNINDENTED = re.compile(r"(?!(?:else|elif|except|finally)\b)[A-Za-z_@]")
_METHOD = re.compile(r"([ \t]+)def +(\w+)")
_DEFINED = re.compile(r"\b(?:def|class)\s+(\w+)")
_ASSIGNED = re.compile(r"(\w[\w, ]*)(?::[^=\n]+)?[=＝](?!=)|(?:from\s+\S+\s+)?import\b(.*)")
_LOOKALIKES = dict(zip("“”‘’−–—×÷。、", "\"\"''---*/.,", strict=True))


class ProblemAtLine(str):
    """The message of a syntax error, which also knows its line in the cell."""

    line: int


class Broken(ast.stmt):
    """A stand-in for a statement that does not parse."""

    problem: str  # complete for a student
    binds: list[str]  # the names that it seems to define
    is_definition: bool


def parse(cell: Cell) -> list[ast.stmt]:
    """Return the cell's statements. A syntax error costs only the one that it is in."""
    if cell.problem:
        return [_broken(cell, lines, cell.problem) for lines in _blocks(cell)]
    parsed = _parse_lines(cell, range(len(cell.lines)))
    if isinstance(parsed, str):
        parsed = [node for lines in _blocks(cell) for node in _recover(cell, lines)]
    return [node for node in parsed if getattr(node, "module", None) != "__future__"]


def compile_statement(node: ast.stmt, cell: Cell) -> CodeType | str:
    """Return its code, or why it has none. The parser misses some errors, as a stray `return`."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = ast.Module([node], [])
            return compile(module, cell.label, "exec", _FLAGS, dont_inherit=True, optimize=0)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return _explain(error, cell)


def _parse_lines(cell: Cell, numbers: range) -> list[ast.stmt] | str:
    """Return the statements on those lines, or why they do not parse."""
    lines = [""] * numbers.start + cell.lines[numbers.start : numbers.stop]
    while True:
        check_reading_time()
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return ast.parse("\n".join(lines), cell.label).body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            # Only a line that Python rejects is touched, so `%` and `!` in strings are safe.
            if not _repair(lines, getattr(error, "lineno", None)):
                return _explain(error, cell)


def _blocks(cell: Cell) -> list[range]:
    """Return the lines of each top-level statement, by a parser that survives errors."""
    import parso

    check_reading_time()
    starts = {0}
    for child in parso.parse(cell.text).children:
        line, column = child.start_pos
        if not column and _may_start_statement(cell, line - 1):
            starts.add(line - 1)
    edges = sorted(starts)
    return [range(*pair) for pair in zip(edges, [*edges[1:], len(cell.lines)], strict=True)]


def _recover(cell: Cell, numbers: range) -> Iterator[ast.stmt]:
    """Yield the statements. A broken one ends at the next unindented line, even in a bracket."""
    while numbers:
        parsed = _parse_lines(cell, numbers)
        if not isinstance(parsed, str):
            yield from parsed
            return
        end = next((n for n in numbers[1:] if _may_start_statement(cell, n)), numbers.stop)
        first = range(numbers.start, end)
        alone = _parse_lines(cell, first) if end < numbers.stop else parsed
        if isinstance(alone, str):
            alone = _without_broken_methods(cell, first) or [_broken(cell, first, parsed)]
        yield from alone
        numbers = range(end, numbers.stop)


def _without_broken_methods(cell: Cell, numbers: range) -> list[ast.stmt]:
    """Return a class in which each method that does not parse raises that error when called.

    The list is empty for any other statement, and for a class that is broken elsewhere.
    """
    heads = {n: found for n in numbers if (found := _METHOD.match(cell.lines[n]))}
    if not (heads and cell.lines[numbers.start].startswith("class ")):
        return []
    indent = heads[min(heads)][1]
    starts = [n for n, found in heads.items() if found[1] == indent]
    lines = list(cell.lines)
    for start, stop in pairwise([*starts, numbers.stop]):
        while cell.lines[stop - 1].startswith(f"{indent}@"):  # of the next method
            stop -= 1
        alone = [""] * (start - 1) + ["if True:", *cell.lines[start:stop]]
        problem = _parse_lines(replace(cell, text="\n".join(alone)), range(stop))
        if isinstance(problem, str):
            stand_in = f"{indent}def {heads[start][2]}(*_, **__): raise SyntaxError({problem!r})"
            lines[start:stop] = [stand_in] + [""] * (stop - start - 1)
    parsed = _parse_lines(replace(cell, text="\n".join(lines)), numbers)
    if isinstance(parsed, str):
        return []
    # A report shows the whole class, even if it ends with a broken method.
    parsed[-1].end_lineno = max(n for n in numbers if cell.lines[n].strip()) + 1
    return parsed


def _may_start_statement(cell: Cell, number: int) -> bool:
    is_decorated = number > 0 and cell.lines[number - 1].startswith("@")
    return bool(_UNINDENTED.match(cell.lines[number])) and not is_decorated


def _broken(cell: Cell, numbers: range, problem: str) -> Broken:
    text = "\n".join(cell.lines[numbers.start : numbers.stop]).rstrip()
    node = Broken()
    node.lineno, node.end_lineno = numbers.start + 1, numbers.start + 1 + text.count("\n")
    node.problem, node.binds = problem, _DEFINED.findall(re.sub("#.*", "", text))
    node.is_definition = bool(node.binds)
    if assigned := _ASSIGNED.match(text):
        node.binds += re.findall(r"\w+", assigned[1] or assigned[2])
    return node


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
    elif made := _MKDIR.match(line):  # no shell runs, but later lines may look for the folder
        calls = [f"__import__('os').makedirs({name!r}, exist_ok=True)" for name in made[1].split()]
        lines[index] = indent + "; ".join(calls)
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
        parts.append(f"    {line[:LINE_KEPT]}")
    if hint := _hint(error, line):
        parts.append(hint)
    problem = ProblemAtLine("\n".join(parts))
    problem.line = number
    return problem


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
