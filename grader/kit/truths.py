"""Cuts from a checks.py the code that works out true values, which often solves an exercise.

A convergence check calls its `truth` only when its band is measured, so a kit does not need it.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable


def without_truths(source: str) -> str:
    """Return the source with each `truth` as None, and without what only those used."""
    tree = ast.parse(source)
    used = _used(tree.body)
    truths = [
        truth
        for call in ast.walk(tree)
        if isinstance(call, ast.Call) and ast.unparse(call.func).split(".")[-1] == "Converges"
        for truth in [*call.args[2:3], *(k.value for k in call.keywords if k.arg == "truth")]
    ]
    source = _replaced(source, truths, "None")
    while True:  # what only the truths used, then what only that used
        body = ast.parse(source).body
        orphans = [
            node
            for node in body
            if _bound(node) & used
            and not _bound(node) & _used(other for other in body if other is not node)
            and "CHECKS" not in _bound(node)
        ]
        if not orphans:
            return source
        source = _replaced(source, orphans, "")


def _used(nodes: Iterable[ast.AST]) -> set[str]:
    """Return the global names that the nodes use, roughly: parameters do not count."""
    names = set()
    for node in nodes:
        own = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
        own &= {a.arg for a in node.args.args} if isinstance(node, ast.FunctionDef) else set()
        defaults = _used(node.args.defaults) if isinstance(node, ast.FunctionDef) else set()
        names |= {each.id for each in ast.walk(node) if isinstance(each, ast.Name)} - own | defaults
    return names


def _bound(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.FunctionDef) and not node.decorator_list:
        return {node.name}
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    if isinstance(node, ast.Assign):
        targets = [target.id for target in node.targets if isinstance(target, ast.Name)]
        return set(targets) if len(targets) == len(node.targets) else set()
    return set()


def _replaced(source: str, nodes: Iterable[ast.expr | ast.stmt], text: str) -> str:
    """Return the source with the text in place of each node. Columns are counted in bytes."""
    lines = source.encode().splitlines(keepends=True)
    for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        first, last = node.lineno - 1, (node.end_lineno or 0) - 1
        joined = (
            lines[first][: node.col_offset] + text.encode() + lines[last][node.end_col_offset :]
        )
        lines[first : last + 1] = [joined]
    return b"".join(lines).decode()
