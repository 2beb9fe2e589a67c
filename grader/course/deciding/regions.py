"""Finds the smallest runs of statements that choose an action, and can be run many times."""

from __future__ import annotations

import ast
from typing import NamedTuple

from .flow import Scope, key_of, keys_in
from .spelling import name_of, nodes_of, own_nodes

RETURNED = "return"  # stands for the output of a region that ends its function


class Region(NamedTuple):
    """The statements `start:stop` of a block, and the variable that they leave their result in."""

    start: int
    stop: int
    output: str


def regions_of(block: list[ast.stmt], scope: Scope, is_body: bool) -> list[Region]:
    """Return the block's regions, last first. `is_body` says that it is a whole function's."""
    regions: list[Region] = []
    last = len(block) - 1
    while last >= 0:
        region = _around(block, last, scope, is_body)
        if region:
            regions = [*(each for each in regions if each.start >= region.stop), region]
        last = (region.start if region else last) - 1
    return regions


def _around(block: list[ast.stmt], last: int, scope: Scope, is_body: bool) -> Region | None:
    statement, stop = block[last], last + 1
    if not isinstance(statement, ast.If | ast.For | ast.Assign | ast.AnnAssign | ast.Return):
        return None
    nodes = own_nodes(statement)
    if any(isinstance(node, ast.Return) for node in nodes):
        if not (is_body or isinstance(block[-1], ast.Return) or _returns(statement)):
            return None
        stop, output = stop if _returns(statement) else len(block), RETURNED
    else:
        stored = keys_in(nodes, ast.Store)
        if not any(node in scope.running_bests for node in nodes):
            stored &= scope.actions
        outputs = [key for key in stored if _is_used_after([statement], key, scope)]
        if len(outputs) > 1:  # a hand-written argmax also keeps the best value
            outputs = [key for key in outputs if key in scope.actions]
        if len(outputs) != 1:
            return None
        [output] = outputs
    if not _can_repeat(block[last:stop], output, scope):
        return None
    start = _with_earlier_draws(block, last, stop, output, scope)
    return Region(start, stop, output) if start < last or _branches(statement, scope) else None


def _returns(statement: ast.stmt) -> bool:
    """Return whether every path through the statement ends in a `return`."""
    if isinstance(statement, ast.If):
        return all(block and _returns(block[-1]) for block in (statement.body, statement.orelse))
    return isinstance(statement, ast.Return)


def _branches(statement: ast.stmt, scope: Scope) -> bool:
    """Return whether a draw or a tie decides which of the statement's lines are run."""
    if isinstance(statement, ast.For):
        tests = [each.test for each in statement.body if isinstance(each, ast.If)]
        return any(map(scope.draws, tests))
    return isinstance(statement, ast.If) and scope.is_chancy(statement.test)


def _with_earlier_draws(
    block: list[ast.stmt], start: int, stop: int, output: str, scope: Scope
) -> int:
    """Return where the region starts, once it takes in the earlier draws that it uses."""
    has_draw = False
    for earlier in reversed(range(start)):
        statement = block[earlier]
        if not isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.If | ast.For):
            break
        if any(isinstance(node, ast.Return) for node in own_nodes(statement)):
            break
        stored = keys_in(own_nodes(statement), ast.Store) | _bases(statement)
        needed = keys_in(nodes_of(block[earlier + 1 : stop]), ast.Load)
        if isinstance(block[start], ast.If):
            needed.add(output)  # as in `action = greedy`, and then `if explores: action = ...`
        # `p[np.argmax(q)] += ...` can be repeated only along with the line that makes `p`.
        has_draw = has_draw or (scope.is_chancy(statement) and bool(stored & needed))
        if has_draw and _can_repeat(block[earlier:stop], output, scope):
            start, has_draw = earlier, False
    return start


def _bases(statement: ast.stmt) -> set[str]:
    """Return the `p` of each `p[i] = ...` in the statement."""
    items = (node for node in own_nodes(statement) if isinstance(node, ast.Subscript))
    return {key_of(item.value) for item in items if isinstance(item.ctx, ast.Store)}


def _can_repeat(statements: list[ast.stmt], output: str, scope: Scope) -> bool:
    """Return whether the statements leave nothing that depends on their draws, but the output."""
    nodes = nodes_of(statements)
    calls = {name_of(node) for node in nodes if isinstance(node, ast.Call)}
    if calls & scope.program.impure or scope.changes(nodes, scope.fresh(nodes), output):
        return False
    in_loops = {n for loop in nodes if isinstance(loop, ast.For) for n in own_nodes(loop)}
    if any(isinstance(n, ast.Break | ast.Continue) and n not in in_loops for n in nodes):
        return False
    random: set[str] = set()  # the variables that may depend on a draw
    for statement in statements:
        own = own_nodes(statement)
        if scope.is_chancy(statement) or random & keys_in(own, ast.Load):
            random |= keys_in(own, ast.Store) | _bases(statement)
    if output == RETURNED:
        return True
    kept = {output, *_best_values(nodes, scope)}
    return not any(_is_used_after(statements, key, scope) for key in random - kept)


def _best_values(nodes: list[ast.AST], scope: Scope) -> set[str]:
    """Return the `top` of each `q > top`, which is the same whichever tied option wins."""
    tests = [n for n in nodes if isinstance(n, ast.Compare) and n in scope.running_bests]
    return {key_of(side) for test in tests for side in (test.left, *test.comparators)}


def _is_used_after(statements: list[ast.stmt], key: str, scope: Scope) -> bool:
    """Return whether the variable is read before it is next assigned, going round any loop."""
    if key.startswith("."):
        return True
    inside = nodes_of(statements)
    first = scope.nodes.index(inside[0])
    later = scope.nodes[first + len(inside) :]
    for nodes in (later, scope.nodes[_loop_start(inside[0], scope) : first]):
        uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == key]
        if uses and isinstance(uses[0].ctx, ast.Load):
            return True
        if uses and nodes is later and not _may_be_skipped(uses[0], inside[0], scope):
            return False
    return key in scope.actions and any(key_of(node) == key for node in later)


def _loop_start(node: ast.AST, scope: Scope) -> int:
    """Return the place in the scope of the innermost loop around the node, or else its own."""
    loops = [each for each in scope.nodes if isinstance(each, ast.For | ast.While)]
    around = [loop for loop in loops if loop is not node and node in own_nodes(loop)]
    return scope.nodes.index(around[-1] if around else node)


def _may_be_skipped(assigned: ast.AST, origin: ast.AST, scope: Scope) -> bool:
    """Return whether the assignment is in a branch or a loop that `origin` is not in."""
    for node in scope.nodes:
        if isinstance(node, ast.If | ast.For | ast.While):
            for block in (node.body, node.orelse):
                within = nodes_of(block)
                if assigned in within and origin not in within:
                    return True
    return False
