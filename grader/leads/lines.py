"""One line of code: a simple statement, or the head of a compound one."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ..results import Place

Function = ast.FunctionDef
LOOPS = (ast.For, ast.While)

# A name, and the function to which it is local. A function's own variable stands for its result.
Variable = tuple[Function | None, str]


@dataclass(eq=False)
class Line:
    """One line, and the variables that it reads, binds and changes, which `Listing` fills in."""

    file: str
    node: ast.stmt
    parent: Line | None  # the head of the block that it stands in
    reads: set[Variable] = field(default_factory=set)
    binds: set[Variable] = field(default_factory=set)  # that it gives a new object
    changes: set[Variable] = field(default_factory=set)  # that it updates in place

    @property
    def place(self) -> Place:
        """Its file and number."""
        return Place(self.file, self.node.lineno)

    @cached_property
    def heads(self) -> list[Line]:
        """The heads of all the blocks around it, innermost first."""
        return [self.parent, *self.parent.heads] if self.parent else []

    @cached_property
    def scopes(self) -> list[Function]:
        """The functions around it, innermost first."""
        return [head.node for head in self.heads if isinstance(head.node, Function)]

    @cached_property
    def parts(self) -> list[ast.AST]:
        """All the nodes of its own expressions, without those of the block that it heads."""
        if isinstance(self.node, Function):
            roots: list[ast.AST] = [*self.node.args.defaults]
        else:
            skipped = getattr(self.node, "annotation", None)
            children = ast.iter_child_nodes(self.node)
            roots = [c for c in children if isinstance(c, ast.expr) and c is not skipped]
        return [part for root in roots for part in ast.walk(root)]

    @cached_property
    def calls(self) -> list[ast.Call]:
        """The calls among its own expressions."""
        return [part for part in self.parts if isinstance(part, ast.Call)]

    @property
    def targets(self) -> list[ast.expr]:
        """What it assigns to, if it is an assignment or a `for`."""
        single = getattr(self.node, "target", None)
        return [single] if single else getattr(self.node, "targets", [])

    def calls_of(self, *names: str) -> list[ast.Call]:
        """Return its calls of functions or methods with these names."""
        return [call for call in self.calls if called_name(call) in names]


def called_name(call: ast.Call) -> str:
    """Return `f` for both `f(...)` and `x.f(...)`."""
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def lines_of(file: str, node: ast.AST, parent: Line | None) -> Iterator[Line]:
    """Yield the lines of a statement and of all the blocks within it, less docstrings."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return  # a docstring
    if isinstance(node, ast.stmt):
        yield (parent := Line(file, node, parent))
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt | ast.ExceptHandler | ast.match_case):
            yield from lines_of(file, child, parent)
