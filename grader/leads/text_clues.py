"""Clues from the text alone: things that right answers seldom do. Each returns the lines."""

from __future__ import annotations

import ast
from collections.abc import Callable

from .evidence import Evidence
from .lines import Function, Line, called_name
from .notices import sets_the_state, signature_notice

USUAL_NUMBERS = (0, 1, 2, 0.5)  # a half is a fair coin
_LOSSY = ("round", "around", "clip", "floor", "ceil", "sign", "isclose", "allclose", "std")
_SEEDING = ("seed", "default_rng", "RandomState", "Random")
_NOT_UNIFORM = ("randn", "normal", "standard_normal", "gauss")


def odd_number(e: Evidence) -> list[Line]:
    """A number that should be an argument, or a cap or a threshold that nothing asked for."""

    def is_odd(node: ast.AST) -> bool:
        value = node.value if isinstance(node, ast.Constant) else None
        return isinstance(value, int | float) and value not in USUAL_NUMBERS

    def has_one(line: Line) -> bool:
        indices = [n.slice for n in line.parts if isinstance(n, ast.Subscript)]
        seeds = [part for call in line.calls for seed in _seeds(call) for part in ast.walk(seed)]
        harmless = {*indices, *seeds}
        return any(is_odd(node) and node not in harmless for node in line.parts)

    return [line for line in _with_any(e, is_odd) if has_one(line) and not _only_prints(line)]


def changes_setting(e: Evidence) -> list[Line]:
    """A new value for an argument that should stay as it is, or one that goes with the episode."""
    counters = {variable for loop in e.episode_loops for variable in loop.binds}

    def is_scheduled(line: Line) -> bool:
        operations = (node for node in line.parts if isinstance(node, ast.BinOp))
        mixed = (e.listing.variables(line, node) for node in operations)
        return any(used & counters and used & e.settings for used in mixed)

    return [
        line
        for line in e.listing.lines
        if is_scheduled(line)
        or ((line.binds | line.changes) & e.settings and not _is_plain_copy(line))
    ]


def loses_precision(e: Evidence) -> list[Line]:
    """Rounding, clipping, or a table of whole numbers."""

    def is_lossy(node: ast.AST) -> bool:
        if isinstance(node, ast.Call) and called_name(node) in ("zeros_like", "full", "astype"):
            last = node.args[-1] if node.args else None
            return isinstance(last, ast.Constant) and type(last.value) is int
        if isinstance(node, ast.keyword):
            return node.arg == "dtype" and "int" in ast.unparse(node.value)
        is_call = isinstance(node, ast.Call) and called_name(node) in _LOSSY
        return is_call or isinstance(node, ast.FloorDiv)

    return _with_any(e, is_lossy)


def odd_randomness(e: Evidence) -> list[Line]:
    """A fixed seed, or a draw that is not uniform."""

    def is_odd(node: ast.AST) -> bool:
        if not isinstance(node, ast.Call):
            return False
        is_drawn = any(
            isinstance(part, ast.Call) for seed in _seeds(node) for part in ast.walk(seed)
        )
        return (bool(_seeds(node)) and not is_drawn) or called_name(node) in _NOT_UNIFORM

    return _with_any(e, is_odd)


def shares_an_object(e: Evidence) -> list[Line]:
    """Rows that are all one list, or a second name for a table that goes on changing."""
    entries = [each for line in e.listing.lines if _sets_entry(line) for each in line.changes]
    changed = {alias for each in entries for alias in e.listing.aliases(each)}

    def repeats_a_list(node: ast.AST) -> bool:
        rows = (
            node.left.elts
            if isinstance(node, ast.BinOp) and isinstance(node.left, ast.List)
            else []
        )
        return any(isinstance(row, ast.List | ast.BinOp | ast.Call) for row in rows)

    renaming = [line for line in e.listing.lines if _is_plain_copy(line) and line.reads & changed]
    chained = [line for line in e.listing.lines if line.targets[1:] and line.binds & changed]
    return [*_with_any(e, repeats_a_list), *renaming, *chained]


def outlives_the_call(e: Evidence) -> list[Line]:
    """A global or a default argument that the function changes."""
    listing = e.listing
    changed = {v for line in listing.lines if line.scopes for v in line.changes | line.binds}
    changed = {alias for variable in changed for alias in listing.aliases(variable)}
    return [
        line
        for line in listing.lines
        if (not line.parent and line.binds & changed)
        or (isinstance(line.node, Function) and any(map(_is_container, line.parts)))
    ]


def outlives_the_episode(e: Evidence) -> list[Line]:
    """The start of something that changes within episodes, and is not cleared between them."""
    listing = e.listing
    inside = [line for line in listing.lines if {*listing.loops_around(line)} & {*e.episode_loops}]
    rebound = {v for line in inside for v in line.binds - line.reads}
    growing = {v for line in inside for v in line.changes | (line.binds & line.reads)}
    carried = growing - rebound - listing.results
    return [line for line in listing.lines if line.binds & carried and line not in inside]


def restarts_the_result(e: Evidence) -> list[Line]:
    """A result that is made afresh within a loop over episodes."""
    return [
        line
        for line in e.listing.lines
        if line.binds & e.listing.returned - line.reads
        if {*line.heads} & {*e.episode_loops} and not line.reads & e.listing.results
    ]


def takes_a_snapshot(e: Evidence) -> list[Line]:
    """A copy of the estimates, which may be out of date when it is used."""
    copying = [line for line in e.listing.lines if line.calls_of("copy", "deepcopy")]
    return [line for line in copying if line.reads & e.listing.results and line.binds]


def is_offset(e: Evidence) -> list[Line]:
    """One more or one less, or a slice or a range that does not start at 0."""

    def is_one(node: ast.AST | None) -> bool:
        inner = node.operand if isinstance(node, ast.UnaryOp) else node
        return isinstance(inner, ast.Constant) and inner.value == 1

    def shifts(node: ast.AST) -> bool:
        match node:
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                return is_one(node.right)
            case ast.Slice():
                return is_one(node.lower) or is_one(node.upper)
            case (
                ast.Call(func=ast.Name("range"), args=[start, _])
                | ast.Call(func=ast.Name("enumerate"), args=[_, start])
            ):
                return is_one(start)
        return False

    return _with_any(e, shifts)


def starts_a_maximum_at_zero(e: Evidence) -> list[Line]:
    """A running maximum that starts at 0, of values that may be negative."""
    listing = e.listing
    sizes = {v for line in listing.lines if line.calls_of("abs", "fabs") for v in line.binds}
    running = set()
    for line in listing.lines:
        if line.calls_of("max") and not line.reads & sizes:
            running |= line.binds & line.reads
        elif line.parent and isinstance(line.parent.node, ast.If) and _is_plain_copy(line):
            running |= line.binds & line.parent.reads if not line.reads & sizes else set()
    return [line for line in _with_any(e, _is_zero) if line.binds & running and not line.reads]


def discards_a_value(e: Evidence) -> list[Line]:
    """A sum whose result is never used."""
    read = {variable for line in e.listing.lines for variable in line.reads}
    sums = _with_any(e, lambda node: isinstance(node, ast.BinOp))
    return [x for x in sums if isinstance(x.node, ast.Assign) and x.binds and not x.binds & read]


def never_moves_on(e: Evidence) -> list[Line]:
    """The last line of a loop over steps, if the state from `env.reset` is never replaced."""
    listing = e.listing
    found = []
    for loop in e.step_loops:
        body = [line for line in listing.lines if loop in line.heads]
        rebound = {variable for line in body for variable in line.binds | line.changes}
        read = {variable for line in body for variable in line.reads}
        if any(line.binds & read - rebound for line in e.resets):
            found.append(body[-1])
    return found


def chooses_the_state(e: Evidence) -> list[Line]:
    """A line that tries to put the environment into a state."""
    return sets_the_state(e.listing)


def has_other_parameters(e: Evidence) -> list[Line]:
    """The `def`, if it does not take the stub's arguments in their order."""
    entry = e.listing.entry
    is_misfit = entry and signature_notice(entry, e.parameters)
    return [line for line in e.listing.lines if is_misfit and line.node is entry]


def _with_any(e: Evidence, test: Callable[[ast.AST], bool]) -> list[Line]:
    return [line for line in e.listing.lines if any(map(test, line.parts))]


def _seeds(call: ast.Call) -> list[ast.expr]:
    named = [each.value for each in call.keywords if each.arg == "seed"]
    return [*named, *call.args] if called_name(call) in _SEEDING else named


def _only_prints(line: Line) -> bool:
    block = [line.node, *getattr(line.node, "body", [])][-1]
    call = block.value if isinstance(block, ast.Expr) else None
    is_print = isinstance(call, ast.Call) and called_name(call) == "print"
    return isinstance(line.node, ast.Assert | ast.Raise) or (
        is_print and not isinstance(line.node, ast.For | ast.While | Function)
    )


def _is_plain_copy(line: Line) -> bool:
    value = line.node.value if isinstance(line.node, ast.Assign) else None
    parts = value.elts if isinstance(value, ast.Tuple) else [value]
    return all(isinstance(part, ast.Name) for part in parts)


def _sets_entry(line: Line) -> bool:
    return any(isinstance(n, ast.Subscript) and isinstance(n.ctx, ast.Store) for n in line.parts)


def _is_zero(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and node.value == 0


def _is_container(node: ast.AST) -> bool:
    return isinstance(node, ast.List | ast.Dict | ast.Set | ast.Call)
