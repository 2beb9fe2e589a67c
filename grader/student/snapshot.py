"""Copies a live function, with all that it uses, into a program for the sandbox.

So a check in a notebook meets the same limits and gives the same messages as any other, and
nothing that the function does can reach the kernel.
"""

from __future__ import annotations

import importlib
import inspect
import io
import linecache
import marshal
import os
import random
import sys
from collections.abc import Mapping, Sequence
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from ..sandbox.program import Program, Step, Unit
from ..sandbox.settings import PACKAGE, library_path
from ..sandbox.standins import INERT_PACKAGES, Inert

MAX_BYTES = 32 * 2**20


class NotCopyable(Exception):
    pass


def snapshot(name: str, namespace: Mapping[str, Any], history: Sequence[str]) -> Program:
    """`history` is the text of each cell that has run, by its number."""
    stream = io.BytesIO()
    copier = _Copier(stream, history)
    try:
        copier.dump(namespace[name])
    except Exception as error:
        raise NotCopyable(f"{type(error).__name__}: {error}") from error
    finally:
        copier.tidy()
    if stream.tell() > MAX_BYTES:
        raise NotCopyable(f"it holds more than {MAX_BYTES // 2**20} MB of data")
    lines = [f"{name} = __import__('pickle').loads({stream.getvalue()!r})"]
    # Only for the diagnosis of a global `env`. The function has its own copy.
    envs = [each for each in sorted(copier.names) if _is_env(namespace.get(each))]
    lines += [f"{each} = __import__('gymnasium').Env()" for each in envs]
    code = marshal.dumps(compile("\n".join(lines), "<kernel>", "exec"))
    step = Step(code, f"Copying {name} from the kernel", [name], is_import=True, problem=None)
    unit = Unit([name, *envs], steps=[0])
    return Program(name, "kernel", {"kernel": unit}, [step], sources=copier.sources)


def definition(function: Any, history: Sequence[str]) -> tuple[str, int, str]:
    """The cell or file, the line and the text. Empty where Python has kept no source."""
    try:
        lines, line = inspect.getsourcelines(function)
        return _label(inspect.unwrap(function).__code__.co_filename, history), line, "".join(lines)
    except (OSError, TypeError, AttributeError):
        return "", 0, ""


class _Copier(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, stream: io.BytesIO, history: Sequence[str]) -> None:
        super().__init__(stream)
        self.sources: dict[str, list[str]] = {}
        self.names: set[str] = set()  # the global names that the copied code reads
        self._history = history
        self._libraries = tuple(os.path.join(path, "") for path in [*library_path(), PACKAGE])
        self._by_value: list[ModuleType] = []

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, CodeType):
            return marshal.loads, (marshal.dumps(self._relabelled(obj)),)
        if isinstance(obj, ModuleType):
            self._copy_if_own(obj)
        elif isinstance(obj, FunctionType | type):
            if isinstance(obj, type) and _package(obj) == "tqdm":  # many classes, one stand-in
                return getattr, (importlib.import_module("tqdm"), "tqdm")
            self._copy_if_own(sys.modules.get(obj.__module__))
        elif isinstance(obj, io.IOBase) or _package(type(obj)) in INERT_PACKAGES:
            return Inert, ()
        elif inspect.isroutine(obj):
            # `from random import choice` must follow the sandbox's generator, and not a copy.
            for module in (random, np.random):
                if getattr(module, name := getattr(obj, "__name__", ""), None) is obj:
                    return getattr, (module, name)
        return super().reducer_override(obj)

    def tidy(self) -> None:
        for module in self._by_value:
            cloudpickle.unregister_pickle_by_value(module)

    def _copy_if_own(self, module: ModuleType | None) -> None:
        """The sandbox can import libraries, but not the student's own files."""
        fields = vars(module) if module else {}
        place = fields.get("__file__") or next(iter(fields.get("__path__", ())), None)
        is_own = place and not os.path.realpath(place).startswith(self._libraries)
        if is_own and fields["__name__"] not in cloudpickle.list_registry_pickle_by_value():
            assert module
            cloudpickle.register_pickle_by_value(module)
            self._by_value.append(module)

    def _relabelled(self, code: CodeType) -> CodeType:
        self.names.update(code.co_names)
        label = _label(code.co_filename, self._history)
        if not os.path.realpath(code.co_filename).startswith(self._libraries):
            self.sources[label] = "".join(linecache.getlines(code.co_filename)).split("\n")
        parts = [self._relabelled(c) if isinstance(c, CodeType) else c for c in code.co_consts]
        return code.replace(co_filename=label, co_consts=tuple(parts))


def _label(filename: str, history: Sequence[str]) -> str:
    """A cell goes by the number that Jupyter shows beside it."""
    text = "".join(linecache.getlines(filename)).strip()
    numbers = [number for number, cell in enumerate(history) if text and cell.strip() == text]
    return f"cell [{numbers[-1]}]" if numbers else os.path.basename(filename)


def _package(kind: type) -> str:
    return str(kind.__module__).partition(".")[0]


def _is_env(value: Any) -> bool:
    gymnasium = sys.modules.get("gymnasium")
    return gymnasium is not None and isinstance(value, gymnasium.Env)
