"""A student's file as a list of top-level statements, parsed when it is first needed."""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from ..errors import UngradableError
from .cells import RUNNING_MAGICS, Cell
from .files import kind_of, stem_of
from .names import Function, Import, Names, analyse, chain_of
from .syntax import BrokenCode, parse

MAX_STATEMENTS = 5000  # at the top level of one file

_UUID = r"-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"  # Canvas's mark from the eighth upload on
_COPY_MARKS = re.compile(rf"^(copy of )+|({_UUID}|\s*\(\d+\)|[- ]+\d+|[-_ ]+copy\d*)+$")
_BLOCK_START = re.compile(r"^(?=[A-Za-z_@])|^(?= ?def )", re.MULTILINE)
_BINDS = re.compile(r"\s*(?:(?:async\s+)?(?:def|class)\s+(\w+)|(\w+)\s*(?::[^=\n]+)?[=＝](?!=))")


@dataclass(eq=False)
class Statement:
    module: Module
    index: int
    cell: Cell
    node: ast.stmt
    script_only: bool = False  # under `if __name__ == "__main__":` in a .py file
    problem: str | None = None  # its cell does not compile; the node is then only a likeness

    @cached_property
    def names(self) -> Names:
        return analyse(self.node)

    @cached_property
    def binds(self) -> set[str]:
        return {self.node.name} if isinstance(self.node, Function) else self.names.now.binds

    @cached_property
    def is_import(self) -> bool:
        """An import, or a `try` or `if` that chooses between imports and defines nothing."""
        if isinstance(self.node, ast.Try | ast.If) and self.names.now.imports:
            return not any(isinstance(node, Function) for node in ast.walk(self.node))
        return isinstance(self.node, Import)

    @property
    def is_plain_function(self) -> bool:
        return isinstance(self.node, Function) and not self.node.decorator_list

    @cached_property
    def is_stub(self) -> bool:
        return isinstance(self.node, Function) and all(map(_is_placeholder, self.node.body))

    @property
    def is_unfinished(self) -> bool:
        """It never returns, and still ends as the stub did."""
        if not isinstance(self.node, Function) or not _is_placeholder(self.node.body[-1]):
            return False
        return not any(isinstance(node, ast.Return) for node in ast.walk(self.node))

    @property
    def code(self) -> str:
        first = min(n.lineno for n in [self.node, *getattr(self.node, "decorator_list", [])])
        return "\n".join(self.cell.lines[first - 1 : self.node.end_lineno])

    @property
    def place(self) -> str:
        return f"{self.cell.label}, line {self.node.lineno}"


class Module:
    def __init__(self, path: str, cells: list[Cell]) -> None:
        self.path, self.cells = path, cells
        self.folder = posixpath.dirname(path)
        self.stem = stem_of(path)
        if self.stem == "__init__":
            self.stem = posixpath.basename(self.folder)
        self.plain_stem = plain_stem(self.stem)
        self._broken: list[tuple[Cell, str]] = []

    def mentions(self, text: str) -> bool:
        return any(text in cell.text for cell in self.cells)

    @cached_property
    def statements(self) -> list[Statement]:
        parts = [part for cell in self.cells for part in self._read(cell)]
        if len(parts) > MAX_STATEMENTS:
            raise UngradableError(f"{self.path} has over {MAX_STATEMENTS:,} top-level statements.")
        return [Statement(self, index, *part) for index, part in enumerate(parts)]

    @cached_property
    def binders(self) -> dict[str, list[Statement]]:
        """The statements that bind each name, in order. Star imports are under "*"."""
        binders: dict[str, list[Statement]] = {}
        for statement in self.statements:
            for name in statement.binds:
                binders.setdefault(name, []).append(statement)
        return binders

    def broken(self) -> list[tuple[Cell, str]]:
        """The cells that do not compile, each with the reason."""
        _ = self.statements  # parsing finds them
        return self._broken

    def _read(self, cell: Cell) -> Iterator[tuple[Cell, ast.stmt, bool, str | None]]:
        try:
            body = parse(cell)
        except BrokenCode as error:
            self._broken.append((cell, str(error)))
            for likeness in _likenesses(cell):
                for node in _split(likeness):
                    yield cell, node, False, str(error)
            return
        for outer in body:
            if (text := _exported_cell(outer)) is not None:
                yield from self._read(Cell(f"{cell.label}, cell at line {outer.lineno}", text))
            elif isinstance(outer, ast.If) and _is_main_test(outer.test):
                script = kind_of(self.path) == "py"
                for inner in outer.body + (outer.orelse if script else []):
                    for node in _split(inner):
                        yield cell, node, script and inner in outer.body, None
            else:
                for node in _split(outer):
                    yield cell, node, False, None


def plain_stem(stem: str) -> str:
    """What "Copy of TD-Control (1)" and "td_control" have in common."""
    return re.sub(r"[\W_]", "", _COPY_MARKS.sub("", stem[:255].lower()))


def _split(node: ast.stmt) -> list[ast.stmt]:
    """One statement for each imported name, so that a missing one costs only itself."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        parts = [ast.ImportFrom(node.module, [alias], node.level) for alias in node.names]
        return [ast.copy_location(part, node) for part in parts]
    return [node]


def _likenesses(cell: Cell) -> Iterator[ast.stmt]:
    """What a broken cell was meant to define, found block by block."""
    line = 0
    for block in _BLOCK_START.split(cell.text):
        nodes: list[ast.stmt] = []
        meant = _BINDS.match(block)
        if meant or block.startswith(("import ", "from ")):
            with suppress(BrokenCode):
                nodes = parse(replace(cell, text=block, problem=None))
        if meant and not nodes:
            nodes = ast.parse("name = None").body
            nodes[0].targets[0].id = meant[1] or meant[2]  # type: ignore[attr-defined]
            nodes[0].end_lineno = block.rstrip().count("\n") + 1
        yield from (ast.increment_lineno(node, line) for node in nodes)
        line += block.count("\n")


def _is_placeholder(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Raise(exc=ast.Call(func=error)) | ast.Raise(exc=ast.Name() as error):
            return chain_of(error) == ("NotImplementedError",)
    return False


def _is_main_test(test: ast.expr) -> bool:
    match test:
        case ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]):
            return True
        case ast.Compare(ast.Constant("__main__"), [ast.Eq()], [ast.Name("__name__")]):
            return True
    return False


def _exported_cell(node: ast.stmt) -> str | None:
    """The body of a `%%time` cell, which Jupyter's export to .py wraps in a string."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic"),
                [ast.Constant(magic), _, ast.Constant(str(body))],
            )
        ) if magic in RUNNING_MAGICS:
            return body
    return None
