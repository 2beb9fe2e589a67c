"""The global names in a top-level statement, as far as its text shows them."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

Import = ast.Import | ast.ImportFrom
Function = ast.FunctionDef | ast.AsyncFunctionDef
_SCOPES = Function | ast.Lambda | ast.ClassDef | ast.comprehension


@dataclass
class Names:
    """What one statement's text mentions."""

    reads: set[str] = field(default_factory=set)
    attributes: set[tuple[str, str]] = field(default_factory=set)  # `np.zeros` is ("np", "zeros")
    changes: set[str] = field(default_factory=set)  # `x[0] = 1` and `x.append(1)` may change x
    strings: set[str] = field(default_factory=set)
    imports: list[Import] = field(default_factory=list)  # at any depth


def bound_by(node: Import, alias: ast.alias) -> str:
    """Return the name that this part of an import binds."""
    return alias.asname or (alias.name.split(".")[0] if type(node) is ast.Import else alias.name)


def bindings(statement: ast.stmt) -> Iterator[str]:
    """Yield the names that it assigns, defines, imports or deletes. A star import gives "*"."""
    pending: list[ast.AST] = [statement]
    while pending:
        node = pending.pop()
        if isinstance(node, Function | ast.ClassDef):
            yield node.name
        elif isinstance(node, Import):
            yield from (bound_by(node, alias) for alias in node.names)
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id
        elif not isinstance(node, _SCOPES):
            pending += ast.iter_child_nodes(node)


def names_in(statement: ast.stmt) -> Names:
    """Return what the statement mentions, less a definition's own local names."""
    names = Names()
    assigned: set[str] = set()
    declared_global: set[str] = set()
    for node in ast.walk(statement):
        if type(node) is ast.Name:
            (names.reads if type(node.ctx) is ast.Load else assigned).add(node.id)
        elif type(node) is ast.arg:
            assigned.add(node.arg)
        elif type(node) is ast.Attribute or type(node) is ast.Subscript:
            if type(node) is ast.Attribute and type(node.value) is ast.Name:
                names.attributes.add((node.value.id, node.attr))
            if type(node.ctx) is not ast.Load:
                names.changes.update(_root(node))
        elif type(node) is ast.Expr and type(node.value) is ast.Call:
            if type(node.value.func) is ast.Attribute:
                names.changes.update(_root(node.value.func))
        elif type(node) is ast.Constant and type(node.value) is str:
            names.strings.add(node.value)
        elif type(node) is ast.Global:
            declared_global.update(node.names)
        elif type(node) is ast.Import or type(node) is ast.ImportFrom:
            names.imports.append(node)
    if isinstance(statement, Function | ast.ClassDef):
        names.reads -= assigned - declared_global
        names.changes = assigned & declared_global
    return names


def split_import(node: ast.stmt) -> list[ast.stmt]:
    """Return one statement for each imported name, so that a missing one costs only itself."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        parts = [ast.ImportFrom(node.module, [alias], node.level) for alias in node.names]
        return [ast.copy_location(part, node) for part in parts]
    return [node]


def is_placeholder(node: ast.stmt) -> bool:
    """Return whether the statement only holds the place of code, as a docstring or `pass` does."""
    match node:
        case ast.Expr(
            ast.Call(ast.Name("raiseNotDefined") | ast.Attribute(attr="raiseNotDefined"))
        ):
            return True  # as the stubs of Berkeley's Pacman projects end
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Raise(exc=ast.Call(func=ast.Name(name))) | ast.Raise(exc=ast.Name(name)):
            return name == "NotImplementedError"
    return False


def _root(node: ast.expr) -> list[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []
