"""Picks the top-level statements that one function needs, and leaves the demos out."""

from __future__ import annotations

import ast
import builtins
import sys
from dataclasses import dataclass, field

from .effort import check_effort
from .modules import Module, Statement
from .names import Chain, Function, Import, Usage, bound_by, chain_of
from .project import Project

END = sys.maxsize  # the position after a file's last statement
_SHADOWING = ("numpy", "pylab", "math")  # `import *` from these replaces builtins such as `sum`
_PREPARING = ("setrecursionlimit", "makedirs", "mkdir")

Global = tuple[Module, str]


@dataclass
class _Effects:
    """What running a statement does, the student's functions that it calls included."""

    changes: set[Global] = field(default_factory=set)
    rebinds: set[Global] = field(default_factory=set)  # by `global` in a function
    called: set[Statement] = field(default_factory=set)
    is_demo: bool = False  # it calls an exercise


class Slice:
    def __init__(self, project: Project, entry: Module, name: str) -> None:
        self.statements: set[Statement] = set()
        self.names: dict[Module, set[str]] = {}  # the globals that are needed, by file
        self.stand_ins: dict[Global, Module] = {}  # stubs, and the files that have them finished
        self._project = project
        self._effects: dict[Statement, _Effects] = {}
        self._spans: dict[Global, set[tuple[int, int]]] = {}  # where a change to each one matters
        self._seen: set[tuple[Module, Chain, int]] = set()
        self._wanted: list[tuple[Module, Chain, int]] = [(entry, (name,), END)]
        while self._wanted:
            while self._wanted:
                if (need := self._wanted.pop()) not in self._seen:
                    check_effort()
                    self._seen.add(need)
                    self._provide(*need)
            for module in list(self.names):
                check_effort()
                for statement in module.statements:
                    if statement not in self.statements and self._sets_up(statement):
                        self._include(statement)

    def _provide(self, module: Module, chain: Chain, position: int) -> None:
        """Include what gives the dotted name the value that it has at that position."""
        names = self.names.setdefault(module, set())
        if not chain:  # the file itself is passed around, so any definition may be used
            for name, found in module.binders.items():
                if not any(s.script_only or self._effects_of(s).is_demo for s in found):
                    self._wanted.append((module, (name,), END))
            return
        name = chain[0]
        names.add(name)
        everywhere = self._project.binders(module, name)
        stars = module.binders.get("*", [])
        if self._borrow(module, chain, everywhere):
            return
        binders = [statement for statement in everywhere if statement.index < position]
        binders = [s for s in binders if not self._effects_of(s).is_demo] or binders
        start = max((s.index for s in binders if _replaces(s, name)), default=-1)
        self._spans.setdefault((module, name), set()).add((start, position))
        for statement in binders:
            if statement.index >= start:
                self._include(statement)
                for target, rest in self._project.follow(statement, chain):
                    self._wanted.append((target, rest, END))
        if not everywhere:  # it may come from a library's `import *`, even in place of a builtin
            for statement in stars:
                if (
                    not hasattr(builtins, name)
                    or getattr(statement.node, "module", "") in _SHADOWING
                ):
                    self._include(statement)
                    leads = self._project.follow(statement, chain)
                    self._wanted += [(*lead, END) for lead in leads]

    def _borrow(self, module: Module, chain: Chain, binders: list[Statement]) -> bool:
        """Use another file's finished exercise in place of this file's stub."""
        name = chain[0]
        # A name that the file neither defines nor imports stays the NameError that it is.
        if not binders and not module.binders.get("*"):
            return False
        other = self._project.stand_in(module, name)
        if other is None or other is module:
            return False
        self.stand_ins[module, name] = other
        self._wanted.append((other, chain, END))
        return True

    def _include(self, statement: Statement) -> None:
        if statement in self.statements:
            return
        self.statements.add(statement)
        if statement.problem:
            return
        module, names = statement.module, statement.names
        self._wanted += [(module, chain, statement.index) for chain in names.now.reads]
        self._wanted += [(module, chain, END) for chain in names.later.reads]
        for function in self._effects_of(statement).called:
            if function.module is module:
                self._wanted += [(module, c, statement.index) for c in function.names.later.reads]
        reads = names.now.reads | names.later.reads
        if not isinstance(statement.node, Import) and (names.now.imports or names.later.imports):
            # What a function or a `try` imports may be used where no global name shows it.
            imports = names.now.imports + names.later.imports
            for name in {bound_by(node, alias) for node in imports for alias in node.names} - {"*"}:
                for chain in {chain for chain in reads if chain[0] == name} or {(name,)}:
                    leads = self._project.follow(statement, chain)
                    self._wanted += [(*lead, END) for lead in leads if lead[1] or chain in reads]
        if any(chain[0] in ("globals", "eval") for chain in reads):
            self._wanted += [(module, (text,), END) for text in names.strings]

    def _sets_up(self, statement: Statement) -> bool:
        """Whether it changes a needed global, other than by binding it in plain sight."""
        if statement.is_plain_function or isinstance(statement.node, Import) or statement.problem:
            return False
        if self._registers_itself(statement):
            return True
        effects = self._effects_of(statement)
        if _prepares_process(statement) and not effects.is_demo:
            return True
        for module, name in effects.changes | effects.rebinds:
            spans = self._spans.get((module, name), ())
            if not any(module is not statement.module or a < statement.index < b for a, b in spans):
                continue
            if not effects.is_demo and not statement.script_only:
                return True
            # A demo or a script's main part runs only if nothing else gives the name a value.
            if binders := self._project.binders(module, name):
                if binders[0].script_only and not effects.is_demo:
                    return True
            elif (module, name) in effects.rebinds and not self._is_rebound(module, name):
                return True
        return False

    def _registers_itself(self, statement: Statement) -> bool:
        """Whether it is a subclass of a needed class that keeps track of those."""
        return any(
            parent in self.statements and "__init_subclass__" in parent.code
            for base in getattr(statement.node, "bases", ())
            for parent in self._callees(statement.module, chain_of(base))
        )

    def _is_rebound(self, module: Module, name: str) -> bool:
        return any((module, name) in self._effects_of(s).rebinds for s in self.statements)

    def _effects_of(self, statement: Statement) -> _Effects:
        if statement not in self._effects:
            effects = self._effects[statement] = _Effects()
            pending = [] if statement.problem else [(statement, statement.names.now)]
            while pending:
                check_effort()
                source, usage = pending.pop()
                self._note_changes(source.module, usage, effects)
                for chain in usage.calls:
                    effects.is_demo |= chain[-1] in self._project.expected
                    for function in self._callees(source.module, chain, statement):
                        if function not in effects.called and function is not statement:
                            effects.called.add(function)
                            later = function.names.later
                            effects.rebinds |= {(function.module, name) for name in later.binds}
                            pending.append((function, later))
        return self._effects[statement]

    def _note_changes(self, module: Module, usage: Usage, effects: _Effects) -> None:
        changed = set(usage.stores)
        for chain in usage.methods:
            owner, rest = self._resolve(module, chain)
            binders = self._project.binders(owner, rest[0]) if rest else []
            # Neither `plt.show()` nor `helpers.demo()` changes the thing before the dot.
            if not any(s.names.now.imports for s in binders) and (owner is module or rest[1:]):
                changed.add(chain)
        for function, argument in usage.passes:
            if any(s.names.changes_argument for s in self._callees(module, function)):
                changed.add(argument)
        for chain in list(changed):
            for binder in self._project.binders(module, chain[0]):
                changed |= {root for name, root in binder.names.now.aliases if name == chain[0]}
        for chain in changed:
            owner, rest = self._resolve(module, chain)
            effects.changes.add((owner, rest[0]) if rest else (module, chain[0]))

    def _callees(
        self, module: Module, chain: Chain, caller: Statement | None = None
    ) -> list[Statement]:
        """The student's definitions that a call may run: for a method, its object's class."""
        owner, rest = self._resolve(module, chain)
        found = self._project.binders(owner, rest[0]) if rest else []
        if caller and caller.module is owner:
            found = [statement for statement in found if statement.index < caller.index]
        makers = [
            maker
            for statement in found[-1:]
            if not statement.is_plain_function
            for call in statement.names.now.calls
            for maker in self._project.binders(owner, call[0])[-1:]
            if isinstance(maker.node, ast.ClassDef)
        ]
        return found[-1:] + makers

    def _resolve(self, module: Module, chain: Chain) -> tuple[Module, Chain]:
        """The file in which a dotted name is defined, and its name there."""
        for _ in self._project.modules:  # bounded, since imports may form a circle
            binders = self._project.binders(module, chain[0]) if chain else []
            leads = [
                lead
                for statement in binders
                if not isinstance(statement.node, Function)
                for lead in self._project.follow(statement, chain)
            ]
            if not leads:
                break
            module, chain = leads[-1]
        return module, chain


def _prepares_process(statement: Statement) -> bool:
    """Whether it is a lone call, perhaps under an `if`, that any function may rely on."""
    match statement.node:
        case ast.Expr() | ast.If(body=[ast.Expr()]) | ast.Try(body=[ast.Expr()]):
            return any(call[-1] in _PREPARING for call in statement.names.now.calls)
    return False


def _replaces(statement: Statement, name: str) -> bool:
    """Whether earlier values of the name stop mattering here."""
    match statement.node:
        case ast.FunctionDef() | ast.ClassDef():
            return True
        case ast.Assign(targets=[ast.Name(id=target)]):
            return target == name
    return False
