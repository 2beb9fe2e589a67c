"""Loads a program as plain Python would, but one top-level statement at a time.

Each statement has its own time limit, and loading goes on past one that fails. This runs student
code in the calling process, so a judge must never use it.
"""

from __future__ import annotations

import builtins
import linecache
import marshal
import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import FrameType, ModuleType
from typing import Any

from .. import limits
from ..faults import describe
from ..program import CompiledStatement, LoadReport, Program
from ..served import Ask
from .definitions import Definitions, called_by_position, called_names
from .exceptions import Cause, missing_module, missing_name
from .imports import Importer, is_slow_to_import
from .namespaces import imported_by_python, new_module, share_builtins
from .rewinding import Timeline
from .timer import CutShort, Timer
from .working_folder import WorkingFolder

MAX_NOTES = 5
Announce = Callable[[int, float], None]  # a statement is starting, and needs so many CPU seconds


class Loader:
    """Loads one program. Afterwards `function` is its function, and `report` says how it went."""

    def __init__(
        self,
        program: Program,
        folder: WorkingFolder,
        announce: Announce = lambda statement, seconds: None,
        ask: Ask = lambda helper, arguments: None,
    ) -> None:
        self.function: Callable[..., Any] | None = None
        self.report = LoadReport()
        self._program, self._plan = program, program.plan
        self._folder, self._announce = folder, announce
        self._modules: dict[str, ModuleType] = {}
        self._definitions = Definitions(program, self._module, ask)
        self._importer = Importer(program, self._module, self._definitions, self._importing)
        self._timeline = Timeline()
        self._timer = Timer()
        self._causes: dict[str, Cause] = {}  # why a name has no value
        self._failed_imports: list[tuple[int, ModuleType]] = []
        self._running: int | None = None
        self._rewound = False
        self._started = time.process_time()

    def load(self) -> None:
        """Run the top-level statements that the program's plan allows."""
        program = self._program
        for label, lines in program.sources.items():
            linecache.cache[label] = (0, None, [f"{line}\n" for line in lines], label)
        try:
            # Files that only a function imports are loaded now too, while the limits apply.
            for path in [program.entry, *program.modules]:
                self._module(path)
            # Of two files that import each other, one was only half loaded the first time.
            for number, module in list(self._failed_imports):
                self._run(number, module)
        finally:
            self._timer.close()
        function = vars(self._modules[program.entry]).get(program.name)
        if callable(function):
            self.function = called_by_position(function, program.parameters)
        self.report.is_defined = self.function is not None
        bound = {name for module in self._modules.values() for name in vars(module)}
        self.report.exercises = sorted(program.exercises & bound)
        self.report.global_envs = self._global_envs()
        self.report.rewind_points = self._timeline.rewind_points()
        self.report.notes = list(dict.fromkeys(self.report.notes))[:MAX_NOTES]

    def cause(self, error: BaseException) -> Cause | None:
        """Return the failure of an earlier statement, if that is why a name is missing."""
        name = missing_name(error)
        if name is None:
            return None
        star = self._causes.get("*") if isinstance(error, NameError) else None
        return self._causes.get(name, star)

    def _module(self, path: str) -> ModuleType:
        """Return the file's module, and load it if that has not been begun."""
        program, compiled = self._program, self._program.modules[path]
        if path in self._modules:
            return self._modules[path]
        package = self._module(compiled.package) if compiled.package else None
        if path in self._modules:  # its package has imported it
            return self._modules[path]
        if module := imported_by_python(program, path, self._folder):
            self._modules[path] = module
            return module
        import_ = partial(self._importer.import_, path)
        module = self._modules[path] = new_module(program, path, self._folder, import_)
        vars(module).update(self._definitions.served())  # its own may be missing altogether
        if package:
            vars(package).setdefault(module.__name__.rpartition(".")[2], module)
        run = self._run_in_entry if path == program.entry else self._run
        for number in compiled.statements:
            run(number, module)
        return module

    def _run_in_entry(self, number: int, module: ModuleType) -> None:
        """Run a statement of the function's own file, and note what it means for rewinding."""
        statement, names = self._program.statements[number], vars(module)
        is_new = all(name not in names and not hasattr(builtins, name) for name in statement.binds)
        only_adds = is_new and bool(statement.binds) and "*" not in statement.binds
        if self._rewound and not (only_adds and self._plan.with_later_names):
            return
        before = names.get(self._program.name)
        is_harmless = bool(statement.problem) or (only_adds and statement.is_declaration)
        self._timeline.begin(number, is_harmless)
        finished = self._run(number, module)
        if names.get(self._program.name) is not before:
            self._timeline.defined()
        elif not (finished or statement.is_declaration or statement.problem):
            self._timeline.unfinished()
        self._rewound = self._rewound or number == self._plan.rewind_to

    def _run(self, number: int, module: ModuleType) -> bool:
        """Run one statement, and return whether it got to its end."""
        statement = self._program.statements[number]
        cause = self._reason_to_skip(number, statement) or self._execute(number, statement, module)
        self._definitions.after(statement, module)
        if cause is None:
            return True
        self._causes.update(dict.fromkeys(statement.binds, cause))
        if (statement.problem or number in self._program.used) and not cause.is_planned:
            self.report.notes.append(cause.message)
        return False

    def _reason_to_skip(self, number: int, statement: CompiledStatement) -> Cause | None:
        if statement.problem:
            return Cause(statement.problem, is_syntax_error=True)
        if number in self._program.skipped:
            self.report.cut_short.append(number)
            return Cause(f"{statement.description}\nwas skipped. {self._program.skipped[number]}")
        library = statement.library
        if library and not self._plan.all_imports and is_slow_to_import(library):
            self.report.postponed.append(number)
            return Cause(f"{statement.description}\nwas not run.", is_planned=True)
        return None

    def _execute(
        self, number: int, statement: CompiledStatement, module: ModuleType
    ) -> Cause | None:
        seconds = self._seconds_for(number)
        outer, self._running = self._running, number
        tracer = sys.gettrace()
        self._announce(number, seconds)
        try:
            with self._timer.allowing(math.inf if statement.is_declaration else seconds):
                sys.settrace(None if statement.is_declaration else self._on_call)
                try:
                    exec(marshal.loads(statement.code), vars(module))
                finally:
                    sys.settrace(tracer)
        except CutShort:
            self.report.cut_short.append(number)
            message = f"{statement.description}\nwas cut short, as it takes too long."
            return Cause(message, is_planned=number not in self._plan.patient)
        except MemoryError:
            raise  # what it filled the memory with may still be there, so it takes a new child
        except BaseException as error:
            is_own_import = statement.is_declaration and not statement.library
            if is_own_import and isinstance(error, ImportError):
                self._failed_imports.append((number, module))
            message = f"{statement.description}\nfailed with {describe(error)}"
            return self.cause(error) or Cause(message, missing_module=missing_module(error))
        finally:
            self._running = outer
            self._folder.return_if_outside()
            if not statement.is_declaration:
                share_builtins(module)
            if outer is not None:
                self._announce(outer, self._seconds_for(outer))
        return None

    def _seconds_for(self, number: int) -> float:
        # However many slow statements there are, loading must reach the end of the file.
        is_late = time.process_time() - self._started > limits.UNHURRIED_SECONDS
        if is_late and number not in self._plan.patient:
            return limits.QUICK_STATEMENT_SECONDS
        return self._plan.seconds_for(number)

    def _on_call(self, frame: FrameType, event: str, argument: object) -> None:
        """Trace each call in a statement, and cut short a demo: one that calls an exercise."""
        if frame.f_code.co_filename not in self._program.sources:
            return
        if called := self._program.exercises.intersection(called_names(frame)):
            if self._program.name in called:
                self._timeline.called()
            if self._running in self._plan.patient:
                return
            if self._rewound or not self._plan.demo_seconds:
                raise CutShort
            self._timer.shorten(self._plan.demo_seconds)

    @contextmanager
    def _importing(self) -> Iterator[None]:
        """Stop the statement's clock for a library's import, which breaks if it is cut short."""
        number = self._running
        if number is None:
            yield
            return
        self._announce(number, limits.IMPORT_SECONDS)
        try:
            with self._timer.allowing(math.inf):
                yield
        finally:
            self._announce(number, self._seconds_for(number))

    def _global_envs(self) -> list[str]:
        if (gymnasium := sys.modules.get("gymnasium")) is None:
            return []
        return sorted(
            name
            for name in self._program.globals_read
            if any(isinstance(vars(m).get(name), gymnasium.Env) for m in self._modules.values())
        )
