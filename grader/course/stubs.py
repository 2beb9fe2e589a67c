"""Generates the files that students fill in, so that signature and docstring are written once."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from .model import Course, Exercise


def stub_files(course: Course, exercises: Sequence[Exercise] | None = None) -> dict[str, str]:
    """The text of each file of exercises/, by file name."""
    by_module: dict[str, list[Exercise]] = {}
    for exercise in course.exercises.values() if exercises is None else exercises:
        by_module.setdefault(exercise.module, []).append(exercise)
    return {
        f"{module}.py": "\n\n\n".join([_header(course, module), *map(stub, members)]) + "\n"
        for module, members in by_module.items()
    }


def stub(exercise: Exercise) -> str:
    module, node = exercise.course.reference.functions[exercise.name]
    head = module.lines[node.lineno - 1 : node.body[0].end_lineno]
    return "\n".join([*head, "    raise NotImplementedError"])


def _header(course: Course, name: str) -> str:
    """The docstring and imports, less those of the reference's private helpers."""
    module = course.reference.modules[name]
    about = "\n\n".join(filter(None, [ast.get_docstring(module.tree), course.rules.strip()]))
    libraries: list[str] = []
    siblings = []
    for node in module.tree.body:
        if isinstance(node, ast.ImportFrom) and node.level:
            if names := [alias.name for alias in node.names if alias.name in course.exercises]:
                siblings.append(f"from .{node.module} import {', '.join(names)}")
        elif isinstance(node, ast.Import | ast.ImportFrom):
            blank_above = libraries and not module.lines[node.lineno - 2]
            libraries += [""] * bool(blank_above) + [ast.unparse(node)]
    blocks = [about and f'"""{about}\n"""', "\n".join(libraries), "\n".join(siblings)]
    return "\n\n".join(filter(None, blocks))
