"""Stops the endless loops of mistaken code, which runs in the judge and so outside every limit.

Iterations are counted and not timed, so that a busy machine changes no diagnosis.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from .syntax_trees import Node, copied, map_children

MAX_ITERATIONS = 100_000  # of all the `while` loops of one call
_COUNTER = "_another_iteration"


class EndlessError(Exception):
    """A call's `while` loops have made over MAX_ITERATIONS iterations."""

    pass


def count_iterations(node: Node) -> Node:
    """Return a tree that must be run through `bounded`, or the same one if it has no loop."""
    if isinstance(node, ast.expr):
        return node
    node = map_children(node, count_iterations)
    if isinstance(node, ast.While):
        count = ast.Expr(ast.Call(ast.Name(_COUNTER, ast.Load()), [], []))
        counted = [ast.fix_missing_locations(ast.copy_location(count, node)), *node.body]
        return copied(node, body=counted)
    return node


def bounded(namespace: dict[str, Any], name: str) -> Callable[..., Any]:
    """Return the namespace's function, which raises EndlessError past its iterations.

    For a class it makes an instance, and the iterations are those of all its methods from then on.
    """
    left = MAX_ITERATIONS

    def another_iteration() -> None:
        nonlocal left
        left -= 1
        if left < 0:
            raise EndlessError(
                f"{name} has not ended after {MAX_ITERATIONS:,} iterations of its loops"
            )

    def call(*arguments: Any, **named: Any) -> Any:
        nonlocal left
        left = MAX_ITERATIONS
        return namespace[name](*arguments, **named)

    namespace[_COUNTER] = another_iteration
    return call
