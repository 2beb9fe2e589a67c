"""Finds the student's own files that a notebook or script imports, runs or reads.

No code is run. A file is taken only if the code names it, since the folder may be anyone's
Downloads, and what is taken here is handed in.
"""

from __future__ import annotations

import ast
import os
import posixpath
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from ..errors import UngradableError
from ..sandbox.settings import PACKAGE, library_path
from ..submission.cells import Cell, read_cells
from ..submission.files import MAX_BYTES, MAX_CODE_FILES, MAX_PATH_LENGTH, kind_of, leads_outside
from ..submission.modules import Module
from ..submission.names import Import
from ..submission.time_limit import ReadingTime
from .location import workspace_root

MAX_NEARBY_ENTRIES = 500  # a kernel may have been started in a home folder
NEARBY = ("*", "*/*", "*/*/*")

_RUN_MAGIC = re.compile(r"^[ \t]*%run\s+(?:-\w\s+)*['\"]?([^\s'\"]+)", re.MULTILINE)
_RUNS_FILES = ("exec(", "run_path", "spec_from_file_location", "SourceFileLoader")
_DOTTED_NAME = re.compile(r"\w+(\.\w+)*")


def files_used_by(
    name: str, cells: Sequence[Cell], folder: Path, import_path: Iterable[str] = ()
) -> dict[str, Path]:
    """Return the files that the cells lead to, by the name that each gets beside them.

    The cells are those of the file `name` in `folder`. `import_path` is a kernel's `sys.path`.
    """
    finder = _Finder(folder.resolve(), import_path)
    waiting = [(Module(name, list(cells)), finder.folder)]
    found = {finder.folder / name: name}
    with suppress(UngradableError), ReadingTime().spending():  # grading meets the same limits
        for module, home in waiting:  # grows as it is walked
            for new_name, path in finder.named_in(module, home):
                if path in found or new_name in found.values() or len(found) > MAX_CODE_FILES:
                    continue
                found[path] = new_name
                if kind_of(new_name) != "data":
                    cells = readable_cells(new_name, path.read_bytes())
                    waiting.append((Module(new_name, cells), path.parent))
    return {each: path for path, each in found.items() if each != name}


def readable_cells(name: str, content: bytes) -> list[Cell]:
    """Return a file's cells of code, or none if it is damaged, which grading reports."""
    try:
        return read_cells(name, content)
    except UngradableError:
        return []


def nearby_data(folder: Path) -> dict[str, Path]:
    """Return the data files in a folder and just below it, by relative name."""
    nearby = (path for pattern in NEARBY for path in folder.glob(pattern))
    named = {
        each.relative_to(folder).as_posix(): each for each in islice(nearby, MAX_NEARBY_ENTRIES)
    }
    return {
        name: path
        for name, path in named.items()
        if kind_of(name) == "data" and "/." not in f"/{name}" and _is_readable(path)
    }


class _Finder:
    """Looks in the work's folder, in its workspace, and in those that it adds to `sys.path`."""

    def __init__(self, folder: Path, import_path: Iterable[str]) -> None:
        self.folder = folder
        workspace = workspace_root(folder)
        added = [Path(str(entry)).resolve() for entry in import_path]
        self._roots = [folder, *added, workspace, workspace / "exercises"]
        self._libraries = [*library_path(), PACKAGE]

    def named_in(self, module: Module, home: Path) -> Iterator[tuple[str, Path]]:
        """Yield each file that the module, which lies in the folder `home`, names."""
        names = [statement.names for statement in module.statements]
        strings = sorted({text.replace("\\", "/") for each in names for text in each.strings})
        strings = [text for text in strings if len(text) <= MAX_PATH_LENGTH and text.isprintable()]
        if module.mentions("sys.path"):
            folders = [home / text for text in strings if not os.path.isabs(text)]
            self._roots += [each.resolve() for each in folders if os.path.isdir(each)]
        ran = [path for cell in module.cells for path in _RUN_MAGIC.findall(cell.text)]
        paths = [path if kind_of(path) else f"{path}.py" for path in ran]
        # A script that is only mentioned may hold a rival answer, which must not be handed in.
        kinds = ("data", "py") if any(map(module.mentions, _RUNS_FILES)) else ("data",)
        for text in [*paths, *(text for text in strings if kind_of(text) in kinds)]:
            yield from islice(self._by_path(text, home), 1)
        for node in (node for each in names for node in each.imports):
            for level, dotted in _imported_modules(node):
                yield from self._by_import(dotted, level, module.folder, home)
        if module.mentions("import_module") or module.mentions("__import__"):
            for text in filter(_DOTTED_NAME.fullmatch, strings):
                yield from self._by_import(text, 0, module.folder, home)

    def _by_path(self, text: str, home: Path) -> Iterator[tuple[str, Path]]:
        """Yield the files that a path may mean, likeliest first."""
        base = posixpath.basename(text)
        if base.startswith(".") or kind_of(text) == "archive":
            return
        name = base if leads_outside(text) or "/." in f"/{text}" else posixpath.normpath(text)
        for folder in (home, *self._roots):
            if self._is_own(folder / text):
                path = (folder / text).resolve()
                # Data keeps its place, since the code may reach it by way of that folder.
                keeps_place = kind_of(text) == "data" and path.is_relative_to(self.folder)
                place = path.relative_to(self.folder).as_posix() if keeps_place else name
                yield name if "/." in f"/{place}" else place, path
        # A data file's folder may be joined to its name as the code runs.
        yield from ((name, path) for name, path in self._nearby.items() if path.name == base)

    @cached_property
    def _nearby(self) -> dict[str, Path]:
        return nearby_data(self.folder)

    def _by_import(
        self, dotted: str, level: int, prefix: str, home: Path
    ) -> Iterator[tuple[str, Path]]:
        """Yield the module's file and those of its packages. `prefix` is the name of `home`."""
        parts = dotted.split(".")
        if not level and parts[0] in sys.stdlib_module_names:
            return
        up = [".."] * (level - 1)
        places = [(prefix, home)] if level else [*(("", r) for r in self._roots), (prefix, home)]
        packages = ["/".join([*up, *parts[:end], "__init__.py"]) for end in range(len(parts) + 1)]
        for start, folder in places:
            files = [packages[-1], "/".join([*up, *parts]) + ".py"]
            if file := next((each for each in files if self._is_own(folder / each)), None):
                for each in [*packages[1:-1], file]:
                    if self._is_own(folder / each):
                        name = posixpath.normpath(posixpath.join(start, each))
                        yield name.replace("../", ""), (folder / each).resolve()
                return

    def _is_own(self, path: Path) -> bool:
        """Return whether it is a file of the student's, and not of a library or of a course."""
        if not os.path.isfile(path):
            return False
        path = path.resolve()
        is_reference = any(
            folder.name == "reference" and os.path.isfile(folder.with_name("course.toml"))
            for folder in path.parents
        )
        if is_reference or any(map(path.is_relative_to, self._libraries)):
            return False
        return any(map(path.is_relative_to, self._roots)) and _is_readable(path)


def _imported_modules(node: Import) -> list[tuple[int, str]]:
    """Return the level and the dotted name of each module that an import may load."""
    if isinstance(node, ast.Import):
        return [(0, alias.name) for alias in node.names]
    members = [alias.name for alias in node.names if alias.name != "*"]
    if not node.module:
        return [(node.level, member) for member in members]
    return [(node.level, each) for each in [node.module, *(f"{node.module}.{m}" for m in members)]]


def _is_readable(path: Path) -> bool:
    is_plain = os.path.isfile(path) and not path.is_symlink() and os.access(path, os.R_OK)
    limit = MAX_BYTES["ipynb" if kind_of(path.name) == "ipynb" else "py"]
    return is_plain and path.stat().st_size <= limit
