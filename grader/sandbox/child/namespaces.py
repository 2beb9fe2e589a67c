"""Makes the module in which a student's file runs, as like Python's or Jupyter's own as can be."""

from __future__ import annotations

import builtins
import os
import posixpath
import re
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from ..program import PACKAGE_FILE, Program
from .working_folder import WorkingFolder


class Shell:
    """What `get_ipython()` gives in a notebook. Magics and shell lines never run."""

    config: dict[str, Any] = {}

    def run_line_magic(self, *arguments: Any) -> None:
        pass

    magic = system = run_line_magic


def plain_name(program: Program, path: str) -> str:
    """Return the name under which a script beside the function's file would import that one."""
    inside = path.removeprefix(posixpath.dirname(program.entry) + "/")
    return posixpath.splitext(inside)[0].replace("/", ".").removesuffix(".__init__")


def imported_by_python(program: Program, path: str, folder: WorkingFolder) -> ModuleType | None:
    """Return the file's module if `importlib` has made one. A second would split its state."""
    module = sys.modules.get(plain_name(program, path))
    spec = getattr(module, "__spec__", None)
    return module if spec and spec.origin and folder.holds(spec.origin) else None


def new_module(
    program: Program, path: str, folder: WorkingFolder, import_: Callable[..., Any]
) -> ModuleType:
    """Return an empty module for the file, whose imports go through `import_`."""
    is_entry, is_notebook = path == program.entry, program.modules[path].is_notebook
    name = plain_name(program, path)
    if is_notebook or (is_entry and program.plan.as_script):
        name = "__main__"
    elif name in sys.modules or name in sys.stdlib_module_names:
        name = "submission_" + re.sub(r"\W", "_", path)
    module = ModuleType(name)
    if is_entry or name != "__main__":
        sys.modules[name] = module  # dataclasses, pickle and importlib look it up
    own: dict[str, Any] = {"display": print, "__import__": import_}
    if is_notebook:
        own["get_ipython"] = Shell
    file = folder.path_of(path)
    vars(module).update(
        __file__=file, __package__=name.rpartition(".")[0], __builtins__=vars(builtins) | own
    )
    if posixpath.basename(path) == PACKAGE_FILE:
        vars(module).update(__package__=name, __path__=[os.path.dirname(file)])
    return module


def share_builtins(module: ModuleType) -> None:
    """Bring a file's own copy of the builtins up to date with the real ones."""
    own = vars(module).get("__builtins__")
    if isinstance(own, dict) and "__import__" in own:
        own.update(vars(builtins), __import__=own["__import__"])
