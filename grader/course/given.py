"""Finds the reference's files that students get whole, such as a base class or `util.py`."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator

from .modules import Module
from .reference import Reference


def given_files(reference: Reference, exercises: Collection[str]) -> dict[str, bytes]:
    """Return, by file name, the files with no exercise that the exercises' files openly import.

    `from .file import helper` is not open: it is how a reference keeps a helper to itself.
    """
    homes = {reference.functions[name][0] for name in exercises}
    waiting = [stem for home in homes for stem in _open_imports(home, exercises)]
    given: set[Module] = set()
    while waiting:
        module = reference.modules.get(waiting.pop())
        if module and module not in homes and module not in given:
            given.add(module)
            waiting += module.siblings
    return {path.name: path.read_bytes() for path in sorted(module.path for module in given)}


def _open_imports(module: Module, exercises: Collection[str]) -> Iterator[str]:
    yield from module.imported_modules.values()
    yield from module.star_imports
    for node in module.tree.body:
        if isinstance(node, ast.ImportFrom) and not node.level and node.module in module.siblings:
            yield node.module
        elif isinstance(node, ast.ClassDef) and node.name in exercises:
            bases = [ast.unparse(base) for base in node.bases]
            yield from (module.imported[base] for base in bases if base in module.imported)
