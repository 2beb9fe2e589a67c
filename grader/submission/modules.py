"""A student's file as a list of top-level statements, parsed when it is first needed."""

from __future__ import annotations

import ast
import marshal
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ..errors import UngradableError
from .cells import Cell, python_cell
from .files import kind_of, stem_of
from .names import Function, Import, Names, bindings, is_placeholder, names_in, split_import
from .starters import Changes, Repair, Starters
from .syntax import Broken, compile_statement, parse

MAX_STATEMENTS = 5000  # at the top level of one file
MAX_STEM_LENGTH = 255  # as file systems allow. It bounds the time of `_COPY_MARKS`

_UUID = r"-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"  # Canvas's mark from the eighth upload on
_COPY_MARKS = re.compile(rf"^(copy of )+|({_UUID}|\s*\(\d+\)|[- ]+\d+|[-_ ]+copy\d*)+$")


@dataclass(eq=False)
class Statement:
    """One top-level statement of a student's file."""

    module: Module
    index: int
    cell: Cell
    node: ast.stmt
    guard: ast.expr | None = None  # the test of the `if __name__ == "__main__":` that it is under

    @cached_property
    def names(self) -> Names:
        """The global names that it reads and changes, its strings and its imports."""
        return names_in(self.node)

    @cached_property
    def binds(self) -> frozenset[str]:
        """The global names that it gives a value to."""
        return frozenset(self.node.binds if isinstance(self.node, Broken) else bindings(self.node))

    @property
    def problem(self) -> str | None:
        """Why it does not compile, for a student."""
        return self._compiled[1]

    @property
    def bytecode(self) -> bytes:
        """Its marshalled code, which is empty if it does not compile."""
        return self._compiled[0]

    @cached_property
    def _compiled(self) -> tuple[bytes, str | None]:
        node = self.node
        if self.guard:
            node = ast.copy_location(ast.If(self.guard, [node], []), node)
        if isinstance(self.node, Broken):
            return b"", self.node.problem
        code = compile_statement(node, self.cell)
        return (b"", code) if isinstance(code, str) else (marshal.dumps(code), None)

    @cached_property
    def is_import(self) -> bool:
        """Whether it is an import, or a `try` or `if` that only chooses between imports."""
        if isinstance(self.node, ast.Try | ast.If) and self.names.imports:
            return not any(isinstance(node, Function) for node in ast.walk(self.node))
        return isinstance(self.node, Import)

    @property
    def is_declaration(self) -> bool:
        """Whether it is an import, or a `def` that calls nothing as it runs."""
        if not isinstance(self.node, Function):
            return isinstance(self.node, Import)
        defaults = [*self.node.args.defaults, *filter(None, self.node.args.kw_defaults)]
        return not self.node.decorator_list and all(type(d) is ast.Constant for d in defaults)

    @property
    def defines_function(self) -> bool:
        """Whether it holds a `def`, a `class` or a `lambda`, or seems to."""
        if isinstance(self.node, Broken):
            return self.node.is_definition
        return any(
            isinstance(node, Function | ast.ClassDef | ast.Lambda) for node in ast.walk(self.node)
        )

    @cached_property
    def is_stub(self) -> bool:
        """Whether it is a definition to which the student has added nothing."""
        if isinstance(self.node, Function) and all(map(is_placeholder, self.node.body)):
            return True
        return self.module.starters.is_untouched(self.node) and not self._may_be_extended

    @property
    def _may_be_extended(self) -> bool:
        """Whether a later statement may give a class its methods, as `Agent.act = act` does."""
        return isinstance(self.node, ast.ClassDef) and any(
            self.node.name in later.names.changes
            or {self.node.name, "setattr"} <= later.names.reads
            or (self.node.name in later.names.reads and getattr(later.node, "decorator_list", None))
            for later in self.module.statements[self.index + 1 :]
        )

    @property
    def is_unfinished(self) -> bool:
        """Whether it is a function that never returns, and still ends as the stub did."""
        return isinstance(self.node, Function) and _is_unfinished(self.node)

    @cached_property
    def unwritten_methods(self) -> list[str]:
        """A class's methods that still end as a stub does, and that no later statement sets."""
        if not isinstance(self.node, ast.ClassDef):
            return []
        later = self.module.statements[self.index + 1 :]
        attached = {
            attribute
            for statement in later
            if self.node.name in statement.names.changes
            for owner, attribute in statement.names.attributes
            if owner == self.node.name
        }
        methods = {each.name: each for each in self.node.body if isinstance(each, Function)}
        return [n for n, each in methods.items() if _is_unfinished(each) and n not in attached]

    @property
    def first_line(self) -> int:
        """The number of the line on which `code` starts, which may be a decorator's."""
        return min(n.lineno for n in [self.node, *getattr(self.node, "decorator_list", [])])

    @property
    def code(self) -> str:
        """Its source text."""
        return "\n".join(self.cell.lines[self.first_line - 1 : self.node.end_lineno])

    @property
    def place(self) -> str:
        """Its file or cell, and its line, as a message gives them."""
        return f"{self.cell.label}, line {self.node.lineno}"


class Module:
    """One of a student's files or notebooks."""

    def __init__(self, path: str, cells: list[Cell]) -> None:
        self.path, self.cells = path, cells
        self.starters, self.repair, self.changes = Starters({}, ()), Repair.NONE, Changes()
        self.is_notebook = kind_of(path) == "ipynb"
        self.folder = posixpath.dirname(path)
        self.stem = stem_of(path)
        if self.stem == "__init__":
            self.stem = posixpath.basename(self.folder)
        self.plain_stem = plain_stem(self.stem)

    def begun_from(self, starters: Starters, repair: Repair = Repair.NONE) -> Module:
        """Return the same file, read in the light of the starter code."""
        module = Module(self.path, self.cells)
        module.starters, module.repair = starters, repair
        return module

    def mentions(self, text: str) -> bool:
        """Return whether the text occurs anywhere in its code."""
        return any(text in cell.text for cell in self.cells)

    @cached_property
    def statements(self) -> list[Statement]:
        """Its top-level statements, with any given code that it needs and lacks."""
        parts = [part for cell in self.cells for part in _read(cell)]
        if len(parts) > MAX_STATEMENTS:
            raise UngradableError(f"{self.path} has over {MAX_STATEMENTS:,} top-level statements.")
        parts, self.changes = self.starters.completed(self.stem, parts, self.repair)
        return [Statement(self, index, *part) for index, part in enumerate(parts)]

    @cached_property
    def binders(self) -> dict[str, list[Statement]]:
        """The statements that bind each name, in order. Star imports are under "*"."""
        binders: dict[str, list[Statement]] = {}
        for statement in self.statements:
            for name in statement.binds:
                binders.setdefault(name, []).append(statement)
        return binders


def plain_stem(stem: str) -> str:
    """Return the stem in a form that "Copy of TD-Control (1)" and "td_control" share."""
    return re.sub(r"[\W_]", "", _COPY_MARKS.sub("", stem[:MAX_STEM_LENGTH].lower()))


def _read(cell: Cell) -> Iterator[tuple[Cell, ast.stmt, ast.expr | None]]:
    for outer in parse(cell):
        if inner_cell := _exported_cell(outer, cell):
            yield from _read(inner_cell)
        elif isinstance(outer, ast.If) and _is_main_test(outer.test) and not outer.orelse:
            # A script's main part is a list of statements too, and one may fail alone.
            yield from (
                (cell, node, outer.test) for inner in outer.body for node in split_import(inner)
            )
        else:
            yield from ((cell, node, None) for node in split_import(outer))


def _is_unfinished(function: Function) -> bool:
    returns = any(isinstance(node, ast.Return) for node in ast.walk(function))
    return is_placeholder(function.body[-1]) and not returns


def _is_main_test(test: ast.expr) -> bool:
    match test:
        case ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]):
            return True
        case ast.Compare(ast.Constant("__main__"), [ast.Eq()], [ast.Name("__name__")]):
            return True
    return False


def _exported_cell(node: ast.stmt, outer: Cell) -> Cell | None:
    """Return the cell under a magic such as `%%time`, which an export to .py made a string."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic"),
                [ast.Constant(str(magic)), ast.Constant(str(line)), ast.Constant(str(body))],
            )
        ):
            label = f"{outer.label}, cell at line {node.lineno}"
            cell = python_cell(label, f"%%{magic} {line}\n{body}")
            return cell if cell and not cell.writes else None
    return None
