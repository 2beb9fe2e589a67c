"""Compares a student's files with the starter code from which they began."""

from __future__ import annotations

import ast
import copy
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Flag, auto
from functools import cached_property

from .cells import Cell
from .files import stem_of
from .names import Function, Import, bindings, is_placeholder, names_in, split_import
from .syntax import Broken

PlacedNode = tuple[
    Cell, ast.stmt, ast.expr | None
]  # a statement, its cell, and its `if __name__` test


class Repair(Flag):
    """What may be done to work that fails as it was handed in."""

    NONE = 0
    RESTORE_GIVEN = auto()  # use the course's version of given code that the student has changed
    SKIP_GAPS = auto()  # go on past a `raise NotImplementedError` that is only part of a function


@dataclass
class Changes:
    """How one file differs from its starter: the names of given code that it lacks or changes."""

    missing: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)


class Starters:
    """The course's starter code. `texts` are its files by name, and `prompt` marks each gap."""

    def __init__(
        self, texts: Mapping[str, str], exercises: Collection[str], prompt: str = ""
    ) -> None:
        self.texts, self._exercises, self._prompt = texts, frozenset(exercises), prompt

    @cached_property
    def _trees(self) -> dict[str, ast.Module]:
        return {name: ast.parse(text) for name, text in self.texts.items()}

    @cached_property
    def _homes(self) -> dict[str, tuple[str, ast.stmt]]:
        """The file and the definition of each exercise."""
        return {
            node.name: (file, node)
            for file, tree in self._trees.items()
            for node in tree.body
            if isinstance(node, Function | ast.ClassDef) and node.name in self._exercises
        }

    def has(self, exercise: str) -> bool:
        """Return whether the exercise came with starter code."""
        return exercise in self._homes

    def is_untouched(self, node: ast.stmt) -> bool:
        """Return whether an exercise's definition has no code but that which it came with."""
        home = self._homes.get(getattr(node, "name", ""))
        return home is not None and _essence(node) == _essence(home[1])

    def needs(self, code: str, stem: str) -> bool:
        """Return whether the starter of an exercise that the code names has use for that file."""
        return any(name in code and stem in self.texts[f] for name, (f, _) in self._homes.items())

    def completed(
        self, stem: str, parts: list[PlacedNode], repair: Repair
    ) -> tuple[list[PlacedNode], Changes]:
        """Return a file's statements, with the given code that it needs and lacks."""
        changes, parts = Changes(), list(parts)
        if not self.texts:
            return parts, changes
        defined = [name for _, node, _ in parts for name in _binds(node)]
        homes = [self._homes[name][0] for name in defined if name in self._homes]
        with_exercises = {file for file, _ in self._homes.values()}
        whole = [file for file in self.texts.keys() - with_exercises if stem_of(file) == stem]
        for file in dict.fromkeys([*homes, *whole]):
            # From the last, since what is put back may need what stood above it.
            for given in reversed(list(self._given(file))):
                _put_back(given, parts, changes, repair, is_needed=file in whole)
        if Repair.SKIP_GAPS in repair:
            parts = [(cell, without_gaps(node), guard) for cell, node, guard in parts]
        return parts, changes

    def _given(self, file: str) -> Iterator[PlacedNode]:
        """Yield the first definition of each name, unless students have to write any of it."""
        cell, seen = Cell(f"{file} (as given)", self.texts[file]), {"*", *self._exercises}
        for whole in self._trees[file].body:
            code = "\n".join(cell.lines[whole.lineno - 1 : whole.end_lineno])
            defines = isinstance(
                whole, Function | ast.ClassDef | Import | ast.Assign | ast.AnnAssign
            )
            for node in split_import(whole):
                names = set(bindings(node))
                is_future = getattr(node, "module", None) == "__future__"
                if defines and names - seen and self._prompt not in code and not is_future:
                    yield cell, node, None
                seen |= names


def _put_back(
    given: PlacedNode, parts: list[PlacedNode], changes: Changes, repair: Repair, is_needed: bool
) -> None:
    """Add one given statement to the parts if they lack it, or note that they have another."""
    node = given[1]
    names = sorted(bindings(node))
    own = [index for index, part in enumerate(parts) if set(_binds(part[1])).intersection(names)]
    if own:
        is_kept = any(_essence(parts[index][1]) == _essence(node) for index in own)
        if not (is_kept or isinstance(node, Import) or isinstance(parts[own[0]][1], Import)):
            changes.edited += names
            if Repair.RESTORE_GIVEN in repair:
                parts[own[0]] = given
    elif not any("*" in _binds(part[1]) for part in parts):  # which may bring any name
        readers = (i for i, part in enumerate(parts) if names_in(part[1]).reads.intersection(names))
        place = next(readers, len(parts) if is_needed else None)
        if place is not None:
            parts.insert(place, given)
            changes.missing += names


def gaps_in(node: ast.AST) -> list[tuple[Function, ast.Raise]]:
    """Return each `raise NotImplementedError`, with the innermost function around it."""
    found = {
        inner: outer  # the walk comes to an inner function after an outer one
        for outer in ast.walk(node)
        if isinstance(outer, Function)
        for inner in ast.walk(outer)
        if isinstance(inner, ast.Raise) and is_placeholder(inner)
    }
    return sorted(((found[gap], gap) for gap in found), key=lambda pair: pair[1].lineno)


def is_unwritten(function: Function) -> bool:
    """Return whether the function holds nothing but placeholders."""
    return all(map(is_placeholder, function.body))


def without_gaps(node: ast.stmt) -> ast.stmt:
    """Return a copy with `pass` in each gap, except in a function that is nothing but a gap."""
    if not gaps_in(node):
        return node
    node = copy.deepcopy(node)
    skipped = [gap for function, gap in gaps_in(node) if not is_unwritten(function)]
    for block in _blocks(node):
        block[:] = [ast.copy_location(ast.Pass(), s) if s in skipped else s for s in block]
    return node


def _essence(node: ast.stmt) -> str:
    """Return the code without its layout, comments, docstrings and gaps."""
    if isinstance(node, Broken):
        return ""
    node = copy.deepcopy(node)
    for block in _blocks(node):
        block[:] = [statement for statement in block if not is_placeholder(statement)]
    return ast.dump(node)


def _blocks(node: ast.AST) -> list[list[ast.stmt]]:
    lists = (getattr(n, name, None) for n in ast.walk(node) for name in ("body", "orelse"))
    return [block for block in lists if isinstance(block, list)]


def _binds(node: ast.stmt) -> list[str]:
    return node.binds if isinstance(node, Broken) else list(bindings(node))
