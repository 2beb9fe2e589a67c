"""Rewrites what an earlier release accepted in a course's Python files and this one does not."""

from __future__ import annotations

import ast
import io
import re
import tokenize
from collections.abc import Iterator

ONLY_FOR_POSITION = 5  # among the arguments that Scenario took


def without_only_for(content: bytes) -> tuple[bytes, list[str]]:
    """Return a Python file with no `only_for` argument, and the scenarios that had one.

    All else stays byte for byte. A file that cannot be rewritten safely comes back as it is.
    """
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(content).readline)
        source = content.decode(encoding).encode()  # the parser counts columns in UTF-8
        tree = ast.parse(source.decode())
        found = sorted(_arguments(tree), key=lambda pair: (pair[1].lineno, pair[1].col_offset))
        for call, argument in reversed(found):
            source = _cut(source, argument)
            call.args = [each for each in call.args if each is not argument]
            call.keywords = [each for each in call.keywords if each is not argument]
        if found and ast.dump(ast.parse(source.decode())) == ast.dump(tree):
            return source.decode().encode(encoding), [_scenario_name(call) for call, _ in found]
    except (SyntaxError, ValueError):
        pass  # loading the course reports a file that does not parse
    return content, []


def _arguments(tree: ast.Module) -> Iterator[tuple[ast.Call, ast.expr | ast.keyword]]:
    nodes = list(ast.walk(tree))
    aliases = [n.asname for n in nodes if isinstance(n, ast.alias) and n.name == "Scenario"]
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        callee = ast.unparse(call.func).rpartition(".")[2]
        is_scenario = callee in ("Scenario", *aliases)
        if is_scenario and len(call.args) > ONLY_FOR_POSITION:
            yield call, call.args[ONLY_FOR_POSITION]
        if is_scenario or callee in ("replace", "partial"):
            yield from ((call, keyword) for keyword in call.keywords if keyword.arg == "only_for")


def _cut(source: bytes, argument: ast.expr | ast.keyword) -> bytes:
    """Return the source less an argument and its comma, and less its line if that is then empty."""
    lines = source.splitlines(keepends=True)
    last = (argument.end_lineno or argument.lineno) - 1
    before = lines[argument.lineno - 1][: argument.col_offset]
    after = lines[last][argument.end_col_offset :]
    if comma := re.match(rb" *, *", after):
        after = after[comma.end() :]
    elif before.strip():
        before = before.rstrip().removesuffix(b",")
    if before.strip() and not after.strip():
        before = before.rstrip()
    lines[argument.lineno - 1 : last + 1] = [before + after] if (before + after).strip() else []
    return b"".join(lines)


def _scenario_name(call: ast.Call) -> str:
    """Return the expression that names the scenario, as `ast.unparse` writes it."""
    named = [*call.args, *(each.value for each in call.keywords if each.arg == "name"), call.func]
    return ast.unparse(named[0])
