"""The last guard of a release: no file for students may quote, rename or import a solution."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping

from ..course import Course
from ..errors import CourseError

SHORTEST_TELLING_LINE = 16  # characters, without spaces
FEWEST_TELLING_NODES = 12
_ABSENT = re.compile(r"^(?:from|import) +(?:reference\b|grader\.environments\b.*\bsolving\b)", re.M)


def refuse_leaks(course: Course, files: Mapping[str, bytes]) -> None:
    """All exercises count, released or not."""
    bodies = {
        name: (module.lines, _body(node))
        for name, (module, node) in course.reference.functions.items()
    }
    shapes = {_shape(body): name for name, (_, body) in bodies.items() if _is_telling(body)}
    quotes = {name: _telling_lines(*bodies[name]) for name in course.exercises}
    for file, content in files.items():
        text = content.decode(errors="replace")
        squeezed = _squeezed(text)
        found = [
            name
            for name, lines in quotes.items()
            if 3 * sum(line in squeezed for line in lines) > 2 * len(lines)
        ]
        if file.endswith(".py"):
            found += [shapes[shape] for shape in _shapes(text) if shape in shapes]
            if imported := _ABSENT.search(text):
                raise CourseError(
                    f"{file}: `{imported[0]}` cannot work in a student's kit, which holds no "
                    "solutions. Only the `truth` of a convergence check may use one."
                )
        if found:
            raise CourseError(
                f"{file} holds the reference's code for {found[0]}, and students would get that "
                "file. Take the code out of it."
            )


def _body(node: ast.FunctionDef | ast.ClassDef) -> list[ast.stmt]:
    return node.body[1:] if ast.get_docstring(node) else node.body


def _is_telling(body: list[ast.stmt]) -> bool:
    nodes = [each for node in body for each in ast.walk(node) if isinstance(each, ast.expr)]
    return len(nodes) >= FEWEST_TELLING_NODES


def _telling_lines(lines: list[str], body: list[ast.stmt]) -> set[str]:
    code = (line.partition("#")[0] for line in lines[body[0].lineno - 1 : body[-1].end_lineno])
    return {line for line in map(_squeezed, code) if len(line) >= SHORTEST_TELLING_LINE}


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _shapes(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source.encode())):
        if isinstance(node, ast.FunctionDef):
            yield _shape(_body(node))


def _shape(body: list[ast.stmt]) -> str:
    """The code with its names numbered in order, so that renaming changes nothing."""
    numbers: dict[str, int] = {}
    return re.sub(
        r"\b(?:id|arg|name)='(\w+)'",
        lambda name: str(numbers.setdefault(name[1], len(numbers))),
        "".join(map(ast.dump, body)),
    )
