"""Reads a whole reference: which code draws, which has effects, and which values are actions.

Functions and attributes are known by name alone, so the answers are approximate. A value wrongly
taken for an action is found out in the replay, and one that is missed is searched as a hidden draw.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from .spelling import (
    DRAWS,
    GENERATORS,
    OTHER_DRAWS,
    UNIFORMS,
    Function,
    Ties,
    argmax_values,
    is_best_item,
    name_of,
    nodes_of,
    own_nodes,
    running_bests,
)

_CASTS = frozenset({"int", "int32", "int64", "item"})
_MUTATORS = {
    "append", "appendleft", "extend", "insert", "pop", "popleft", "remove", "clear", "update",
    "add", "fill", "sort", "step", "reset", "backward",
}  # fmt: skip


def key_of(node: ast.AST) -> str:
    """Return the name of a variable, or ".name" for an attribute of any object."""
    if isinstance(node, ast.Attribute):
        return f".{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def keys_in(nodes: Sequence[ast.AST], context: type) -> set[str]:
    """Return the variables and attributes that are read, or assigned, among these nodes."""
    return {key_of(node) for node in nodes if isinstance(getattr(node, "ctx", None), context)} - {
        ""
    }


def carriers(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the expression, and each part of it whose value it may hand on."""
    yield node
    parts: Sequence[ast.AST] = ()
    if isinstance(node, ast.IfExp):
        parts = [node.body, node.orelse]
    elif isinstance(node, ast.Tuple):
        parts = node.elts
    elif isinstance(node, ast.Call) and name_of(node) in _CASTS:
        parts = node.args or [getattr(node.func, "value", node.func)]
    for part in parts:
        yield from carriers(part)


def assignments(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Yield each target of an assignment with its value. `a, b = x, y` makes two."""
    if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
                yield from zip(target.elts, node.value.elts, strict=False)
            else:
                yield target, node.value


class CodeFlow:
    """The top-level statements that one exercise uses."""

    def __init__(self, trees: Sequence[ast.Module]) -> None:
        self.functions: dict[str, list[Function]] = {}
        self.imported: dict[str, str] = {}  # what `from random import ...` binds, to its own name
        self._nodes = [node for tree in trees for node in ast.walk(tree)]
        for node in self._nodes:
            if isinstance(node, Function):
                self.functions.setdefault(node.name, []).append(node)
            elif isinstance(node, ast.ImportFrom) and node.module in ("random", "numpy.random"):
                self.imported |= {alias.asname or alias.name: alias.name for alias in node.names}

    @cached_property
    def scopes(self) -> dict[Function, Scope]:
        """The body of each function, with its actions found."""
        scopes = {f: Scope(self, f.body) for each in self.functions.values() for f in each}
        self._find_actions(scopes)
        return scopes

    def draw_name(self, node: ast.AST) -> str:
        """Return the name of the generator's method that this may be a call of, or ""."""
        if not isinstance(node, ast.Call):
            return ""
        if isinstance(node.func, ast.Name):
            name = self.imported.get(node.func.id) or self.aliases.get(node.func.id, "")
        else:
            name = self.aliases.get(key_of(node.func)) or name_of(node)
        return name if name in DRAWS or name in OTHER_DRAWS else ""

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The variables that hold a generator's method, as after `flip = rng.random`."""
        pairs = (pair for node in self._nodes for pair in assignments(node))
        return {
            key_of(target): value.attr
            for target, value in pairs
            if isinstance(value, ast.Attribute) and value.attr in DRAWS
        }

    @cached_property
    def has_ordinary_draws(self) -> bool:
        """Whether it draws other than by `rng.choice` and a hidden `rng.integers`."""
        for node in self._nodes:
            if name := self.draw_name(node):
                owner = key_of(getattr(getattr(node, "func", None), "value", node))
                if owner != "rng" or name not in ("choice", "integers"):
                    return True
        if not any(self.draw_name(node) == "integers" for node in self._nodes):
            return False
        values = (value for scope in self.scopes.values() for value in scope.action_values)
        return any(self.draw_name(value) == "integers" for value in values)

    def needs_rewriting(self, ties: bool = True) -> bool:
        """Return whether the stand-in for `rng` would miss a draw, or with `ties` a tie."""
        return (
            self.has_ordinary_draws
            or any(name_of(node) in GENERATORS for node in self._nodes if type(node) is ast.Call)
            or (ties and any(s.seeks_best(node) for s in self.scopes.values() for node in s.nodes))
        )

    @cached_property
    def chancy(self) -> set[str]:
        """The functions that draw or pick a best value, themselves or through others."""
        return self._with_callers(lambda scope: any(map(scope.is_draw, scope.nodes)))

    @cached_property
    def impure(self) -> set[str]:
        """The functions that would do harm if they were called once more."""
        return self._with_callers(Scope.has_effects)

    @cached_property
    def playing(self) -> set[str]:
        """The functions that take steps in an environment."""
        return self._with_callers(lambda scope: any(map(is_step, scope.nodes)))

    def _with_callers(self, has: Callable[[Scope], bool]) -> set[str]:
        found = {function.name for function, scope in self.scopes.items() if has(scope)}
        while more := {f.name for f, s in self.scopes.items() if s.called & found} - found:
            found |= more
        return found

    def _find_actions(self, scopes: dict[Function, Scope]) -> None:
        """Follow values back from `env.step` and from `return`, which a driver may hand on."""
        attributes: set[str] = set()
        size = -1
        while size < (size := sum(len(scope.action_values) for scope in scopes.values())):
            for scope in scopes.values():
                scope.actions |= attributes
                for node in scope.nodes:
                    for value in self._action_values(node, scope, scopes):
                        scope.action_values.update(carriers(value))
                scope.actions |= {key_of(value) for value in scope.action_values} - {""}
                attributes |= {key for key in scope.actions if key.startswith(".")}

    def _action_values(
        self, node: ast.AST, scope: Scope, scopes: dict[Function, Scope]
    ) -> Iterator[ast.AST]:
        if isinstance(node, ast.Return) and node.value:
            yield node.value
        elif isinstance(node, ast.Call) and is_step(node):
            # The action may be translated on its way, as by `env.step(NUMBERS[action])`.
            yield node.args[0]
            yield from (each for each in ast.walk(node.args[0]) if isinstance(each, ast.Name))
        elif isinstance(node, ast.Call) and name_of(node) in self.functions:
            for function in self.functions[name_of(node)]:
                if any(map(is_step, scopes[function].nodes)):
                    names = [each.arg for each in function.args.args if each.arg != "self"]
                    given = zip(names, node.args, strict=False)
                    yield from (value for name, value in given if name in scopes[function].actions)
        else:
            yield from (v for target, v in assignments(node) if key_of(target) in scope.actions)


def is_step(node: ast.AST) -> bool:
    """Return whether the node is a call such as `env.step(action)`."""
    return isinstance(node, ast.Call) and name_of(node) == "step" and len(node.args) == 1


class Scope:
    """The body of one function."""

    def __init__(self, program: CodeFlow, body: list[ast.stmt]) -> None:
        self.program, self.nodes = program, nodes_of(body)
        self.ties = Ties(body, program.functions)
        self.called = {name_of(node) for node in self.nodes if isinstance(node, ast.Call)}
        self.actions: set[str] = set()  # the variables and attributes that may hold an action
        self.action_values: set[ast.AST] = set()  # the expressions that may give one
        loops = (node for node in self.nodes if isinstance(node, ast.For))
        self.running_bests = {test for loop in loops for test in running_bests(loop)}
        # Comparing such a variable is the draw.
        self._uniforms = {
            key_of(target)
            for node in self.nodes
            for target, value in assignments(node)
            if program.draw_name(value) in UNIFORMS
        }

    def seeks_best(self, node: ast.AST) -> bool:
        """Return whether the node picks the best of several values, or one that is tied for it."""
        return (
            argmax_values(node, self.program.functions) is not None
            or is_best_item(node)
            or node in self.running_bests
            or self.ties.is_index_of_best(node)
            or self.ties.is_item(node)
        )

    def is_draw(self, node: ast.AST) -> bool:
        """Return whether the node itself makes a discrete draw, or may break a tie."""
        if isinstance(node, ast.Compare) and self._uniforms & {*map(key_of, ast.walk(node))}:
            return True
        return self.program.draw_name(node) in DRAWS or self.seeks_best(node)

    def draws(self, node: ast.AST) -> bool:
        """Return whether the code has such a node."""
        return any(map(self.is_draw, own_nodes(node)))

    def is_chancy(self, node: ast.AST) -> bool:
        """Return whether the code has such a node, or calls a function that has."""
        calls = {name_of(each) for each in own_nodes(node) if isinstance(each, ast.Call)}
        return bool(calls & self.program.chancy) or self.draws(node)

    def has_effects(self) -> bool:
        """Return whether a call changes more than the function's own variables."""
        return self.changes(self.nodes, self.fresh(self.nodes))

    @staticmethod
    def fresh(nodes: Sequence[ast.AST]) -> set[str]:
        """Return the variables that get a new object here, and not a view such as `Q[s]`."""
        pairs = [pair for node in nodes for pair in assignments(node)]
        old = ast.Name | ast.Attribute | ast.Subscript
        return {t.id for t, v in pairs if isinstance(t, ast.Name) and not isinstance(v, old)}

    def changes(self, nodes: Sequence[ast.AST], fresh: set[str], allowed: str = "") -> bool:
        """Return whether the nodes change an object that is not `fresh`, or attribute `allowed`."""
        harmless = {part for node in nodes if _fills_in(node) for part in ast.walk(node)}
        for node in nodes:
            changed: ast.AST | None = None
            if isinstance(node, ast.Global | ast.Nonlocal | ast.Yield | ast.YieldFrom):
                return True
            if isinstance(node, ast.Attribute | ast.Subscript) and type(node.ctx) is not ast.Load:
                changed = None if allowed and key_of(node) == allowed else node
            elif isinstance(node, ast.Call) and name_of(node) in _MUTATORS:
                changed = node.func
            while isinstance(changed, ast.Attribute | ast.Subscript):
                changed = changed.value
            if changed and node not in harmless and key_of(changed) not in fresh | {"np"}:
                return True
        return False


def _fills_in(node: ast.AST) -> bool:
    """Return whether it is `if state not in Q: ...`, which does nothing the second time."""
    match node:
        case ast.If(ast.Compare(_, [ast.NotIn()])):
            return True
    return False
