"""Runs an assignment's Python files, and lets them import the ones beside them."""

from __future__ import annotations

import ast
import runpy
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import course_error

_changing_imports = threading.RLock()


def run_course_file(path: Path) -> dict[str, Any]:
    """Run one of an author's Python files, and return the names that it defines."""
    try:
        with _importing_from(path.parent):
            return runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        raise course_error(error, path) from error


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let imports find the folder's files, and forget those modules afterwards.

    So two assignments may use one name, and their classes are pickled by value for the child, which
    cannot read the course.
    """
    with _changing_imports:
        before, was_quiet = set(sys.modules), sys.dont_write_bytecode
        sys.path.append(str(folder))
        sys.dont_write_bytecode = True
        try:
            yield
        finally:
            sys.dont_write_bytecode = was_quiet
            sys.path.remove(str(folder))
            sys.path_importer_cache.pop(str(folder), None)
            for name in sys.modules.keys() - before:
                if str(getattr(sys.modules[name], "__file__", "")).startswith(str(folder)):
                    del sys.modules[name]


def imported_siblings(folder: Path, sources: Iterable[str | bytes]) -> list[Path]:
    """Return the folder's files that the sources import, directly or through each other."""
    found: list[Path] = []
    waiting = list(sources)
    while waiting:
        for node in ast.walk(ast.parse(waiting.pop())):
            if not isinstance(node, ast.Import | ast.ImportFrom):
                continue
            module = getattr(node, "module", None)  # `from . import util` has none
            names = [module] if module else [alias.name for alias in node.names]
            for path in (folder / f"{name}.py" for name in names):
                if path.is_file() and path not in found:
                    found.append(path)
                    waiting.append(path.read_bytes())
    return found
