"""Stops the endless loops of mistaken code, which runs in the judge and so outside every limit.

Rounds are counted and not timed, so that a busy machine changes no diagnosis.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from .syntax_trees import Node, copied, map_children

MAX_ROUNDS = 100_000  # of all the `while` loops of one call
_COUNTER = "_another_round"


class EndlessError(Exception):
    pass


def count_rounds(node: Node) -> Node:
    """Return a tree that must be run through `bounded`, or the same one if it has no loop."""
    if isinstance(node, ast.expr):
        return node
    node = map_children(node, count_rounds)
    if isinstance(node, ast.While):
        count = ast.Expr(ast.Call(ast.Name(_COUNTER, ast.Load()), [], []))
        counted = [ast.fix_missing_locations(ast.copy_location(count, node)), *node.body]
        return copied(node, body=counted)
    return node


def bounded(namespace: dict[str, Any], name: str) -> Callable[..., Any]:
    """That function of the namespace, which raises EndlessError past its rounds.

    For a class it makes an instance, and the rounds are those of all its methods from then on.
    """
    left = MAX_ROUNDS

    def another_round() -> None:
        nonlocal left
        left -= 1
        if left < 0:
            raise EndlessError(f"{name} has not ended after {MAX_ROUNDS:,} rounds of its loops")

    def call(*arguments: Any, **named: Any) -> Any:
        nonlocal left
        left = MAX_ROUNDS
        return namespace[name](*arguments, **named)

    namespace[_COUNTER] = another_round
    return call
