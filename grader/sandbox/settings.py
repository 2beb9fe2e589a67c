"""What every child of one sandbox shares, and the command that starts a clean Python with it."""

from __future__ import annotations

import json
import os
import sys
from typing import NamedTuple

from ..system import CHILD_VARIABLES, ONE_THREAD

PACKAGE = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
LENGTH_BYTES = 8  # of the big-endian length that precedes each request to a child

# Requests to the fork server: a launcher, one whose children have PyTorch, or to load PyTorch.
LAUNCHER, TORCH_LAUNCHER, LOAD_TORCH = b"launcher", b"torch launcher", b"load torch"

# The package's parent is on the path for one import only: in a checkout it holds the reference.
_BOOTSTRAP = """\
import gc, json, sys
gc.disable()
fields = json.loads(sys.argv.pop())
sys.path[:] = [sys.argv.pop(), *fields["path"]]
import grader
del sys.path[0]
from grader.sandbox.settings import Settings
from grader.sandbox.{module} import {function}
{function}(Settings(**fields), *sys.argv[1:])
"""
_INHERITED = (*CHILD_VARIABLES, "PYTHONHOME")


class SandboxError(RuntimeError):
    """The sandbox itself failed. No student is to blame, so no mark may follow from it."""


class Settings(NamedTuple):
    """What every child of one sandbox shares."""

    folder: str  # holds the scratch folders
    path: list[str]  # the children's `sys.path`
    hidden: list[str]
    memory: int  # bytes that student code may allocate
    protection: str | None
    with_torch: bool = False  # whether a spawned child loads PyTorch before it is confined

    def command(self, module: str, function: str, *arguments: str) -> list[str]:
        """Return the command that calls `function(settings, *arguments)` in a clean Python."""
        source = _BOOTSTRAP.format(module=module, function=function)
        settings = json.dumps(self._asdict())
        return [sys.executable, "-S", "-c", source, *arguments, os.path.dirname(PACKAGE), settings]


def clean_environment() -> dict[str, str]:
    """Return a child's environment variables: of ours, only those that Python needs to start."""
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **ONE_THREAD,
        "VECLIB_MAXIMUM_THREADS": "1",
        "MALLOC_ARENA_MAX": "1",  # a thread's own arena would count against the memory limit
        "PYTHONHASHSEED": "0",  # the order of a set must not change a mark between runs
        "PYTHONUTF8": "1",
    }


def library_path() -> list[str]:
    """Return the part of `sys.path` that holds libraries, without the user's own folders."""
    from importlib.util import find_spec

    standard = os.path.dirname(os.path.realpath(os.__file__))
    homes = {standard, os.path.realpath(sys.base_exec_prefix) if os.name == "nt" else standard}
    for name in ("numpy", "gymnasium", "cloudpickle", "farama_notifications", "typing_extensions"):
        spec = find_spec(name)
        if spec and spec.origin:
            folder = os.path.dirname(spec.origin)
            homes.add(
                os.path.realpath(
                    os.path.dirname(folder) if spec.submodule_search_locations else folder
                )
            )
    names = ("site-packages", "dist-packages", "lib-dynload", "DLLs")
    entries = dict.fromkeys(os.path.realpath(entry) for entry in sys.path if entry)
    return [entry for entry in entries if entry in homes or os.path.basename(entry) in names]
