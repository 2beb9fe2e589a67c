"""The reference as other right code might have it, to find checks that would fail such code."""

from __future__ import annotations

import ast
import inspect
from typing import Any

from ..checks.actions import allows_ties
from ..course import Exercise
from ..course.deciding.flow import CodeFlow, Scope
from ..course.deciding.spelling import argmax_values, is_best_item, name_of
from ..course.syntax_trees import copied, map_children, replaced
from . import styles
from .bench import wrapped

TIE_BREAKS = ("first", "last", "random")
_OTHER_COMPARISON: dict[type, type] = {
    ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Lt: ast.LtE, ast.LtE: ast.Lt,
}  # fmt: skip
# Several departures share a grading, since nearly all pass: a tie-break, a form for the result,
# and whether to use float32 and other generators.
_COMBINATIONS = (
    ("first", "", False, False),
    ("last", "lists", True, False),
    ("random", "mappings", False, True),
)


def right_variants(exercise: Exercise) -> dict[str, str]:
    """Return the source of each variant that differs from the reference, by its description."""
    # What a driver or a class's own methods do with a result, only they know.
    is_plain = isinstance(exercise.course.reference.functions[exercise.name][1], ast.FunctionDef)
    is_plain &= not any(each.driver for check in exercise.checks for each in check.scenarios)
    variants = {}
    for which, form, is_float32, has_other_sources in _COMBINATIONS:
        form = form if is_plain else ""
        source = wrapped(exercise, "") if form else exercise.course.reference.source(exercise.name)
        restyler = _Restyler(source)
        restyler.tie_break = which if allows_ties(exercise.checks) else ""
        restyler.is_float32, restyler.has_other_sources = is_float32 and is_plain, has_other_sources
        source = restyler.source(form)
        if restyler.changes:
            variants[" and ".join(sorted(restyler.changes))] = source
    return variants


def other_tie_breaks(exercise: Exercise) -> dict[str, str]:
    """Return the source under each tie-break, where the reference's own can be seen in it."""
    variants: dict[str, str] = {}
    written = exercise.course.reference.source(exercise.name)
    # One that draws each action by `rng.choice(n, p=...)` gets them from `tie_breaks.py`.
    if allows_ties(exercise.checks) and CodeFlow([ast.parse(written)]).needs_rewriting():
        for which in TIE_BREAKS:
            restyler = _Restyler(written)
            restyler.tie_break = which
            source = restyler.source("")
            variants |= dict.fromkeys(restyler.changes, source)
    return variants


class _Restyler:
    """Rewrites one source, and notes what it has changed."""

    def __init__(self, source: str) -> None:
        self.tie_break, self.is_float32, self.has_other_sources = "", False, False
        self.changes: set[str] = set()
        self._tree = ast.parse(source)
        self._program = CodeFlow([self._tree])
        self._scope = Scope(self._program, [])

    def source(self, form: str) -> str:
        future, *statements = self._visit(self._tree).body
        if form:
            call = statements[-1].body[-1]  # the wrapper's `return`
            call.value = _call(styles.in_form, call.value, form, self.is_float32)
            self.changes.add(f"results as {form}")
        helpers = ast.parse(inspect.getsource(styles)).body[2:]  # less docstring and __future__
        return ast.unparse(ast.Module([future, *helpers, *statements], [])) + "\n"

    def _visit(self, node: Any) -> Any:
        outer = self._scope
        self._scope = self._program.scopes.get(node, outer)
        new = self._break_ties(node) if self.tie_break else None
        if new:
            self.changes.add(f"{self.tie_break} tie-breaks")
        else:
            new = self._restyle(map_children(node, self._visit))
        self._scope = outer
        return new

    def _break_ties(self, node: Any) -> ast.expr | None:
        ties, which = self._scope.ties, self.tie_break
        if values := argmax_values(node, self._program.functions):
            find = ast.parse("lambda _values: 0", mode="eval").body
            find = copied(find, body=replaced(node, values, ast.Name("_values", ast.Load())))
            return _call(styles.other_argmax, find, self._visit(values), which)
        if is_best_item(node):
            call = _call(styles.other_best, node.func, self._visit(node.args[0]), which)
            return copied(call, keywords=node.keywords)
        if ties.is_index_of_best(node):
            return _call(styles.other_index, node.func.value, node.args[0], which)
        if ties.is_item(node):
            return _call(styles.other_item, node.value, which)
        if self._program.draw_name(node) == "choice" and node.args and ties.are_in(node.args[0]):
            return _call(styles.other_item, node.args[0], which)
        if node in self._scope.running_bests and which == "last":
            return copied(node, ops=[_OTHER_COMPARISON[type(node.ops[0])]()])
        return None

    def _restyle(self, node: Any) -> Any:
        if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)):
            return node
        if self.has_other_sources and self._program.draw_name(node):
            self.changes.add("other generators")
            owner = _call(styles.other_generator, node.func.value)
            return copied(node, func=copied(node.func, value=owner))
        is_table = ast.unparse(node.func) == "np.zeros" and len(node.args) + len(node.keywords) == 1
        # Code that iterates until a change is below a tolerance might never end in float32.
        if self.is_float32 and is_table and "step" in map(name_of, self._scope.nodes):
            self.changes.add("float32 tables")
            return copied(node, args=[*node.args, ast.Constant("float32")])
        return node


def _call(function: Any, *arguments: Any) -> ast.Call:
    values = [each if isinstance(each, ast.expr) else ast.Constant(each) for each in arguments]
    return ast.Call(ast.Name(function.__name__, ast.Load()), values, [])
