"""Compiles the statements that one function needs into a `Program`."""

from __future__ import annotations

import ast
import marshal
import posixpath
import re
from collections.abc import Mapping
from fnmatch import fnmatchcase

from ..sandbox.program import ImportKey, Program, Step, Unit
from .effort import check_effort
from .files import leads_outside
from .modules import Module, Statement
from .project import Project
from .slicing import Slice
from .syntax import compile_nodes


def build(project: Project, entry: Module, name: str, data: Mapping[str, bytes]) -> Program:
    needed = Slice(project, entry, name)
    program = Program(name, entry.path)
    for module in sorted(needed.names, key=lambda module: module.path):
        unit = program.units[module.path] = Unit(sorted(needed.names[module]))
        for statement in module.statements:
            if statement in needed.statements:
                unit.steps.append(len(program.steps))
                program.steps.append(_step(statement))
                program.text += f"{statement.code}\n"
                program.sources[statement.cell.label] = statement.cell.lines
                unit.imports.update(_imports(project, statement))
                program.files.update(_data_named(statement, data))
            elif _is_action(statement):
                program.left_out.append(statement.place)
        unit.problems = {
            needed_name: problem
            for cell, problem in module.broken()
            for needed_name in unit.names
            if re.search(rf"\b{re.escape(needed_name)}\b", cell.text)
        }
    for (module, stub), other in needed.stand_ins.items():
        program.units[module.path].stand_ins[stub] = other.path
    return program


def _step(statement: Statement) -> Step:
    first_line = statement.cell.lines[statement.node.lineno - 1].strip()
    code = b""
    if not statement.problem:
        code = marshal.dumps(compile_nodes([statement.node], statement.cell))
    return Step(
        code=code,
        description=f"{statement.place}: {first_line[:100]}",
        binds=sorted(statement.binds),
        is_import=bool(statement.names.now.imports),
        problem=statement.problem,
    )


def _imports(project: Project, statement: Statement) -> dict[ImportKey, tuple[str, str | None]]:
    found: dict[ImportKey, tuple[str, str | None]] = {}
    for node in statement.names.now.imports + statement.names.later.imports:
        for alias in node.names:
            if target := project.target(statement.module, node, alias):
                key: ImportKey = (0, alias.name, None)
                if isinstance(node, ast.ImportFrom):
                    key = (node.level, node.module or "", alias.name)
                found[key] = (target.module.path, target.name)
    return found


def _data_named(statement: Statement, data: Mapping[str, bytes]) -> dict[str, bytes]:
    """Data files under the paths by which the code may ask for them. A folder's ends in a slash."""
    home, names = statement.module.folder, statement.names
    reads_place = home and ("__file__",) in names.now.reads | names.later.reads
    found = {f"{home}/": b""} if reads_place else {}
    for text in sorted(names.strings) if data else ():
        asked = posixpath.normpath(text.replace("\\", "/"))
        check_effort()
        # A pattern for `glob` needs the files that it matches, where they are.
        is_pattern = bool(re.search(r"[*?].*[./]|/.*[*?]", asked))
        wanted = posixpath.basename(asked)
        for path, content in data.items():
            name, beside = posixpath.basename(path), path.removeprefix(f"{home}/")
            if name == wanted or (is_pattern and fnmatchcase(name, wanted.replace("[", "[[]"))):
                found[path] = found[beside] = content
                if not is_pattern and not leads_outside(asked):
                    for place in (asked, posixpath.join(home, asked)):  # here, or by `__file__`
                        found.setdefault(place, content)
            elif f"{asked}/".startswith(folder := f"{posixpath.dirname(beside)}/") and folder[1:]:
                found[folder] = b""  # the code may write there
    return found


def _is_action(statement: Statement) -> bool:
    """Whether a student might wonder why it did not run."""
    if statement.problem or statement.script_only or statement.is_import:
        return False
    return not hasattr(statement.node, "decorator_list") and bool(statement.names.now.calls)
