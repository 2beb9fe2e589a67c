"""A student's compiled files, and the plan by which a child loads them. All of it is plain data."""

from __future__ import annotations

import marshal
from dataclasses import dataclass, field

from . import limits

PACKAGE_FILE = "__init__.py"

ImportKey = tuple[int, str, str | None]  # the dots, the module, and the name after `import`


@dataclass
class CompiledStatement:
    """One top-level statement."""

    code: bytes  # marshalled
    description: str = ""  # its place and first line
    binds: frozenset[str] = frozenset()  # global names; "*" for a star import
    problem: str | None = None  # why it does not compile, in which case there is no code
    is_declaration: bool = False  # a plain `def` or import, which can hold no demo
    is_stub: bool = False
    library: str | None = None  # the package, if it is a plain import of one name from a library


@dataclass
class CompiledModule:
    """One file or notebook."""

    statements: list[int] = field(default_factory=list)  # their numbers
    # Its imports of the student's own files, each with the file and the name in it.
    imports: dict[ImportKey, tuple[str, str | None]] = field(default_factory=dict)
    is_notebook: bool = False
    package: str | None = None  # the `__init__.py` that runs before it


@dataclass(frozen=True)
class Helper:
    """Another exercise, which the judge computes in place of the student's own version."""

    module: str  # the stem of its usual file
    parameters: tuple[str, ...]


@dataclass(frozen=True)
class Plan:
    """How much of the top-level code runs. The default is the quickest plan."""

    statement_seconds: float = limits.QUICK_STATEMENT_SECONDS
    demo_seconds: float = 0.0  # left to a statement once it calls an exercise
    all_imports: bool = False  # otherwise slow libraries, such as matplotlib, are not imported
    as_script: bool = False  # `__name__` is "__main__"
    patient: frozenset[int] = frozenset()  # statements that get far more time
    rewind_to: int | None = None  # the last statement of the function's file that runs
    with_later_names: bool = False  # after that, those that define only new names run too

    def seconds_for(self, statement: int) -> float:
        """Return the CPU time that the statement of this number gets."""
        return limits.PATIENT_SECONDS if statement in self.patient else self.statement_seconds


@dataclass
class LoadReport:
    """What came of loading. It tells the judge which other plans could end differently."""

    notes: list[str] = field(default_factory=list)  # for a failure's report
    global_envs: list[str] = field(default_factory=list)  # that the function's code reads
    cut_short: list[int] = field(default_factory=list)  # demos, and statements out of time
    postponed: list[int] = field(default_factory=list)  # imports of slow libraries
    rewind_points: list[int] = field(default_factory=list)
    exercises: list[str] = field(default_factory=list)  # whose names the loaded files bind
    is_defined: bool = False  # whether there is a function to call


@dataclass
class Program:
    """All that a child needs in order to load one function of a submission."""

    name: str  # of the function
    entry: str  # the file that defines it
    modules: dict[str, CompiledModule] = field(default_factory=dict)
    # A statement's number is its position here.
    statements: list[CompiledStatement] = field(default_factory=list)
    exercises: frozenset[str] = frozenset()  # the names of all the course's functions
    finished: dict[str, str] = field(default_factory=dict)  # for a stub, the file with the answer
    files: dict[str, bytes] = field(default_factory=dict)  # for the working folder
    sources: dict[str, list[str]] = field(default_factory=dict)  # by co_filename, no line ends
    reads_own_name: bool = False  # as in `if __name__ == "__main__":`
    # As far as its text shows: the statements that the function uses, and the globals it reads.
    used: frozenset[int] = frozenset()
    globals_read: frozenset[str] = frozenset()
    parameters: tuple[str, ...] = ()  # of the stub
    served: dict[str, Helper] = field(default_factory=dict)
    plan: Plan = Plan()
    # Statements that have ended an earlier child, each with what happened.
    skipped: dict[int, str] = field(default_factory=dict)
    seed: int = 0  # of what the top-level code draws
    is_traced: bool = False  # its code is instrumented, and a call returns its trace
    uses_torch: bool = False  # its child starts with PyTorch loaded

    @classmethod
    def of_source(cls, name: str, source: str) -> Program:
        """Return the program of a function of the grader's own."""
        code = marshal.dumps(compile(source, name, "exec"))
        statement = CompiledStatement(code, is_declaration=True)
        return cls(name, name, {name: CompiledModule([0])}, [statement])
