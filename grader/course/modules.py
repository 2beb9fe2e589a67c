"""The reference's Python files, read as top-level statements and never imported."""

from __future__ import annotations

import ast
import tokenize
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..errors import CourseError


@dataclass(frozen=True, eq=False)
class Definition:
    """One top-level statement."""

    module: Module
    node: ast.stmt

    @cached_property
    def text(self) -> str:
        """Its source, with any docstring blanked so that no edit can match there."""
        node, lines = self.node, list(self.module.lines)
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) and node.body[1:]:
            for line in range(node.body[0].lineno - 1, node.body[0].end_lineno or 0):
                lines[line] = ""
        return "\n".join(lines[self.line - 1 : node.end_lineno])

    @property
    def line(self) -> int:
        return min(node.lineno for node in [self.node, *getattr(self.node, "decorator_list", [])])


class Module:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with tokenize.open(path) as file:
                source = file.read()
            self.tree = ast.parse(source, str(path))
        except (OSError, SyntaxError, ValueError) as error:
            raise CourseError(f"{path}: {error}") from error
        self.lines = source.split("\n")
        self.definitions: dict[str, Definition] = {}
        self.imported: dict[str, str] = {}  # name -> the sibling module that it comes from
        for node in self.tree.body:
            if isinstance(node, ast.ImportFrom) and node.level:
                if not node.module or any(alias.asname for alias in node.names):
                    raise CourseError(f"{path}, line {node.lineno}: use `from .module import name`")
                self.imported |= {alias.name: node.module for alias in node.names}
            else:
                self.definitions |= dict.fromkeys(_bound_names(node), Definition(self, node))


def _bound_names(node: ast.stmt) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.Import | ast.ImportFrom):
        yield from (alias.asname or alias.name.partition(".")[0] for alias in node.names)
    else:
        for child in ast.walk(node):
            if isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
                yield child.id
