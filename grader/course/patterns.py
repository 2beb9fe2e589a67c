"""Search and replace in syntax trees, where both sides are written as Python with holes.

`$name` stands for any expression, and on a line of its own for any statements, as does `...`. `_`
stands for any variable. In the replacement, `$0` is all that was matched.

Replacements compose. A node that one has changed remembers in `was` what stood there before, and a
later pattern matches either. Whatever a replacement repeats of its pattern is taken from the code
that was matched, so the earlier change is kept. If it would be lost, that is a `ConflictError`.
"""

from __future__ import annotations

import ast
import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from .syntax_trees import (
    copied,
    fields_of,
    in_context,
    in_order,
    is_block,
    map_children,
    placed_at,
)

HOLE_PREFIX = "_hole_"  # stands for `$` while the text is parsed
WHOLE_MATCH, ANY_STATEMENTS, ANY_VARIABLE = "0", "...", "_"

Holes = dict[str, Any]  # what each stands for: an expression, or a list of statements


class ConflictError(Exception):
    """A replacement would undo an earlier one."""


@dataclass
class Match:
    """What the holes and the other nodes of a pattern were matched with."""

    holes: Holes = field(default_factory=dict)
    nodes: dict[ast.AST, Any] = field(default_factory=dict)
    seen_through: list[ast.AST] = field(default_factory=list)  # those that matched a `was`


class Pattern:
    """Code to look for and its replacement: two expressions, or two runs of statements."""

    def __init__(self, old: str, new: str) -> None:
        """Parse both sides. Raises SyntaxError."""
        self.old, self.new = sides = _parse(old), _parse(new)
        if not self.old:
            raise SyntaxError("there is no code to look for")
        self.is_expression = all(len(side) == 1 and type(side[0]) is ast.Expr for side in sides)
        if self.is_expression:
            self.old, self.new = [self.old[0].value], [self.new[0].value]
        old_nodes, new_nodes = _code_nodes(self.old), _code_nodes(self.new)
        self._holes = {node: name for node in old_nodes + new_nodes if (name := _hole_name(node))}
        self.names = _names(old_nodes)  # which the code must have, if it is to match
        self.new_names = _names(new_nodes) - self.names
        self._sources = _sources(old_nodes, new_nodes)
        self._kept = {node for root in self.new for node in self._kept_by(root)}

    def _kept_by(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the nodes of the pattern whose code that part of the replacement repeats."""
        if self._holes.get(node) == WHOLE_MATCH:
            yield from _code_nodes(self.old)
        elif node in self._sources:
            yield from in_order(self._sources[node])
        else:
            for child in ast.iter_child_nodes(node):
                yield from self._kept_by(child)

    def match(self, nodes: Sequence[ast.AST], see_through: bool) -> Match | None:
        """Match as many nodes as `old` has. With `see_through`, the first may match as it was."""
        first = self.old[0]
        if not (see_through or type(nodes[0]) is type(first) or first in self._holes):
            return None
        match = Match()
        if not all(self._match(*pair, match) for pair in zip(self.old, nodes, strict=True)):
            return None
        return match if see_through or first not in match.seen_through else None

    def _match(self, pattern: Any, node: Any, match: Match) -> bool:
        if type(pattern) is list:
            return type(node) is list and self._match_list(pattern, node, match)
        if not isinstance(pattern, ast.AST):
            return type(pattern) is type(node) and pattern == node
        if not isinstance(node, ast.AST):
            return False
        if not hasattr(node, "was"):
            matches = self._match_as_it_is(pattern, node, match)
        else:
            holes, seen_through = dict(match.holes), list(match.seen_through)
            if not (matches := self._match_as_it_is(pattern, node, match)):
                match.holes, match.seen_through = holes, [*seen_through, pattern]
                matches = self._match(pattern, node.was, match)
        match.nodes[pattern] = node
        return matches

    def _match_as_it_is(self, pattern: ast.AST, node: ast.AST, match: Match) -> bool:
        if name := self._holes.get(pattern):
            return self._bind(name, [node] if isinstance(pattern, ast.stmt) else node, match)
        if type(pattern) is not type(node):
            return False
        if isinstance(pattern, ast.Name) and pattern.id == ANY_VARIABLE:
            return True
        return all(
            self._match(getattr(pattern, name, None), getattr(node, name, None), match)
            for name in fields_of(pattern)
        )

    def _bind(self, name: str, code: Any, match: Match) -> bool:
        """Bind a hole to code, and return whether that agrees with any earlier binding."""
        first = match.holes.setdefault(name, code)
        return first is code or any(
            self._match(one, other, Match()) for one, other in ((first, code), (code, first))
        )

    def _match_list(self, patterns: list[Any], nodes: list[Any], match: Match) -> bool:
        for at, pattern in enumerate(patterns):
            if isinstance(pattern, ast.stmt) and pattern in self._holes:
                return self._match_from_hole(patterns[at:], nodes[at:], match)
            if at == len(nodes) or not self._match(pattern, nodes[at], match):
                return False
        return len(patterns) == len(nodes)

    def _match_from_hole(self, patterns: list[Any], nodes: list[Any], match: Match) -> bool:
        """Match patterns of which the first is a hole, giving it the fewest statements."""
        hole, *rest = patterns
        holes = match.holes
        for length in range(len(nodes) + 1) if rest else [len(nodes)]:
            match.holes, match.nodes[hole] = dict(holes), nodes[:length]
            is_bound = self._bind(self._holes[hole], nodes[:length], match)
            if is_bound and self._match_list(rest, nodes[length:], match):
                return True
        return False

    def replace(self, nodes: Sequence[Any], match: Match, earlier: Holes) -> list[Any]:
        """Return what takes the matched nodes' place. Other patterns bound `earlier` holes."""
        for pattern, code in match.nodes.items():
            if pattern not in self._kept and (
                pattern in match.seen_through or (pattern in self._holes and _is_changed(code))
            ):
                raise ConflictError
        whole = nodes[0] if self.is_expression else list(nodes)
        holes = {**earlier, **match.holes, WHOLE_MATCH: whole}
        new = self._fill_list(self.new, match.nodes, holes, nodes[0])
        if len(new) == len(nodes) == 1:
            context = getattr(nodes[0], "ctx", ast.Load())
            return [_marked(nodes[0], in_context(new[0], context))]
        return [
            each if each in nodes or hasattr(each, "was") else copied(each, was=None)
            for each in new
        ]

    def _fill_list(
        self, templates: list[Any], nodes: Mapping[ast.AST, Any], holes: Holes, place: ast.AST
    ) -> list[Any]:
        filled = [self._fill(each, nodes, holes, place) for each in templates]
        return [node for each in filled for node in _as_list(each)]

    def _fill(self, new: Any, nodes: Mapping[ast.AST, Any], holes: Holes, place: ast.AST) -> Any:
        """Return the code for one part of the replacement."""
        if type(new) is list:
            return self._fill_list(new, nodes, holes, place)
        if not isinstance(new, ast.AST):
            return new
        if new in self._sources:
            code = nodes[self._sources[new]]
        elif name := self._holes.get(new):
            if name not in holes:
                raise SyntaxError(f"${name} is not in the code to look for")
            code = holes[name]
        else:
            fields = fields_of(new)
            filled = {f: self._fill(getattr(new, f, None), nodes, holes, place) for f in fields}
            return copied(placed_at(new, place), **filled)
        if isinstance(new, ast.stmt) and isinstance(code, ast.expr):
            return placed_at(ast.Expr(code), place)
        return in_context(code, getattr(new, "ctx", ast.Load()))


@cache
def parse_pattern(old: str, new: str) -> Pattern:
    """Return the pattern that replaces `old` by `new`. Raises SyntaxError."""
    return Pattern(old, new)


class Replacer:
    """Replaces every match of one pattern in a tree, outermost first."""

    def __init__(self, pattern: Pattern, holes: Holes, see_through: bool) -> None:
        """Take the `holes` that earlier patterns have bound, to which this one's are added."""
        self._pattern, self._holes, self._see_through = pattern, holes, see_through
        self.matches = 0

    def visit(self, node: Any) -> Any:
        """Return the tree with each match replaced. The given tree is not changed."""
        if self._pattern.is_expression:
            replaced = self._replace([node]) if isinstance(node, ast.expr) else None
            return replaced[0] if replaced else map_children(node, self.visit)
        changed = {}
        for name in fields_of(node):
            value = getattr(node, name, None)
            if is_block(value) or name in ("handlers", "cases"):
                block: Any = value
                if (new := self._visit_block(block)) != block:
                    changed[name] = new or [placed_at(ast.Pass(), block[0])]
        return copied(node, **changed) if changed else node

    def _visit_block(self, block: list[ast.AST]) -> list[ast.AST]:
        length, at, new = len(self._pattern.old), 0, []
        while at < len(block):
            run = block[at : at + length]
            replaced = self._replace(run) if len(run) == length else None
            new += [self.visit(block[at])] if replaced is None else replaced
            at += 1 if replaced is None else length
        return new

    def _replace(self, nodes: list[Any]) -> list[Any] | None:
        if not (match := self._pattern.match(nodes, self._see_through)):
            return None
        self.matches += 1
        new = self._pattern.replace(nodes, match, self._holes)
        self._holes.update(match.holes)
        return new


def _marked(old: Any, new: Any) -> Any:
    """Return `new`, with `was` set on the smallest part that holds all its changes from `old`."""
    if new is old:
        return new
    differing = _differing_children(old, new)
    if len(differing) != 1 or not all(isinstance(each, ast.expr) for each in differing[0]):
        return copied(new, was=old)
    before, after = differing[0]
    marked = map_children(new, lambda child: _marked(before, after) if child is after else child)
    return copied(marked, was=old.was) if hasattr(old, "was") else marked


def _differing_children(old: ast.AST, new: ast.AST) -> list[tuple[Any, Any]]:
    if type(old) is not type(new):
        return []
    pairs: list[tuple[Any, Any]] = []
    for name in fields_of(old):
        before, after = _as_list(getattr(old, name, None)), _as_list(getattr(new, name, None))
        pairs += zip(before, after, strict=True) if len(before) == len(after) else [(before, after)]
    return [(before, after) for before, after in pairs if not _is_same(before, after)]


def _is_same(one: Any, other: Any) -> bool:
    is_operator = isinstance(one, ast.operator | ast.unaryop | ast.cmpop | ast.boolop)
    return type(one) is type(other) and (is_operator or one == other)


def _is_changed(code: Any) -> bool:
    return any(hasattr(node, "was") for root in _as_list(code) for node in ast.walk(root))


def _as_list(value: Any) -> list[Any]:
    return value if type(value) is list else [value]


def _parse(text: str) -> list[Any]:
    return ast.parse(re.sub(r"\$(?=\w)", HOLE_PREFIX, textwrap.dedent(text))).body


def _code_nodes(roots: list[Any]) -> list[ast.AST]:
    nodes = (node for root in roots for node in in_order(root))
    return [node for node in nodes if isinstance(node, ast.expr | ast.stmt)]


def _hole_name(node: ast.AST) -> str | None:
    if isinstance(node, ast.Expr):
        is_ellipsis = isinstance(node.value, ast.Constant) and node.value.value is ...
        return ANY_STATEMENTS if is_ellipsis else _hole_name(node.value)
    if isinstance(node, ast.Name) and node.id.startswith(HOLE_PREFIX):
        return node.id.removeprefix(HOLE_PREFIX)
    return None


def _names(nodes: list[ast.AST]) -> frozenset[str]:
    names = (node.id for node in nodes if isinstance(node, ast.Name) and not _hole_name(node))
    return frozenset(names) - {ANY_VARIABLE}


def _sources(old: list[ast.AST], new: list[ast.AST]) -> dict[ast.AST, ast.AST]:
    """Pair each part of the replacement that the pattern has too with that part of the pattern.

    Where it comes several times, the first goes with the first, and so on.
    """
    places: dict[tuple[bool, str], list[ast.AST]] = defaultdict(list)
    for node in old:
        places[isinstance(node, ast.stmt), ast.unparse(node)].append(node)
    sources, seen = {}, Counter[tuple[bool, str]]()
    for node in new:
        if (key := (isinstance(node, ast.stmt), ast.unparse(node))) in places:
            sources[node] = places[key][min(seen[key], len(places[key]) - 1)]
            seen[key] += 1
    return sources
