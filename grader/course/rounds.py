"""Stops the endless loops of mistaken code, which runs in the judge and so outside every limit.

Rounds are counted and not timed, so that a busy machine changes no diagnosis.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

MAX_ROUNDS = 100_000  # of all the `while` loops of one call
_COUNTER = "_another_round"


class EndlessError(Exception):
    pass


def count_rounds(tree: ast.Module) -> ast.Module:
    """Changes the tree, so that its code must be run through `bounded`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.While):
            count = ast.Expr(ast.Call(ast.Name(_COUNTER, ast.Load()), [], []))
            node.body.insert(0, ast.copy_location(count, node))
    return ast.fix_missing_locations(tree)


def bounded(namespace: dict[str, Any], name: str) -> Callable[..., Any]:
    """That function of the namespace, which raises EndlessError past its rounds."""
    left = MAX_ROUNDS

    def another_round() -> None:
        nonlocal left
        left -= 1
        if left < 0:
            raise EndlessError(f"{name} has not ended after {MAX_ROUNDS:,} rounds of its loops")

    def call(*arguments: Any) -> Any:
        nonlocal left
        left = MAX_ROUNDS
        return namespace[name](*arguments)

    namespace[_COUNTER] = another_round
    return call
