"""The compiled statements that one function needs, and their loading in the sandboxed child."""

from __future__ import annotations

import builtins
import linecache
import marshal
import os
import re
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from types import ModuleType
from typing import Any

ImportKey = tuple[int, str, str | None]  # the dots, the module, and the name after `import`

_MAX_NOTES = 5


@dataclass
class Step:
    code: bytes  # marshalled
    description: str
    binds: list[str]
    is_import: bool
    problem: str | None  # its file or cell does not compile, so there is no code


@dataclass
class Unit:
    """The needed part of one file."""

    names: list[str]
    steps: list[int] = field(default_factory=list)
    # Imports of the student's own files: the file, and the name in it.
    imports: dict[ImportKey, tuple[str, str | None]] = field(default_factory=dict)
    stand_ins: dict[str, str] = field(default_factory=dict)  # a stub, and the file that finished it
    problems: dict[str, str] = field(default_factory=dict)  # of broken cells, by names in them


@dataclass
class Program:
    name: str
    entry: str
    units: dict[str, Unit] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)  # a statement's id is its position here
    left_out: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)  # data and folders, for the working one
    sources: dict[str, list[str]] = field(default_factory=dict)  # by co_filename, no line ends
    text: str = ""  # of the needed statements alone

    def describe(self, statement_id: int) -> str:
        return self.steps[statement_id].description

    def is_import(self, statement_id: int) -> bool:
        return self.steps[statement_id].is_import

    def load(
        self, skip: Collection[int] = (), announce: Callable[[int], None] = lambda _: None
    ) -> Loaded:
        """Runs the student's code in this process, so a judge must never call it."""
        for label, lines in self.sources.items():
            linecache.cache[label] = (0, None, [f"{line}\n" for line in lines], label)
        return Loaded(self, skip, announce)


class Loaded:
    def __init__(
        self, program: Program, skip: Collection[int], announce: Callable[[int], None]
    ) -> None:
        self._program, self._skip, self._announce = program, skip, announce
        self._modules: dict[str, ModuleType] = {}
        self._packages: dict[str, ModuleType] = {}
        self._causes: dict[str, tuple[str, bool]] = {}  # why a name has no value
        self._failures: list[str] = []
        self._running: int | None = None
        # Files that only a function imports are loaded now too, while the limits apply.
        for path in [program.entry, *program.units]:
            self._module(path)
        function = vars(self._modules[program.entry]).get(program.name)
        self.function: Callable[..., Any] | None = function if callable(function) else None
        self.global_envs = self._global_envs()
        self.notes = list(dict.fromkeys(self._failures))[:_MAX_NOTES]
        if function is not None and self.function is None:
            self.notes.insert(0, f"`{program.name}` is not a function when the file ends.")
        if left_out := list(dict.fromkeys(program.left_out)):
            more = f"; and {len(left_out) - _MAX_NOTES} more" if left_out[_MAX_NOTES:] else ""
            places = "; ".join(left_out[:_MAX_NOTES]) + more
            self.notes.append(f"Top-level lines not run, as the function needs none: {places}.")

    def unload(self) -> None:
        for module in self._modules.values():
            sys.modules.pop(vars(module).get("__name__", ""), None)
            vars(module).clear()

    def cause(self, error: BaseException) -> tuple[str, bool] | None:
        """The earlier failure behind a missing name, and whether it is a failure to compile."""
        if not isinstance(error, NameError | ImportError | AttributeError):
            return None
        if isinstance(error, UnboundLocalError):
            return None
        if isinstance(error, AttributeError) and not isinstance(error.obj, ModuleType):
            return None
        quoted = re.search(r"'(\w+)'", str(error))
        name = error.name or (quoted[1] if quoted else "")
        if name in self._causes:
            return self._causes[name]
        if isinstance(error, NameError) and "*" in self._causes:
            return self._causes["*"]
        # A broken cell's text may define the name in a way that could not be made out.
        for unit in self._program.units.values():
            if name in unit.problems:
                return unit.problems[name], True
        return None

    def _module(self, path: str) -> ModuleType:
        if path in self._modules:
            return self._modules[path]
        # The name is no library's, and is registered since dataclasses and pickle look it up.
        module = ModuleType("submission_" + re.sub(r"\W", "_", path))
        self._modules[path] = sys.modules[module.__name__] = module
        unit = self._program.units.get(path, Unit([]))
        vars(module).update(
            __file__=os.path.abspath(path),
            __builtins__={"display": print, **vars(builtins)}
            | {"__import__": partial(self._import, unit)},
        )
        outer = self._running
        self._borrow(module, unit)
        for step in unit.steps:
            self._run(step, module)
        self._running = outer
        if outer is not None:
            self._announce(outer)
        return module

    def _borrow(self, module: ModuleType, unit: Unit) -> None:
        for name, path in unit.stand_ins.items():
            source = self._module(path)
            if name in vars(source):
                setattr(module, name, vars(source)[name])
            else:  # its file is still loading, or the definition failed
                setattr(module, name, partial(self._call_later, path, name))

    def _call_later(self, path: str, name: str, /, *args: Any, **keywords: Any) -> Any:
        return self._member(path, name)(*args, **keywords)

    def _run(self, statement_id: int, module: ModuleType) -> None:
        step = self._program.steps[statement_id]
        if step.problem:
            cause = step.problem, True
        elif statement_id in self._skip:
            cause = f"{step.description}\nwas skipped: it took too long or ended Python.", False
        else:
            self._running = statement_id
            self._announce(statement_id)
            try:
                exec(marshal.loads(step.code), vars(module))
                return
            except BaseException as error:
                failure = f"{step.description}\nfailed with {_describe(error)}"
                cause = self.cause(error) or (failure, False)
        self._failures.append(cause[0])
        self._causes.update(dict.fromkeys(step.binds, cause))

    def _import(
        self,
        unit: Unit,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        """Stands in for `__import__`: the student's files are in memory, and never on sys.path."""
        members: Sequence[str | None] = fromlist or (None,)
        keys = [(level, name, member) for member in members]
        if not any(key in unit.imports for key in keys):
            if level:
                missing = name or ", ".join(fromlist or ())
                raise ModuleNotFoundError(f"{missing}.py is not among the files handed in")
            return builtins.__import__(name, globals, locals, fromlist, level)
        if not fromlist:
            return self._package(name.split("."), self._module(unit.imports[keys[0]][0]))
        if "*" in fromlist:
            return self._module(unit.imports[keys[0]][0])
        result = ModuleType(name)
        for member, key in zip(fromlist, keys, strict=True):
            if key in unit.imports:
                setattr(result, member, self._member(*unit.imports[key]))
        return result

    def _member(self, path: str, name: str | None) -> Any:
        module = self._module(path)
        if name is None:
            return module
        if name in vars(module):
            return vars(module)[name]
        unit = self._program.units.get(path, Unit([]))
        defined = any(name in self._program.steps[step].binds for step in unit.steps)
        if defined and name not in self._causes and self._running is not None:
            return partial(self._call_later, path, name)  # two files import each other
        raise ImportError(f"cannot import name '{name}' from {path}", name=name)

    def _package(self, parts: list[str], module: ModuleType) -> ModuleType:
        """What `import a.b.c` binds: a package `a` through which `a.b.c` is the module."""
        self._packages[".".join(parts)] = module
        for length in range(len(parts) - 1, 0, -1):
            dotted = ".".join(parts[:length])
            parent = self._packages.setdefault(dotted, ModuleType(dotted))
            setattr(parent, parts[length], module)
            module = parent
        return module

    def _global_envs(self) -> list[str]:
        if (gymnasium := sys.modules.get("gymnasium")) is None:
            return []
        return sorted(
            {
                name
                for path, unit in self._program.units.items()
                for name in unit.names
                if isinstance(vars(self._modules[path]).get(name), gymnasium.Env)
            }
        )


def _describe(error: BaseException) -> str:
    try:
        text = str(error)[:300]
    except Exception:  # the student's own __str__
        text = ""
    return f"{type(error).__name__}: {text}" if text else type(error).__name__
