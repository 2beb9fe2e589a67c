"""The last guard of a release: no file for students may quote, rename or import a solution."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from ..course import Course, Exercise
from ..course.given import students_write
from ..course.stubs import stub_files
from ..errors import CourseError

SHORTEST_TELLING_LINE = 16  # characters, without spaces
SHORTEST_TELLING_PART = 48  # the same, of all that students write in one function or method
FEWEST_TELLING_NODES = 12
_ABSENT = re.compile(r"^(?:from|import) +(?:reference\b|grader\.environments\b.*\bsolving\b)", re.M)

Outline = tuple[type[ast.stmt], ...]  # the kinds of a function's statements
Shape = tuple[Outline, str]


def refuse_leaks(course: Course, files: Mapping[str, bytes]) -> None:
    """Raise if a file holds or imports the solution of any exercise, released or not."""
    shapes, quotes = _secrets(course)
    outlines = {outline for outline, _ in shapes}
    for file, content in files.items():
        text = content.decode(errors="replace")
        squeezed = _squeezed(text)
        found = [
            name
            for name, lines in quotes
            if 3 * sum(line in squeezed for line in lines) > 2 * len(lines)
        ]
        if file.endswith(".py"):
            found += [shapes[shape] for shape in _shapes(text, outlines) if shape in shapes]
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


def refuse_fixed_answers(exercises: Iterable[Exercise]) -> None:
    """Raise if a failed check in a kit would print the one result of a function of nothing."""
    for exercise in exercises:
        if exercise.is_class or exercise.parameters:
            continue
        for check in exercise.checks:
            is_direct = any(scenario.driver is None for scenario in check.scenarios)
            if check.sign and is_direct and not (check.statistical or check.is_withheld):
                raise CourseError(
                    f"{exercise.assignment.folder / 'checks.py'}: {exercise.name} takes no "
                    f'arguments, so in a kit "{check.name}" would show students the answer. Put '
                    "`withheld(...)` around the check, or ask for the number in questions.toml."
                )


def _secrets(course: Course) -> tuple[dict[Shape, str], list[tuple[str, set[str]]]]:
    """Return the shapes of the functions that students write, and the lines of each solution.

    Given code is no secret, and nor is a line of a solution that is given elsewhere too.
    """
    marked = [e for e in course.exercises.values() if course.reference.modules[e.module].regions]
    given = _squeezed("".join(stub_files(course, marked).values()))
    shapes, quotes = {}, []
    for name, (module, node) in course.reference.functions.items():
        for function in _functions(node):
            body = _body(function)
            span = range(body[0].lineno, (body[-1].end_lineno or 0) + 1) if body else range(0)
            hidden = [line for line in span if students_write(course, module, line)]
            if hidden and _is_telling(body):
                shapes[_shape(body)] = name
            if name in course.exercises:
                lines = _telling_lines(module.lines[line - 1] for line in hidden)
                lines = {line for line in lines if line not in given}
                # A method or a gap may be one everyday line, which proves nothing by itself.
                is_whole = function is node and not module.regions
                if is_whole or sum(map(len, lines)) >= SHORTEST_TELLING_PART:
                    quotes.append((name, lines))
    return shapes, quotes


def _functions(node: ast.stmt) -> list[ast.FunctionDef]:
    """Return the function itself, or a class's methods."""
    members = node.body if isinstance(node, ast.ClassDef) else [node]
    return [each for each in members if isinstance(each, ast.FunctionDef)]


def _body(node: ast.FunctionDef | ast.ClassDef) -> list[ast.stmt]:
    return node.body[1:] if ast.get_docstring(node) else node.body


def _is_telling(body: list[ast.stmt]) -> bool:
    nodes = [each for node in body for each in ast.walk(node) if isinstance(each, ast.expr)]
    return len(nodes) >= FEWEST_TELLING_NODES


def _telling_lines(lines: Iterable[str]) -> set[str]:
    code = (line.partition("#")[0] for line in lines)
    return {line for line in map(_squeezed, code) if len(line) >= SHORTEST_TELLING_LINE}


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _shapes(source: str, outlines: Collection[Outline]) -> Iterator[Shape]:
    """Yield the shapes of the functions with one of these outlines, which are quicker to see."""
    for node in ast.walk(ast.parse(source.encode())):
        if isinstance(node, ast.FunctionDef) and _outline(body := _body(node)) in outlines:
            yield _shape(body)


def _outline(body: list[ast.stmt]) -> Outline:
    return tuple(map(type, body))


def _shape(body: list[ast.stmt]) -> Shape:
    """Return the code with its names numbered in order, so that renaming changes nothing."""
    numbers: dict[str, int] = {}
    return _outline(body), re.sub(
        r"\b(?:id|arg|name)='(\w+)'",
        lambda name: str(numbers.setdefault(name[1], len(numbers))),
        "".join(map(ast.dump, body)),
    )
