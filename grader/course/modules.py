"""The reference's Python files, read as top-level statements and never imported."""

from __future__ import annotations

import ast
import tokenize
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..errors import CourseError
from ..parameters import Parameters
from .markers import find_regions

Subject = ast.FunctionDef | ast.ClassDef  # what an exercise can be


@dataclass(frozen=True, eq=False)
class Definition:
    """One top-level statement."""

    module: Module
    node: ast.stmt
    is_import: bool = False  # if so, `node` does the work of one name of an `import` line

    @cached_property
    def text(self) -> str:
        """Its source, with any docstring blanked so that no edit can match there."""
        node, lines = self.node, list(self.module.lines)
        if self.is_import:
            return ast.unparse(node)
        for owner in [node, *methods_of(node)]:
            if isinstance(owner, Subject) and ast.get_docstring(owner) and owner.body[1:]:
                for line in range(owner.body[0].lineno - 1, owner.body[0].end_lineno or 0):
                    lines[line] = ""
        return "\n".join(lines[self.line - 1 : node.end_lineno])

    @property
    def line(self) -> int:
        """Its first line, decorators included."""
        return min(node.lineno for node in [self.node, *getattr(self.node, "decorator_list", [])])


class Module:
    """One file. `siblings` are the stems of the files that it can import by their plain names."""

    def __init__(self, path: Path, siblings: Collection[str] = ()) -> None:
        self.path = path
        try:
            with tokenize.open(path) as file:
                source = file.read()
            self.tree = ast.parse(source, str(path))
        except (OSError, SyntaxError, ValueError) as error:
            raise CourseError(f"{path}: {error}") from error
        self.regions = find_regions(source, path)  # what markers hide from students
        self.lines = source.split("\n")
        self.definitions: dict[str, Definition] = {}
        self.imported: dict[str, str] = {}  # name -> the sibling module that it comes from
        self.imported_modules: dict[str, str] = {}  # name -> the sibling, as in `import util`
        self.star_imports: list[str] = []  # the siblings of `from sibling import *`
        for node in self.tree.body:
            if isinstance(node, ast.ImportFrom) and (node.level or node.module in siblings):
                self._add_from_sibling(node)
            elif isinstance(node, ast.Import):
                self._add_import(node, siblings)
            else:
                self.definitions |= dict.fromkeys(_bound_names(node), Definition(self, node))

    @property
    def siblings(self) -> list[str]:
        """The stems of the reference's other files that it imports, in any way."""
        stems = [*self.imported.values(), *self.imported_modules.values(), *self.star_imports]
        return list(dict.fromkeys(stems))

    def _add_from_sibling(self, node: ast.ImportFrom) -> None:
        for alias in node.names:
            if not node.module:
                self.imported_modules[alias.asname or alias.name] = alias.name
            elif alias.name == "*":
                self.star_imports.append(node.module)
            elif alias.asname:
                raise CourseError(f"{self.path}, line {node.lineno}: import it without `as`")
            else:
                self.imported[alias.name] = node.module

    def _add_import(self, node: ast.Import, siblings: Collection[str]) -> None:
        """Note each name of an `import` alone, as one may name a library and a sibling."""
        for alias in node.names:
            if alias.name in siblings:
                self.imported_modules[alias.asname or alias.name] = alias.name
            else:
                alone = ast.copy_location(ast.Import([alias]), node)
                self.definitions |= dict.fromkeys(
                    _bound_names(alone), Definition(self, alone, is_import=True)
                )


def methods_of(node: ast.AST) -> list[ast.FunctionDef]:
    """Return the methods that a class defines itself. Anything else has none."""
    body = node.body if isinstance(node, ast.ClassDef) else []
    return [each for each in body if isinstance(each, ast.FunctionDef)]


def parameters_of(node: Subject) -> Parameters:
    """Return a function's parameters. A class has none, since only a driver calls it."""
    return (
        Parameters.of_definition(node.args) if isinstance(node, ast.FunctionDef) else Parameters()
    )


def _bound_names(node: ast.stmt) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.Import | ast.ImportFrom):
        yield from (alias.asname or alias.name.partition(".")[0] for alias in node.names)
    else:
        for child in ast.walk(node):
            if isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
                yield child.id
