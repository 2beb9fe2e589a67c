"""The reference as source text, from which functions are built, as written or with edits."""

from __future__ import annotations
import __future__

import ast
import tokenize
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from types import CodeType
from typing import Any

from ..errors import CourseError
from .rounds import bounded, count_rounds

Edits = Sequence[tuple[str, str]]  # old text, new text


class EditError(CourseError):
    """An edit's old text stands nowhere in the code that an exercise uses."""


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
        except (SyntaxError, ValueError) as error:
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


class Reference:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._compiled: dict[tuple[object, ...], list[CodeType]] = {}
        self.modules = {path.stem: Module(path) for path in sorted(folder.glob("*.py"))}
        self.functions = {
            name: (module, definition.node)
            for module in self.modules.values()
            for name, definition in module.definitions.items()
            if isinstance(definition.node, ast.FunctionDef)
        }

    def files(self) -> dict[str, bytes]:
        """The whole reference, as if it were handed in."""
        return {module.path.name: module.path.read_bytes() for module in self.modules.values()}

    def function(
        self, name: str, edits: Edits = (), *, may_hang: bool = False
    ) -> Callable[..., Any]:
        """Only what the function uses is run, so an import that serves annotations is free."""
        key = (name, may_hang, *edits)
        if key not in self._compiled:
            self._compiled[key] = [
                _compile(text, part.module.path, part.line, may_hang and "while" in text)
                for part, text in self.parts(name, edits).items()
            ]
        namespace: dict[str, Any] = {"__name__": __name__}
        stoppable = bounded(namespace, name) if may_hang else None
        for code in self._compiled[key]:
            exec(code, namespace)
        return stoppable or namespace[name]

    def source(self, name: str, edits: Edits = ()) -> str:
        """The function and all that it uses, as one file that could be handed in."""
        texts = self.parts(name, edits).values()
        return "\n\n".join(["from __future__ import annotations", *texts]) + "\n"

    def parts(self, name: str, edits: Edits = ()) -> dict[Definition, str]:
        """The edited text of each statement that the function needs, in an order that runs."""
        parts: dict[Definition, str] = {}
        seen: dict[str, Definition] = {}
        unused = {old for old, _ in edits}

        def visit(name: str, definition: Definition) -> None:
            if name in seen:
                if seen[name].text != definition.text:
                    raise CourseError(f"{definition.module.path}: {name}: another file has one too")
                return
            seen[name] = definition
            text = definition.text
            for old, new in edits:
                if old in text:
                    unused.discard(old)
                    text = text.replace(old, new)
            for used in _used_names(_compile(text, definition.module.path, definition.line, False)):
                if found := self._resolve(used, definition.module):
                    visit(used, found)
            parts[definition] = text

        visit(name, self.functions[name][0].definitions[name])
        if unused:
            raise EditError(f"{name} has no `{min(unused)}` to replace")
        return parts

    def _resolve(self, name: str, module: Module) -> Definition | None:
        home = self.modules.get(module.imported.get(name, ""), module)
        if name in home.definitions:
            return home.definitions[name]
        # An edit may call a function that the unedited module had no need to import.
        return self.functions[name][0].definitions[name] if name in self.functions else None


def _bound_names(node: ast.stmt) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.Import | ast.ImportFrom):
        yield from (alias.asname or alias.name.partition(".")[0] for alias in node.names)
    else:
        for child in ast.walk(node):
            if isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
                yield child.id


@cache
def _compile(text: str, path: Path, line: int, counting: bool) -> CodeType:
    source = "\n" * (line - 1) + text
    flags = __future__.annotations.compiler_flag
    code = count_rounds(ast.parse(source, str(path))) if counting else source
    return compile(code, str(path), "exec", flags, dont_inherit=True)


def _used_names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _used_names(constant)
