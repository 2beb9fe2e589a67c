"""Makes mutants of a definition: each differs from it by one small, mechanical change."""

from __future__ import annotations

import ast
import copy
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any

from ..course.deciding.spelling import UNIFORMS, name_of
from ..course.modules import methods_of

OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div,),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Mult,),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
}
_PAIRS = [("max", "min"), ("argmax", "argmin"), ("maximum", "minimum"), ("any", "all")]
OPPOSITES = {"sum": "mean", "mean": "sum", "zeros": "ones", "ones": "zeros"}
OPPOSITES |= {one: other for pair in _PAIRS for one, other in (pair, pair[::-1])}
_AT_EQUALITY = ({ast.Lt, ast.LtE}, {ast.Gt, ast.GtE})  # comparisons that differ only there
DROPPED_CALLS = ("abs", "reversed", "sorted")
DROPPED_STATEMENTS = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Break, ast.Continue)
# What no right input reaches, and what never runs.
UNTOUCHED_NODES = (ast.Raise, ast.Assert, ast.Import, ast.ImportFrom, ast.JoinedStr)
UNTOUCHED_FIELDS = ("annotation", "returns", "decorator_list", "type_params")


@dataclass(frozen=True)
class Mutant:
    """A definition with one change."""

    # The statement before and after. It holds no line number, so it outlasts edits elsewhere.
    change: str
    line: int  # within the definition, from 1
    source: str  # the whole definition
    plainly_equivalent: str  # the reason, where one can be seen without thought


def mutants_of(definition: str) -> list[Mutant]:
    """Return the distinct mutants of a definition's source."""
    tree = ast.parse(definition)
    # A method's names mean nothing in the other methods.
    scopes = methods_of(tree.body[0]) or tree.body
    alike = {node: names for s in scopes for names in [_alike_names(s)] for node in ast.walk(s)}
    read = {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}
    read |= {ast.unparse(n.target) for n in ast.walk(tree) if isinstance(n, ast.AugAssign)}
    sources, changes = {ast.unparse(tree)}, Counter[str]()
    mutants = []
    for place in list(_places(tree, None, None)):
        node, statement = place.node, place.statement
        before = _head(statement)
        for replacement in _replacements(node, alike.get(node, {})):
            if _is_idle(place, replacement):
                continue
            place.put(replacement)
            source = ast.unparse(ast.fix_missing_locations(tree))
            after = _head(replacement if node is statement else statement)
            place.put(node)
            if source not in sources:
                sources.add(source)
                change = f"{before} => {after}"
                changes[change] += 1
                if changes[change] > 1:
                    change += f" (#{changes[change]})"
                reason = _plain_reason(place, replacement, read)
                mutants.append(Mutant(change, statement.lineno, source, reason))
    return mutants


@dataclass
class _Place:
    """Where a node stands in its tree, so that another can be put there."""

    node: ast.AST
    parent: ast.AST
    field: str
    index: int | None
    statement: ast.stmt
    call: ast.Call | None  # the innermost one around it

    def put(self, node: ast.AST) -> None:
        if self.index is None:
            setattr(self.parent, self.field, node)
        else:
            getattr(self.parent, self.field)[self.index] = node


def _places(parent: ast.AST, statement: Any, call: ast.Call | None) -> Iterator[_Place]:
    call = parent if isinstance(parent, ast.Call) else call
    for field, value in ast.iter_fields(parent):
        for index, node in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if field in UNTOUCHED_FIELDS or isinstance(node, UNTOUCHED_NODES):
                continue
            if isinstance(node, ast.AST):
                within = node if isinstance(node, ast.stmt) else statement
                yield _Place(node, parent, field, index, within, call)
                yield from _places(node, within, call)


def _replacements(node: ast.AST, alike: dict[str, list[str]]) -> Iterator[ast.AST]:
    yield from (operator() for operator in OPERATORS.get(type(node), ()))
    if isinstance(node, DROPPED_STATEMENTS):
        yield ast.Pass()
    match node:
        case ast.AugAssign(target=target, value=value):
            yield ast.Assign([target], value, lineno=node.lineno)
        case ast.If():
            yield from (_changed(node, test=ast.Constant(always)) for always in (True, False))
        case ast.IfExp(body=one, orelse=other) | ast.BinOp(left=one, right=other):
            yield from (one, other)
        case ast.BoolOp(values=values):
            yield from values
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.parse(repr(value + by), mode="eval").body for by in (1, -1))
        case ast.Name(id=name, ctx=ast.Load()):
            others = [OPPOSITES[name]] if name in ("max", "min", "any", "all") else []
            yield from (ast.Name(other, ast.Load()) for other in alike.get(name, others))
        case ast.Attribute(attr=name) if name in OPPOSITES:
            yield _changed(node, attr=OPPOSITES[name])
        case ast.Attribute(ast.Name("self"), name, ast.Load()):
            yield from (_changed(node, attr=other) for other in alike.get(f"self.{name}", ()))
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[argument]):
            if name in DROPPED_CALLS:
                yield argument
        case ast.Subscript(slice=ast.Tuple(elts=[one, other])):
            yield _changed(node, slice=ast.Tuple([other, one], ast.Load()))
        case ast.Subscript(slice=ast.Name() as index):
            yield _changed(node, slice=ast.BinOp(index, ast.Sub(), ast.Constant(1)))


def _is_idle(place: _Place, replacement: ast.AST) -> bool:
    """Return whether a change tests nothing: a lost definition, a like size, or `a or a`."""
    match place.parent, place.node, replacement:
        case ast.Module(), _, _:
            return True
        case ast.Call(func=ast.Name(id="len")) | ast.Attribute(
            attr="shape"
        ), ast.Name(), ast.Name():
            return True
        case ast.BoolOp(values=values), ast.Name(), ast.Name(id=name):
            return name in map(ast.unparse, values)
    return False


def _alike_names(tree: ast.AST) -> dict[str, list[str]]:
    """Return for each name the others that could be mistaken for it.

    Those are pairs such as `state` and `next_state`, parameters of one type, neighbours in an
    unpacking, and the attributes of `self` that are used in sums.
    """
    parameters = [node for node in ast.walk(tree) if isinstance(node, ast.arg)]
    stored = [n for n in ast.walk(tree) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store]
    names = sorted({node.arg for node in parameters} | {node.id for node in stored})
    pairs = [(a, b) for a in names for b in names if b.endswith(f"_{a}") or b.startswith(f"{a}_")]
    pairs += [(a, b) for a in names for b in names if a != b and b.endswith(a.capitalize())]
    pairs += [(a, b) for a, b in combinations(names, 2) if a.rstrip("12") == b.rstrip("12")]
    pairs += [
        (a.arg, b.arg)
        for a, b in combinations(parameters, 2)
        if a.annotation and b.annotation and ast.unparse(a.annotation) == ast.unparse(b.annotation)
    ]
    for node in ast.walk(tree):
        if isinstance(node, ast.Tuple) and isinstance(node.ctx, ast.Store):
            pairs += pairwise(each.id for each in node.elts if isinstance(each, ast.Name))
    alike: dict[str, list[str]] = {}
    for a, b in pairs:
        if "_" not in (a, b):
            alike.setdefault(a, []).append(b)
            alike.setdefault(b, []).append(a)
    sums = [node for node in ast.walk(tree) if isinstance(node, ast.BinOp)]
    operands = {ast.unparse(side) for node in sums for side in (node.left, node.right)}
    settings = sorted(text for text in operands if re.fullmatch(r"self\.\w+", text))
    for name in settings:
        alike[name] = [other.removeprefix("self.") for other in settings if other != name]
    return alike


def _plain_reason(place: _Place, replacement: ast.AST, read: set[str]) -> str:
    """Return why the mutant is plainly right code, or "" if it is not."""
    called = ast.unparse(place.call.func).rpartition(".")[2] if place.call else ""
    match place.parent, place.node, replacement:
        case ast.keyword(arg="strict"), _, _ if called == "zip":
            return "`strict` only guards against unequal lengths."
        case ast.UnaryOp(op=ast.USub()), ast.Constant(value=1), ast.Constant(value=2):
            if called == "reshape":
                return "Any negative size stands for the rest."
        case ast.Compare(left, [_], [right]), old, new if {type(old), type(new)} in _AT_EQUALITY:
            if any(isinstance(x, ast.Call) and name_of(x) in UNIFORMS for x in (left, right)):
                return "A uniform draw equals a given number with probability 0."
        case _, ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None), ast.Pass():
            return "The statement does nothing."
        case _, ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant()), ast.Pass():
            if name not in read:
                return "The name is never read."
        case _, ast.BinOp(ast.Constant(value=1), ast.Mult(), kept), _ if kept is replacement:
            return "A factor of 1 changes nothing."
        case _, ast.BinOp(kept, ast.Mult() | ast.Div(), ast.Constant(value=1)), _:
            if kept is replacement:
                return "A factor of 1 changes nothing."
    return ""


def _changed(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _head(statement: ast.AST) -> str:
    """Return a compound statement's first line, or all of a simple one."""
    return ast.unparse(statement).partition("\n")[0]
