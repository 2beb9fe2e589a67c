"""The kinds of edit that turn the reference into a known mistake or an allowed reading."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ..errors import CourseError
from .modules import Definition
from .patterns import ConflictError, Holes, Pattern, Replacer, parse_pattern
from .syntax_trees import Node, copied, map_children

CACHED_TREES = 4096  # enough for the single mistakes of several exercises, and many pairs


class EditError(CourseError):
    """An edit fits nowhere in the code that an exercise uses, or two cannot both be made."""


class Change(NamedTuple):
    """A pattern and its replacement. An optional one need not match."""

    old: str
    new: str
    optional: bool = False


@dataclass(frozen=True)
class Rewrite:
    """The changes to syntax trees that make one mistake, in order."""

    changes: tuple[Change, ...]


@dataclass(frozen=True)
class Substitute:
    """A function that takes the place of the reference's function `name`."""

    name: str
    definition: Definition


TextEdit = tuple[str, str]  # old text, new text
Edit = Rewrite | Substitute | TextEdit
Edits = Sequence[Edit]


@lru_cache(maxsize=CACHED_TREES)
def rewritten(
    tree: ast.Module, rewrite: Rewrite, original: ast.Module
) -> tuple[ast.Module, frozenset[Change]]:
    """Return the new tree and the changes that matched. `original` is as before any rewrite."""
    patterns = [parse_pattern(change.old, change.new) for change in rewrite.changes]
    own_names = names_in(original)
    names = own_names | names_in(tree)
    added = frozenset[str]().union(*(pattern.new_names for pattern in patterns))
    result, matched = tree, set()
    if clashing := (added - own_names) & names:
        # Two mistakes may each bring a variable of the same name.
        result = _renamed(tree, _unused_names(clashing & _assigned_in(tree), names | added))
    holes: Holes = {}
    for change, pattern in zip(rewrite.changes, patterns, strict=True):
        if pattern.names <= names | added:
            result, has_matched = _apply(change, pattern, result, holes, tree is not original)
            if has_matched:
                matched.add(change)
    return result if matched else tree, frozenset(matched)


def _apply(
    change: Change, pattern: Pattern, tree: ast.Module, holes: Holes, is_rewritten: bool
) -> tuple[ast.Module, bool]:
    """Return the tree with one change made, and whether its pattern matched.

    Code that an earlier mistake has replaced whole is looked at only if nothing else matches.
    """
    for see_through in (False, True) if is_rewritten and not change.optional else (False,):
        replacer = Replacer(pattern, holes, see_through)
        try:
            result = replacer.visit(tree)
        except ConflictError:
            raise EditError(f"replacing `{change.old}` would undo another edit") from None
        if replacer.matches:
            return result, True
    return tree, False


@lru_cache(maxsize=CACHED_TREES)
def names_in(tree: ast.Module) -> frozenset[str]:
    """Return every plain name in the tree."""
    return frozenset(node.id for node in ast.walk(tree) if isinstance(node, ast.Name))


def _assigned_in(tree: ast.Module) -> set[str]:
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    parameters = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    return {node.id for node in nodes if isinstance(node.ctx, ast.Store)} - parameters


def _unused_names(names: frozenset[str], taken: frozenset[str]) -> dict[str, str]:
    unused = {name: name for name in names}
    for name in names:
        while unused[name] in taken:
            unused[name] += "_"
    return unused


def _renamed(node: Node, names: dict[str, str]) -> Node:
    if isinstance(node, ast.Name) and node.id in names:
        return copied(node, id=names[node.id])
    return map_children(node, lambda child: _renamed(child, names))
