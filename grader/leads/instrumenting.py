"""Rewrites code so that it notes the value of each expression, and otherwise does what it did."""

from __future__ import annotations

import ast
import copy
from dataclasses import dataclass
from typing import Any, Literal

from ..sandbox.tracing import NOTE
from .lines import Function, Line
from .listing import Listing

# For `x += e`, "old" is `x` before and "new" is `x` after. "run" says only that a line was reached.
Role = Literal["value", "old", "new", "run"]

_NOTED = (
    *(ast.Name, ast.Attribute, ast.Subscript, ast.Constant, ast.Call, ast.IfExp),
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.ListComp, ast.Tuple),
)
# Patterns and f-strings allow no call in some places, and annotations never run.
_LEFT_ALONE = (ast.pattern, ast.JoinedStr, ast.arguments)
_SKIPPED_FIELDS = ("annotation", "returns", "decorator_list", "type_params")


@dataclass(eq=False)
class Site:
    """One expression whose values are noted."""

    line: Line
    node: ast.AST
    parent: Site | None  # the expression that uses its value
    role: Role = "value"
    is_index: bool = False  # whether it is within the brackets of a subscript

    @property
    def is_stored(self) -> bool:
        """Whether its value is the one that an assignment or a `return` hands on."""
        statement = self.line.node
        is_plain = isinstance(statement, ast.Assign | ast.AnnAssign | ast.Return)
        return self.role == "new" or (is_plain and self.node is getattr(statement, "value", None))


class Instrumenter:
    """Numbers the sites of one listing. The listing's own trees are not changed."""

    def __init__(self, listing: Listing) -> None:
        self.sites: list[Site] = []
        self._lines = {line.node: line for line in listing.lines}
        self._numbers: dict[Site, int] = {}

    def rewrite(self, statement: ast.stmt) -> ast.stmt:
        """Return a top-level statement whose functions take notes."""
        [*_, rewritten] = self._statement(statement)
        return ast.fix_missing_locations(rewritten)

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        line = self._lines.get(node)
        if line is None or isinstance(node, ast.Global | ast.Nonlocal):
            return [node]
        if not line.scopes or isinstance(node, Function | ast.ClassDef):
            return [self._rebuilt(node, line, None)]
        reached = self._aside(self._site(line, node, None, "run"), ast.Constant(None))
        if not (isinstance(node, ast.AugAssign) and _can_be_read_again(node.target)):
            return [reached, self._rebuilt(node, line, None)]
        new = self._site(line, node, None, "new")
        old = self._site(line, node.target, new, "old")
        target = _as_load(node.target)
        update = copy.copy(node)
        update.value = self._expression(node.value, line, new)
        before = self._aside(old, self._rebuilt(target, line, old))
        return [reached, before, update, self._aside(new, target)]

    def _expression(
        self, node: ast.AST, line: Line, parent: Site | None, index: bool = False
    ) -> Any:
        if isinstance(node, _LEFT_ALONE):
            return node
        is_load = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not (isinstance(node, _NOTED) and is_load) or _must_stay_bare(node):
            return self._rebuilt(node, line, parent, index)
        site = self._site(line, node, parent, "value", index)
        return self._noted(site, self._rebuilt(node, line, site, index))

    def _rebuilt(self, node: Any, line: Line, parent: Site | None, index: bool = False) -> Any:
        """Return a copy of the node whose children are rewritten."""
        rebuilt = copy.copy(node)
        for name, value in ast.iter_fields(node):
            if name in _SKIPPED_FIELDS:
                continue
            children: list[Any] = []
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.stmt):
                    children += self._statement(child)
                elif not isinstance(child, ast.AST):
                    children.append(child)
                elif name == "func" or (name == "value" and isinstance(node, ast.Subscript)):
                    # Neither a function nor the whole of a table is a value of the computation.
                    children.append(self._rebuilt(child, line, parent, index))
                else:
                    children.append(self._expression(child, line, parent, index or name == "slice"))
            setattr(rebuilt, name, children if isinstance(value, list) else children[0])
        return rebuilt

    def _site(
        self, line: Line, node: ast.AST, parent: Site | None, role: Role, index: bool = False
    ) -> Site:
        site = Site(line, node, parent, role, index)
        self._numbers[site] = len(self.sites)
        self.sites.append(site)
        return site

    def _noted(self, site: Site, value: ast.expr) -> ast.expr:
        call = ast.Call(ast.Name(NOTE, ast.Load()), [ast.Constant(self._numbers[site]), value], [])
        return ast.copy_location(call, site.node)

    def _aside(self, site: Site, value: ast.expr) -> ast.stmt:
        return ast.copy_location(ast.Expr(self._noted(site, value)), site.node)


def _must_stay_bare(node: ast.AST) -> bool:
    """Text is no number, and a tuple that holds a slice is valid only inside brackets."""
    if isinstance(node, ast.Constant):
        return not isinstance(node.value, int | float)
    return isinstance(node, ast.Tuple) and any(isinstance(e, ast.Slice) for e in node.elts)


def _can_be_read_again(target: ast.expr) -> bool:
    """A call, as in `Q[waiting.pop(0)] += ...`, would have its effect twice."""
    return not any(isinstance(node, ast.Call | ast.NamedExpr) for node in ast.walk(target))


def _as_load(target: ast.expr) -> Any:
    load: Any = copy.copy(target)
    load.ctx = ast.Load()
    return load
