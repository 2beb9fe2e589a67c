"""Turns the given code of the stub files into cells of a notebook."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping, Sequence

from ..course import Course, Exercise
from ..course.given import given_modules
from ..course.skeletons import first_line

NewCell = tuple[str, str, str]  # a cell's key, its kind and its text


class GivenCells:
    """Hands out each given statement once, in the order of its file.

    A notebook has one namespace, so the files with exercises are spread over its cells. A given
    module stays a file, which a cell writes, so that `import util` works as it does in a script.
    """

    def __init__(
        self, course: Course, stubs: Mapping[str, str], exercises: Sequence[Exercise]
    ) -> None:
        self._course, self._stubs, self._exercises = course, stubs, exercises
        self._spread = set(course.modules.values())
        self._lines_done: dict[str, int] = {}  # by module

    def files(self) -> Iterator[NewCell]:
        """Yield the cells for what the exercises' files import."""
        own = list(dict.fromkeys(exercise.module for exercise in self._exercises))
        for module in given_modules(self._course, own):
            if module not in self._spread:
                text = self._text(module, 0, None)
                yield f"file-{module}", "code", f"%%writefile {module}.py\n{text}"
            elif module not in own:
                yield from self._up_to(module, None)

    def around(self, exercise: Exercise, cells: Sequence[NewCell]) -> Iterator[NewCell]:
        """Yield an exercise's cells, and the given code that stands above and below it."""
        names = {each.name for each in self._exercises}
        body = self._body(exercise.module)
        places = [node for node in body if getattr(node, "name", "") in names]
        own = max(i for i, node in enumerate(places) if getattr(node, "name", "") == exercise.name)
        yield from self._up_to(exercise.module, first_line(places[own]) - 1)
        yield from cells
        # It may call a helper that the file defines further down.
        following = first_line(places[own + 1]) - 1 if places[own + 1 :] else None
        yield from self._up_to(exercise.module, following)

    def _body(self, module: str) -> list[ast.stmt]:
        return ast.parse(self._stubs[f"{module}.py"]).body

    def _up_to(self, module: str, end: int | None) -> Iterator[NewCell]:
        start = self._lines_done.get(module, 0)
        end = self._stubs[f"{module}.py"].count("\n") if end is None else end
        self._lines_done[module] = max(start, end)
        if text := self._text(module, start, end):
            yield f"given-{module}-{start}", "code", text

    def _text(self, module: str, start: int, end: int | None) -> str:
        """Return those lines of a stub file, less what the notebook has in other cells."""
        lines: list[str | None] = [*self._stubs[f"{module}.py"].split("\n")]
        body = self._body(module)
        is_spread = module in self._spread
        is_marked = bool(self._course.reference.modules[module].regions)
        if is_spread and is_marked:  # the rules are in a cell of their own
            heading = len(self._course.rules.strip().splitlines())
            lines[:heading] = [None] * heading
        for node in body:
            span = slice(first_line(node) - 1, node.end_lineno)
            is_exercise = getattr(node, "name", "") in self._course.exercises
            changed = self.import_in_notebook(node)
            # Of a file without markers, the first cell has the libraries.
            is_left_out = is_exercise or not (
                is_marked or changed or isinstance(node, ast.ClassDef)
            )
            if is_spread and (is_left_out or (node is body[0] and isinstance(node, ast.Expr))):
                lines[span] = [None] * len(lines[span])
            elif changed is not None:
                lines[span] = [changed or None, *[None] * (len(lines[span]) - 1)]
        return "\n".join(line for line in lines[start:end] if line is not None).strip("\n")

    def import_in_notebook(self, node: ast.stmt) -> str | None:
        """Return what an import of the course's own files becomes, or None for any other line."""
        if not isinstance(node, ast.Import | ast.ImportFrom):
            return None
        if isinstance(node, ast.ImportFrom) and node.module:
            if node.module not in self._course.reference.modules:
                return None
            is_file = node.module not in self._spread
            return ast.unparse(ast.ImportFrom(node.module, node.names, 0)) if is_file else ""
        if not any(alias.name in self._course.reference.modules for alias in node.names):
            return None
        return "\n".join(
            f"import __main__ as {alias.asname or alias.name}"  # its code is in this notebook
            if alias.name in self._spread
            else ast.unparse(ast.Import([alias]))
            for alias in node.names
        )
