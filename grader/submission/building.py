"""Gathers a function's file, and the files that it leads to, into a `Program`."""

from __future__ import annotations

import ast
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass

from ..sandbox.program import CompiledModule, CompiledStatement, ImportKey, Program
from .files import MAX_PATH_LENGTH, kind_of, leads_outside, stem_of
from .modules import Module, Statement
from .names import Function, Import, bound_by
from .project import Project, Target
from .time_limit import check_reading_time
from .usage import used_by

DESCRIPTION_LENGTH = 100  # characters of a statement's first line


@dataclass
class Build:
    """A program, and what only the judge needs to know of its text."""

    program: Program
    statements: list[Statement]  # one for each of the program's statements
    used: list[Statement]
    libraries: dict[str, bool]  # each that is imported, and whether the function seems to use it

    @property
    def text(self) -> str:
        """The code that the function seems to use. It may word a message, and never a mark."""
        return "".join(f"{statement.code}\n" for statement in self.used)


def build(project: Project, entry: Module, name: str, files: Mapping[str, bytes]) -> Build:
    """Return the program of the function `name`. `files` are the submission's scripts and data."""
    program = Program(name, entry.path, exercises=frozenset(project.expected))
    modules = [entry]
    statements: list[Statement] = []
    libraries: dict[Statement, dict[str, str]] = {}  # by the name that each import binds
    for module in modules:  # grows as it is walked
        compiled = program.modules[module.path] = CompiledModule(is_notebook=module.is_notebook)
        if module is not entry and (package := project.package_of(module)):
            compiled.package = package.path
            if package not in modules:
                modules.append(package)
        for statement in module.statements:
            check_reading_time()
            targets, libraries[statement] = _imports(project, statement)
            compiled.imports |= {
                key: (each.module.path, each.name) for key, each in targets.items()
            }
            compiled.statements.append(len(statements))
            statements.append(statement)
            program.statements.append(_compiled(statement, libraries[statement]))
            program.sources[statement.cell.label] = statement.cell.lines
            further = [target.module for target in targets.values()]
            wanted = [target.name for target in targets.values() if target.name]
            for exercise in [*wanted, *(statement.binds if statement.is_stub else ())]:
                if finished := project.finished_in(exercise):
                    program.finished[exercise] = finished.path
                    further.append(finished)
            modules += [each for each in dict.fromkeys(further) if each not in modules]
    used = used_by([name], statements)
    numbers = {statement: number for number, statement in enumerate(statements)}
    program.used = frozenset(numbers[statement] for statement in used)
    definitions = [each for each in used if isinstance(each.node, Function | ast.ClassDef)]
    program.globals_read = frozenset(read for each in definitions for read in each.names.reads)
    program.reads_own_name = not entry.is_notebook and entry.mentions("__name__")
    program.files = _placed(files, entry, statements)
    own = {stem_of(part) for path in program.files for part in path.split("/")}
    others = {name: use for name, use in _library_use(libraries, used).items() if name not in own}
    return Build(program, statements, used, others)


def _compiled(statement: Statement, libraries: Mapping[str, str]) -> CompiledStatement:
    first_line = statement.cell.lines[statement.node.lineno - 1].strip()
    is_plain_import = isinstance(statement.node, Import) and "*" not in statement.binds
    return CompiledStatement(
        code=statement.bytecode,
        description=f"{statement.place}: {first_line[:DESCRIPTION_LENGTH]}",
        binds=statement.binds,
        problem=statement.problem and str(statement.problem),  # a child has no `ProblemAtLine`
        is_declaration=statement.is_declaration,
        is_stub=statement.is_stub,
        library=next(iter(libraries.values()), None) if is_plain_import else None,
    )


def _imports(
    project: Project, statement: Statement
) -> tuple[dict[ImportKey, Target], dict[str, str]]:
    """Return its imports of the student's files, and the library behind each other name."""
    targets: dict[ImportKey, Target] = {}
    libraries = {}
    for node in statement.names.imports:
        for alias in node.names:
            key: ImportKey = (0, alias.name, None)
            if isinstance(node, ast.ImportFrom):
                key = (node.level, node.module or "", alias.name)
            if target := project.target(statement.module, node, alias):
                targets[key] = target
            elif not key[0]:
                libraries[bound_by(node, alias)] = key[1].partition(".")[0]
    return targets, libraries


def _library_use(
    libraries: Mapping[Statement, Mapping[str, str]], used: list[Statement]
) -> dict[str, bool]:
    needed = {library for statement in used for library in libraries[statement].values()}
    return {name: name in needed for each in libraries.values() for name in each.values()}


def _placed(
    files: Mapping[str, bytes], entry: Module, statements: list[Statement]
) -> dict[str, bytes]:
    """Return the files where they were handed in, and wherever else the code may look for them."""
    placed = dict(files)
    if entry.folder:  # the code ran either in its own folder or in the top one
        inside = f"{entry.folder}/"
        placed |= {n.removeprefix(inside): files[n] for n in files if n.startswith(inside)}
    # An upload of single files loses their folders.
    data = {posixpath.basename(name): files[name] for name in files if kind_of(name) == "data"}
    for statement in statements if data else ():
        for text in sorted(statement.names.strings):
            asked = posixpath.normpath(text[:MAX_PATH_LENGTH].replace("\\", "/"))
            if (content := data.get(posixpath.basename(asked))) is not None:
                for place in (asked, posixpath.join(statement.module.folder, asked)):
                    if not leads_outside(place):
                        placed.setdefault(posixpath.normpath(place), content)
    return placed
