"""Changes syntax trees by copying, so that a tree can be shared and cached once it is made."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar

Node = TypeVar("Node", bound=ast.AST)

# Two nodes that differ only in these are the same code, as in reading and in assigning `Q[s]`.
IGNORED_FIELDS = ("ctx", "kind", "type_comment", "type_ignores")


def fields_of(node: ast.AST) -> tuple[str, ...]:
    """Return the names of the node's fields that bear on what the code does."""
    return _without_ignored(node._fields)


@cache
def _without_ignored(fields: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(field for field in fields if field not in IGNORED_FIELDS)


def copied(node: Node, **changed: Any) -> Node:
    """Return a shallow copy with some attributes changed. `copy.copy` is several times slower."""
    copy = type(node).__new__(type(node))
    copy.__dict__.update(node.__dict__, **changed)
    return copy


def is_block(value: Any) -> bool:
    """Return whether a field's value is a list of statements."""
    return type(value) is list and bool(value) and isinstance(value[0], ast.stmt)


def map_children(node: Node, change: Callable[[Any], Any]) -> Node:
    """Return the node with `change` applied to each child, or itself if that changes none."""
    changed = {}
    for field in fields_of(node):
        value = getattr(node, field, None)
        if type(value) is list:
            new = [change(each) if isinstance(each, ast.AST) else each for each in value]
            if new != value:  # nodes are equal only to themselves
                changed[field] = new
        elif isinstance(value, ast.AST) and (child := change(value)) is not value:
            changed[field] = child
    return copied(node, **changed) if changed else node


def replaced(node: Any, old: ast.AST, new: ast.AST) -> Any:
    """Return the tree with one node in the place of another."""
    return new if node is old else map_children(node, lambda child: replaced(child, old, new))


def in_order(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the node and all below it, depth first."""
    yield node
    for child in ast.iter_child_nodes(node):
        yield from in_order(child)


def in_context(node: Node, context: ast.expr_context) -> Node:
    """Return an expression as one that is read, assigned to or deleted."""
    if type(getattr(node, "ctx", context)) is type(context):
        return node
    if isinstance(node, ast.Tuple | ast.List | ast.Starred):
        return copied(map_children(node, lambda child: in_context(child, context)), ctx=context)
    return copied(node, ctx=context)


def placed_at(node: Node, place: ast.AST) -> Node:
    """Return a copy of a node that has the line and the columns of another."""
    return copied(node, **{name: getattr(place, name) for name in node._attributes})
