"""Keeps each exercise's name bound to the student's answer while their files are loaded."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from types import FrameType, ModuleType
from typing import Any

from ..program import CompiledStatement, Program
from ..served import Ask, Function
from .proxies import proxy


class Definitions:
    """Mends the bindings of exercises' names after each top-level statement.

    A stub never hides an answer, and nor does a slip such as `sarsa = sarsa(env, ...)`.
    """

    def __init__(self, program: Program, load: Callable[[str], ModuleType], ask: Ask) -> None:
        self._program, self._load, self._ask = program, load, ask
        self._answers: dict[tuple[ModuleType, str], Function] = {}
        self._stubs: list[object] = []

    def after(self, statement: CompiledStatement, module: ModuleType) -> None:
        """Note the answers that the statement defined, and restore those that it hid."""
        names, exercises = vars(module), self._program.exercises
        for name in sorted(exercises if "*" in statement.binds else exercises & statement.binds):
            value = names.get(name)
            if statement.is_stub:
                self._stubs.append(value)
            is_stub = value is not None and any(value is stub for stub in self._stubs)
            if name in self._program.served:
                own = (
                    value if callable(value) and not is_stub else self._answers.get((module, name))
                )
                self._answers[module, name] = names[name] = self._serve(name, own)
            elif callable(value) and not is_stub:
                self._answers[module, name] = value
            elif (module, name) in self._answers:
                names[name] = self._answers[module, name]
            elif statement.is_stub and name in self._program.finished:
                path = self._program.finished[name]
                if self._load(path) is not module:
                    names[name] = self.borrow(path, name)

    def served(self) -> dict[str, Function]:
        """Return the served helpers, for code that has no version of its own."""
        return {name: self._serve(name, None) for name in self._program.served}

    def _serve(self, name: str, own: Function | None) -> Function:
        return proxy(name, self._program.served[name].parameters, own, self._ask)

    def borrow(self, path: str, name: str) -> Function:
        """Return another file's answer. It is looked up at each call: that file may be loading."""
        module = self._load(path)

        def borrowed(*arguments: Any, **named: Any) -> Any:
            if (module, name) not in self._answers:
                raise NameError(f"name {name!r} is not defined", name=name)
            return self._answers[module, name](*arguments, **named)

        self._stubs.append(borrowed)
        return borrowed


def called_names(frame: FrameType) -> list[str]:
    """Return the name of the function that is starting, and for a method those of its classes."""
    code = frame.f_code
    if not code.co_flags & inspect.CO_OPTIMIZED:  # the body of a class has its name too
        return []
    if code.co_argcount and code.co_varnames[0] == "self":
        return [each.__name__ for each in type(frame.f_locals.get("self")).__mro__]
    return [code.co_name]


def called_by_position(function: Function, stub_parameters: Sequence[str]) -> Function:
    """Return the function, made to take by position the arguments that it wants by keyword."""
    try:
        own = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return function
    kinds = [parameter.kind for parameter in own]
    positional = sum(kind < inspect.Parameter.VAR_POSITIONAL for kind in kinds)
    rest = stub_parameters[positional:]
    if not rest or positional == len(own) or inspect.Parameter.VAR_POSITIONAL in kinds:
        return function
    keywords = [each.name for each in own if each.kind == inspect.Parameter.KEYWORD_ONLY]
    renamed = (keyword for keyword in keywords if keyword not in rest)
    names = [name if name in keywords else next(renamed, name) for name in rest]

    def call(*arguments: Any, **named: Any) -> Any:
        named |= dict(zip(names, arguments[positional:], strict=False))
        return function(*arguments[:positional], **named)

    return call
