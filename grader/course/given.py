"""Tells which parts of the reference are given to students, and which they write.

Of a file with markers, all that is outside them is given. A file with neither markers nor
exercises is given whole, such as `util.py`, if a given import leads to it.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator

from .markers import in_solution
from .modules import Module
from .protocols import CourseLike
from .skeletons import base_names


def exercise_modules(course: CourseLike) -> list[str]:
    """Return the stems of the files that hold exercises."""
    return list(dict.fromkeys(exercise.module for exercise in course.exercises.values()))


def given_modules(course: CourseLike, stems: Iterable[str]) -> list[str]:
    """Return the files to which the given imports of these lead, each after those that it needs."""
    ordered: dict[str, None] = {}
    seen = set()

    def visit(stem: str) -> None:
        if stem not in seen:
            seen.add(stem)
            for _, imported in given_imports(course, course.reference.modules[stem]):
                visit(imported)
                ordered[imported] = None

    for stem in stems:
        visit(stem)
    return list(ordered)


def given_imports(course: CourseLike, module: Module) -> Iterator[tuple[ast.stmt, str]]:
    """Yield each import of another file of the reference that is given, with that file's stem.

    Where exercises have no markers, `from .file import helper` keeps a helper private. Only a base
    class, or an import in another form, gives the file away.
    """
    homes = exercise_modules(course)
    is_outlined = not module.regions and module.path.stem in homes
    for node in module.tree.body:
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        if any(region.holds(node.lineno) for region in module.regions):
            continue
        stems = names = [alias.name for alias in node.names]
        if isinstance(node, ast.ImportFrom) and node.module:
            stems = [node.module]
            if (
                is_outlined
                and node.level
                and {"*", *exercise_bases(course, module)}.isdisjoint(names)
            ):
                continue
        for stem in stems:
            is_sibling = stem in course.reference.modules and stem != module.path.stem
            if is_sibling and not (is_outlined and stem in homes):
                yield node, stem


def exercise_bases(course: CourseLike, module: Module) -> list[str]:
    """Return the names from which the file's exercises inherit."""
    own = [each for name, each in module.definitions.items() if name in course.exercises]
    return [name for definition in own for name in base_names(definition.node)]


def students_write(course: CourseLike, module: Module, line: int) -> bool:
    """Return whether a line of the reference is for students to write, and not given to them."""
    if module.regions:
        return in_solution(module.regions, line)
    homes = exercise_modules(course)
    return module.path.stem in homes or module.path.stem not in given_modules(course, homes)
