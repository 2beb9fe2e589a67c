"""Puts a function into the spelling that patterns are written in.

A mistake speaks of the reference's local variables by the names that vocabulary.toml lists, in the
order in which they first appear. One that the reference has since renamed is known by its place in
that order, and gets its listed name back before any pattern is tried.
"""

from __future__ import annotations

import ast
import copy
import itertools
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from .modules import methods_of
from .syntax_trees import in_order

FUNCTIONS = (ast.FunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# The attribute that holds the name, in each kind of node that names a variable.
NAME_FIELDS: dict[type, str] = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name"}

Variable = tuple[ast.AST, str]  # its scope and its name


def standardised(tree: ast.Module, listed: Sequence[str]) -> ast.Module:
    """Return a copy with no annotations, with the listed names, and a variable for each `_`."""
    tree = _WithoutAnnotations().visit(copy.deepcopy(tree))
    for index, function in enumerate(tree.body):
        if isinstance(function, ast.FunctionDef):
            tree.body[index] = function = _with_names(function, listed)
            _number_underscores(function)
        for method in methods_of(function):
            _number_underscores(method)
    return tree


def local_variables(function: ast.FunctionDef) -> dict[Variable, list[ast.AST]]:
    """Return the nodes that name each variable, besides the function's own parameters."""
    variables: dict[Variable, list[ast.AST]] = {}
    for statement in function.body:
        for scope, node in _uses(statement, [(function, _bound_in(function))]):
            variables.setdefault((scope, _name(node)), []).append(node)
    parameters = {_name(node) for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    return {
        (scope, name): nodes
        for (scope, name), nodes in variables.items()
        if scope is not function or name not in parameters
    }


def rename(nodes: list[ast.AST], name: str) -> None:
    """Give each of the nodes this name, in place."""
    for node in nodes:
        setattr(node, NAME_FIELDS[type(node)], name)


def _with_names(function: ast.FunctionDef, listed: Sequence[str]) -> ast.FunctionDef:
    """Return the function with the listed names, unless they would change what it does."""
    renamed = copy.deepcopy(function)
    variables = local_variables(renamed)
    names, uses = [name for _, name in variables], list(variables.values())
    # These are also spelt where renaming does not reach.
    fixed = {node.arg for node in ast.walk(function) if isinstance(node, ast.keyword)}
    fixed |= {
        n for node in ast.walk(function) if isinstance(node, ast.Nonlocal) for n in node.names
    }
    differences = SequenceMatcher(None, listed, names, autojunk=False).get_opcodes()
    for kind, start, end, first, last in differences:
        if kind == "replace" and end - start == last - first:
            for index, name in enumerate(listed[start:end], first):
                if names[index] not in fixed:
                    rename(uses[index], name)
    # A listed name that now means something else would have joined two variables.
    return renamed if list(local_variables(renamed).values()) == uses else function


def _uses(node: ast.AST, scopes: list[tuple[ast.AST, set[str]]]) -> Iterator[tuple[Any, ast.AST]]:
    """Yield each node that names a local variable, with that variable's scope."""
    if type(node) in NAME_FIELDS:
        owners = [scope for scope, names in scopes if _name(node) in names]
        yield from ((owner, node) for owner in owners[-1:])
    if isinstance(node, FUNCTIONS + COMPREHENSIONS):
        outer, scopes = scopes, [*scopes, (node, _bound_in(node))]
        if isinstance(node, COMPREHENSIONS):  # what it first loops over is found outside it
            outside = node.generators[0].iter
            yield from _uses(outside, outer)
            skipped = set(ast.walk(outside))
            uses = (use for child in ast.iter_child_nodes(node) for use in _uses(child, scopes))
            yield from (use for use in uses if use[1] not in skipped)
            return
    for child in ast.iter_child_nodes(node):
        yield from _uses(child, scopes)


def _bound_in(scope: ast.AST) -> set[str]:
    bound, declared = set(), set()
    waiting = list(ast.iter_child_nodes(scope))
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Global | ast.Nonlocal):
            declared.update(node.names)
        elif type(node) in NAME_FIELDS and not isinstance(getattr(node, "ctx", None), ast.Load):
            bound.add(_name(node))
        if not isinstance(node, FUNCTIONS + COMPREHENSIONS):
            waiting += ast.iter_child_nodes(node)
    return bound - declared


def _name(node: ast.AST) -> str:
    return getattr(node, NAME_FIELDS[type(node)])


def _number_underscores(function: ast.FunctionDef) -> None:
    """Rename each `_` to `_1`, `_2` and so on, unless one is read.

    Then a mistake can read the counter of `for _ in range(n)`, which no other `_` overwrites.
    """
    blanks = [node for node in in_order(function) if isinstance(node, ast.Name) and node.id == "_"]
    if all(isinstance(node.ctx, ast.Store) for node in blanks):
        for node, number in zip(blanks, itertools.count(1), strict=False):
            node.id = f"_{number}"


class _WithoutAnnotations(ast.NodeTransformer):
    """Removes type annotations, which patterns are written without."""

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        # Those of its fields stay, since in a dataclass they are code.
        node.body = [s if isinstance(s, ast.AnnAssign) else self.visit(s) for s in node.body]
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        if node.value is None:
            return node
        return ast.copy_location(ast.Assign([node.target], node.value), node)
