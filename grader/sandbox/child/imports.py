"""What `import` does in a student's file. We load their own files, and Python the libraries."""

from __future__ import annotations

import builtins
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from ..program import Program
from .definitions import Definitions

# Names that need something which a child lacks, and the modules that do the same without it.
ALIASES = {"gym": "gymnasium", "tqdm.notebook": "tqdm.std"}
_OPEN_PARTS = ("grader.environments", "grader.sandbox")  # pickling `env` imports the second
# Answers often use these, and they are quick to import.
_QUICK_LIBRARIES = frozenset({"gym", "gymnasium", "grader", "tqdm"})


def is_slow_to_import(library: str) -> bool:
    """Return whether it is installed, and is neither imported yet nor known to be quick."""
    if library in sys.modules or library in sys.stdlib_module_names or library in _QUICK_LIBRARIES:
        return False
    return PathFinder.find_spec(library) is not None


class Importer:
    """Resolves the imports in a student's files."""

    def __init__(
        self,
        program: Program,
        load: Callable[[str], ModuleType],
        definitions: Definitions,
        importing: Callable[[], AbstractContextManager[None]],
    ) -> None:
        """`load` gives the module of a file, and `importing` surrounds a library's first import."""
        self._program, self._load = program, load
        self._definitions, self._importing = definitions, importing
        self._packages: dict[str, ModuleType] = {}

    def import_(
        self,
        importer: str,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        """Return what `__import__` should, in the file `importer`."""
        own = self._program.modules[importer].imports
        members: Sequence[str | None] = fromlist or (None,)
        targets = {m: own[level, name, m] for m in members if (level, name, m) in own}
        if not targets:
            if served := self._served_module(name, fromlist or ()):
                return served if fromlist else self._package(name.split("."), served)
            if level:
                missing = name or ", ".join(fromlist or ())
                raise ModuleNotFoundError(f"{missing}.py is not among the files handed in")
            return self._library(name, fromlist)
        if None in targets:
            return self._package(name.split("."), self._load(targets[None][0]))
        if "*" in targets:
            return self._load(targets["*"][0])
        result = ModuleType(name)
        for member, target in targets.items():
            setattr(result, str(member), self._member(*target))
        return result

    def _served_module(self, name: str, members: Sequence[str]) -> ModuleType | None:
        """Return a stand-in for a file of served helpers that was not handed in, if it is one."""
        files = {helper.module for helper in self._program.served.values()}
        if name.rpartition(".")[2] not in files and files.isdisjoint(members):
            return None
        module = ModuleType(name)
        vars(module).update(self._definitions.served())
        vars(module).update(dict.fromkeys(files.intersection(members), module))
        return module

    def _library(self, name: str, fromlist: Sequence[str] | None) -> Any:
        if name.partition(".")[0] == "grader" and not name.startswith(_OPEN_PARTS):
            # A notebook's own `grade.check` cells must not grade again inside the grading.
            raise ImportError("of the grader, only its environments are there while code is graded")
        if name in sys.modules and not fromlist:
            return builtins.__import__(name)
        with self._importing():
            module = builtins.__import__(name, None, None, fromlist)
        _keep_headless()
        return module

    def _member(self, path: str, name: str | None) -> Any:
        module = self._load(path)
        if name is None:
            return module
        if hasattr(module, name):
            return getattr(module, name)
        if name in self._program.served:
            return self._definitions.served()[name]
        if self._program.finished.get(name) == path:
            return self._definitions.borrow(path, name)
        raise ImportError(f"cannot import name '{name}' from {path}", name=name)

    def _package(self, parts: list[str], module: ModuleType) -> ModuleType:
        """Return what `import a.b.c` binds: a package `a` through which `a.b.c` is the module."""
        self._packages[".".join(parts)] = module
        for length in range(len(parts) - 1, 0, -1):
            dotted = ".".join(parts[:length])
            real = sys.modules.get(module.__name__.rpartition(".")[0])
            parent = self._packages.setdefault(dotted, real or ModuleType(dotted))
            setattr(parent, parts[length], module)
            module = parent
        return module


def _keep_headless() -> None:
    """Disable `matplotlib.use`: "TkAgg" is right on the student's machine, but needs a screen."""
    if matplotlib := sys.modules.get("matplotlib"):
        vars(matplotlib)["use"] = lambda *arguments, **options: None


class AliasFinder:
    """A finder for `sys.meta_path` that serves the real module under each name of `ALIASES`."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if _real_name(name) else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        real = import_module(str(_real_name(module.__name__)))
        if module.__name__ == "tqdm.notebook":
            vars(real).update(tqdm_notebook=real.tqdm, tnrange=real.trange)
        sys.modules[module.__name__] = real


def _real_name(name: str) -> str | None:
    for alias, real in ALIASES.items():
        if name == alias or name.startswith(f"{alias}."):
            return real + name.removeprefix(alias)
    return None
