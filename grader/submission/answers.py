"""One student's work, and the answer that it holds to each exercise."""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial

from ..errors import UngradableError
from ..sandbox.program import Program
from .building import build
from .cells import read_cells
from .effort import Effort
from .files import kind_of, stem_of
from .modules import Module, Statement
from .names import Function
from .project import Project

_DEFINED = re.compile(r"^[ \t]*def\s+(\w+)|^(\w+)\s*=\s*lambda\b", re.MULTILINE)


@dataclass
class Answer:
    file: str  # "td_control.py" or "hw.ipynb, cell 7"
    line: int
    code: str
    started: bool  # False for an untouched stub
    problem: str | None  # for the student, when its file or cell does not compile or decode
    _build: Callable[[], Program] = field(repr=False, compare=False)
    parameters: list[str] = field(default_factory=list)  # if it is a plain `def`

    @cached_property
    def program(self) -> Program:
        return self._build()


class Submission:
    """`expected` maps each function of the course to the stem of its usual file.

    `notes` (for the student) and `flags` (for the instructor) grow as `find` is called.
    Files are parsed on demand, so `find` and `Answer.program` may raise UngradableError too.
    """

    def __init__(self, files: Mapping[str, bytes], expected: Mapping[str, str]) -> None:
        self.notes: list[str] = []
        self.flags: list[str] = []
        self._answers: dict[str, Answer | None] = {}
        self._effort = Effort()
        files = _unwrapped(files)
        self._data = {name: content for name, content in files.items() if kind_of(name) == "data"}
        modules, unreadable = [], []
        for name, content in files.items():
            is_package_mark = stem_of(name) == "__init__" and not content.strip()
            if kind_of(name) not in (None, "data") and not is_package_mark:
                try:
                    with self._effort.spending():
                        modules += _modules(name, content, files)
                except UngradableError as error:
                    unreadable.append(str(error))
        if not any(_has_code(module) for module in modules):
            raise UngradableError(
                " ".join(unreadable[:5])
                or "No Python code was found. Hand in .py files or notebooks, or a zip of them."
            )
        self.notes += unreadable
        self.flags += unreadable
        self._project = Project(modules, expected)

    def find(self, name: str) -> Answer | None:
        """The definition that counts, or None if there is none."""
        if name not in self._answers:
            with self._effort.spending():
                self._answers[name] = self._find(name)
        return self._answers[name]

    def near_misses(self, name: str) -> list[str]:
        """Functions that the student may have meant by this name, likeliest first."""
        import difflib

        defined = {
            (found := match[1] or match[2]).lower(): found
            for module in self._project.modules
            for cell in module.cells
            for match in _DEFINED.finditer(cell.text)
        }
        others = [key for key, found in defined.items() if found not in self._project.expected]
        return [defined[key] for key in difflib.get_close_matches(name.lower(), others, cutoff=0.7)]

    def is_nested(self, name: str) -> bool:
        """Whether there is an indented `def` of this name, as in a class."""
        nested = re.compile(rf"^[ \t]+def +{re.escape(name)}\b", re.MULTILINE)
        return any(nested.search(c.text) for module in self._project.modules for c in module.cells)

    def _find(self, name: str) -> Answer | None:
        offers = self._project.answers(name)
        if not offers:
            return self._hidden_by_error(name)
        module, chosen = offers[0]
        self._report_rivals(name, chosen, [definition for _, definition in offers[1:]])
        for later in chosen.module.binders.get(name, []):
            if later.problem and not chosen.problem and later.index > chosen.index:
                self.notes.append(
                    f"`{name}` was taken from {chosen.cell.label}, "
                    f"since a later version does not compile.\n{later.problem}"
                )
        program = partial(self._build, module, name)
        node, started = chosen.node, not chosen.is_stub
        parameters = [each.arg for each in node.args.args] if isinstance(node, Function) else []
        return Answer(
            chosen.cell.label,
            node.lineno,
            chosen.code,
            started,
            chosen.problem,
            program,
            parameters,
        )

    def _build(self, module: Module, name: str) -> Program:
        with self._effort.spending():
            return build(self._project, module, name, self._data)

    def _hidden_by_error(self, name: str) -> Answer | None:
        """A definition in a cell so broken that not even its likeness was made out."""
        for module in self._project.modules:
            for cell, problem in module.broken() if module.mentions(name) else ():
                if found := re.search(rf"def\s+{re.escape(name)}\b.*", cell.text):
                    line = cell.text.count("\n", 0, found.start()) + 1
                    program = partial(self._build, module, name)
                    return Answer(cell.label, line, found[0], True, problem, program)
        return None

    def _report_rivals(self, name: str, chosen: Statement, others: list[Statement]) -> None:
        rivals = {
            other.cell.label: None
            for other in others
            if other is not chosen and not other.is_unfinished and not other.is_import
            if _essence(other) != _essence(chosen)
        }
        if rivals:
            message = (
                f"`{name}` has different answers in {chosen.cell.label} and in "
                f"{' and '.join(rivals)}. The one in {chosen.cell.label} was graded."
            )
            self.notes.append(message)
            self.flags.append(message)


def _unwrapped(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files in order, less the folders that wrap all the code."""
    folders = [name.split("/")[:-1] for name in files if kind_of(name) in ("py", "ipynb")]
    wrapper = "".join(f"{part}/" for part in posixpath.commonprefix(folders))
    return {name.removeprefix(wrapper): files[name] for name in sorted(files)}


def _modules(name: str, content: bytes, files: Mapping[str, bytes]) -> list[Module]:
    """The file, and those that its `%%writefile` cells would write."""
    cells = read_cells(name, content)
    modules = [Module(name, [cell for cell in cells if not cell.writes])]
    written = {cell.writes: cell for cell in cells if cell.writes}
    for target, cell in written.items():
        if kind_of(target) == "py":
            path = posixpath.join(posixpath.dirname(name), target)
            modules.append(Module(f"{name}/{target}" if path in files else path, [cell]))
    return modules


def _has_code(module: Module) -> bool:
    return any(re.search(r"^[ \t]*[^#\s]", cell.text, re.MULTILINE) for cell in module.cells)


def _essence(definition: Statement) -> list[str]:
    """What two copies of one answer share, whatever their comments, docstrings and layout."""
    node = definition.node
    if definition.problem:
        return definition.code.split()
    if not isinstance(node, Function):
        return [ast.dump(node)]
    body = node.body[ast.get_docstring(node) is not None :]
    return [*(argument.arg for argument in node.args.args), *map(ast.dump, body)]
