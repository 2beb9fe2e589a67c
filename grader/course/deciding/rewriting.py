"""Turns a reference's draws, ties and decisions into calls of `checks/replaying/hooks.py`."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

from ..syntax_trees import copied, in_context, is_block, map_children, replaced
from .flow import CodeFlow, Scope, assignments, carriers, key_of, keys_in
from .regions import RETURNED, Region, regions_of
from .spelling import (
    DRAWS,
    GENERATORS,
    UNIFORMS,
    Function,
    argmax_values,
    is_best_item,
    name_of,
    nodes_of,
)

HOOKS = "_replay"  # the name of the hooks' module in the rewritten code
_DECISION, _LEFT, _RIGHT = "_decision", "_left", "_right"


def replayable(tree: ast.Module, program: CodeFlow) -> ast.Module:
    """Return a copy of one of the program's statements that a replay can follow."""
    rewriter = _Rewriter(program, Scope(program, []), None)
    return ast.fix_missing_locations(copied(tree, body=[*map(rewriter.visit, tree.body)]))


def _hook(name: str, place: ast.AST, *arguments: Any) -> ast.Call:
    function = ast.Attribute(ast.Name(HOOKS, ast.Load()), name, ast.Load())
    values = [each if isinstance(each, ast.expr) else ast.Constant(each) for each in arguments]
    return ast.copy_location(ast.Call(function, values, []), place)


def _parameters(*names: str) -> ast.arguments:
    return ast.arguments([], [ast.arg(name) for name in names], None, [], [], None, [])


def _lambda(body: ast.expr, *names: str) -> ast.Lambda:
    return ast.copy_location(ast.Lambda(_parameters(*names), body), body)


class _Rewriter:
    """Rewrites the body of one function."""

    def __init__(self, program: CodeFlow, scope: Scope, function: Function | None) -> None:
        self._program, self._scope, self._function = program, scope, function
        self._is_deciding = False  # whether the code being rewritten is inside a decision
        self._results: set[ast.AST] = set()  # the expressions that are a decision's result

    def visit(self, node: Any) -> Any:
        if isinstance(node, Function):
            inner = _Rewriter(self._program, self._program.scopes[node], node)
            return copied(node, body=inner._block(node.body, is_body=True))
        if isinstance(node, ast.Lambda):
            return self._in_lambda(node)
        if isinstance(node, ast.expr):
            return self._expression(node)
        blocks = {name: value for name, value in ast.iter_fields(node) if is_block(value)}
        rest = map_children(copied(node, **dict.fromkeys(blocks, None)), self.visit)
        return copied(rest, **{name: self._block(block) for name, block in blocks.items()})

    def _in_lambda(self, node: ast.Lambda) -> ast.Lambda:
        scope = Scope(self._program, [ast.Return(node.body)])
        scope.action_values.update(carriers(node.body))
        return copied(node, body=_Rewriter(self._program, scope, None).visit(node.body))

    def _block(self, block: list[ast.stmt], is_body: bool = False) -> list[ast.stmt]:
        can_decide = self._function and not self._is_deciding
        regions = regions_of(block, self._scope, is_body) if can_decide else []
        rewritten: list[ast.stmt] = []
        done = 0
        for region in reversed(regions):
            rewritten += map(self.visit, block[done : region.start])
            rewritten += self._region(block[region.start : region.stop], region)
            done = region.stop
        return [*rewritten, *map(self.visit, block[done:])]

    def _region(self, statements: list[ast.stmt], region: Region) -> list[ast.stmt]:
        """Return statements that define the region as a function, and take its value."""
        nodes = nodes_of(statements)
        shared = {n for each in self._scope.nodes if type(each) is ast.Global for n in each.names}
        changed = sorted(key for key in keys_in(nodes, ast.Store) - shared if key[0] != ".")
        self._results.update(_results(statements, region.output))
        self._is_deciding = True
        body = self._block(statements)
        self._is_deciding = False
        value = _hook("decide", statements[0], ast.Name(_DECISION, ast.Load()), tuple(changed))
        ending: ast.stmt = ast.Return(value)
        if region.output != RETURNED:
            target: Any = next(n for n in nodes if keys_in([n], ast.Store) == {region.output})
            body.append(ast.Return(in_context(target, ast.Load())))
            if region.output not in self._scope.actions:
                value = _hook("aside", value, _lambda(value))
            ending = ast.Assign([target], value)
        names = ", ".join(changed)
        # The assignment is never run. It keeps the variables in the function that had them.
        head = f"if False: [{names}] = ()\ndef {_DECISION}(): {f'nonlocal {names}' if names else 0}"
        bind, define = ast.parse(head).body
        assert isinstance(define, Function)
        for node in (*ast.walk(bind), *ast.walk(define), ending):
            ast.copy_location(node, statements[0])
        define.body += body
        return [bind, define, ending]

    def _expression(self, node: ast.expr) -> ast.expr:
        scope = self._scope
        if self._is_deciding or isinstance(node, ast.Tuple):
            return self._with_hooks(node)
        if node in scope.action_values and self._is_decision(node):
            self._results.update(_tails(node))
            self._is_deciding = True
            decision = self._with_hooks(node)
            self._is_deciding = False
            return _hook("decide", node, _lambda(decision))
        name = name_of(node) if isinstance(node, ast.Call) else ""
        is_aside = name in self._program.chancy - self._program.playing
        if is_aside and node not in scope.action_values and self._is_used(node):
            return _hook("aside", node, _lambda(self._with_hooks(node)))
        return self._with_hooks(node)

    def _is_decision(self, node: ast.expr) -> bool:
        nodes = list(ast.walk(node))
        calls = {name_of(each) for each in nodes if isinstance(each, ast.Call)}
        if calls & self._program.impure or self._scope.changes(nodes, set()):
            return False
        if (
            isinstance(node, ast.DictComp | ast.ListComp)
            or self._program.draw_name(node) in UNIFORMS
        ):
            return False  # a whole policy is no action, and a uniform draw waits for its comparison
        return self._scope.draws(node) or (
            isinstance(node, ast.IfExp) and self._scope.is_chancy(node.test)
        )

    def _is_used(self, call: ast.expr) -> bool:
        """Return whether the call's value is used.

        A call that is a statement may leave its action in an attribute.
        """
        return not any(isinstance(n, ast.Expr) and n.value is call for n in self._scope.nodes)

    def _with_hooks(self, node: ast.expr) -> ast.expr:
        """Return the expression with its parts rewritten, and with a hook if it needs one."""
        ties = self._scope.ties
        if isinstance(node, ast.Call):
            return self._call(node)
        if isinstance(node, ast.Attribute) and node.attr in DRAWS and self._is_aliased(node):
            return _hook("method", node, self.visit(node.value), node.attr)
        if isinstance(node, ast.Subscript) and ties.is_item(node):
            position, is_drawn = _lambda(self.visit(node.slice)), isinstance(node.slice, ast.Call)
            return _hook("tied_item", node, self.visit(node.value), position, is_drawn)
        if isinstance(node, ast.Compare) and node in self._scope.running_bests:
            left, right = (ast.Name(name, ast.Load()) for name in (_LEFT, _RIGHT))
            compare = _lambda(copied(node, left=left, comparators=[right]), _LEFT, _RIGHT)
            return _hook("beats", node, compare, *map(self.visit, [node.left, *node.comparators]))
        return map_children(node, self.visit)

    def _is_aliased(self, node: ast.Attribute) -> bool:
        return isinstance(node.ctx, ast.Load) and node.attr in self._program.aliases.values()

    def _call(self, node: ast.Call) -> ast.expr:
        name, function = name_of(node), node.func
        if values := argmax_values(node, self._program.functions):
            find = replaced(node, values, ast.Name(_LEFT, ast.Load()))
            return _hook("argmax", node, _lambda(find, _LEFT), self.visit(values))
        if name == "super" and not node.args and self._function and self._function.args.args:
            # A decision is a function of its own, in which the short form does not work.
            names = ("__class__", self._function.args.args[0].arg)
            return copied(node, args=[ast.Name(each, ast.Load()) for each in names])
        call = map_children(node, self.visit)
        if self._program.imported.get(name, name) in GENERATORS:
            return _hook("generator", node, name, _lambda(call))
        if is_best_item(node):
            return copied(_hook("best", node, function, *call.args), keywords=call.keywords)
        if isinstance(function, ast.Attribute) and self._scope.ties.is_index_of_best(node):
            return _hook("index", node, self.visit(function.value), *call.args)
        if name == "int" and node in self._results and len(node.args) == 1:
            return _hook("whole", node, *call.args)
        drawn = self._program.draw_name(node)
        if not drawn or key_of(function) in self._program.aliases:
            return call
        is_tie = bool(node.args) and self._scope.ties.are_in(node.args[0])
        if isinstance(function, ast.Attribute):
            hook, owner = "method", self.visit(function.value)
        else:
            hook, owner = "imported", function
        return copied(call, func=_hook(hook, node, owner, drawn, node in self._results, is_tie))


def _results(statements: list[ast.stmt], output: str) -> Iterator[ast.AST]:
    """Yield the expressions whose value the region gives as it is."""
    nodes = nodes_of(statements)
    is_read = output in keys_in(nodes, ast.Load)
    for node in nodes:
        if isinstance(node, ast.Return) and node.value:
            yield from _tails(node.value)
        elif not is_read and len(pairs := list(assignments(node))) == 1:
            yield from _tails(pairs[0][1]) if key_of(pairs[0][0]) == output else ()


def _tails(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    match node:
        case ast.IfExp(_, first, second):
            yield from (*_tails(first), *_tails(second))
        case ast.Call(ast.Name("int"), [value]):
            yield from _tails(value)
