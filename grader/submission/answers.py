"""One student's work, and the answer that it holds to each exercise."""

from __future__ import annotations

import ast
import copy
import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from ..errors import UngradableError
from ..sandbox.program import Program
from .building import Build, build
from .cells import Cell, definitions_in_text, python_cell, read_cells
from .expected import Expected
from .files import kind_of, leads_outside, stem_of
from .modules import Module, Statement, plain_stem
from .names import Function
from .project import Project
from .starters import Repair
from .time_limit import ReadingTime, TooSlowError

KERNEL = "kernel.ipynb"  # the name under which a kernel's history is read
MAX_GUESSES = 3
UNREADABLE_SHOWN = 5
NEAR_MISS = 0.7  # the least similarity of two names, by difflib, for one to be suggested

_DEFINED = re.compile(r"^[ \t]*(?:def|class)\s+(\w+)|^(\w+)\s*=\s*lambda\b", re.MULTILINE)


@dataclass
class Answer:
    """The definition that counts as a student's answer to one exercise."""

    file: str  # "td_control.py" or "hw.ipynb, cell 7"
    line: int
    code: str
    started: bool  # False for an untouched stub
    problem: str | None  # for the student, when it does not compile or its file does not decode
    _build: Callable[[], Build] = field(repr=False, compare=False)

    @cached_property
    def build(self) -> Build:
        """The answer's program and its statements, which are compiled on first use."""
        return self._build()

    @property
    def program(self) -> Program:
        """The answer as a child loads it."""
        return self.build.program


class Submission:
    """One student's work, in which answers are looked up by the exercise's name.

    `expected` maps each function of the course to the stem of its usual file.

    `notes` (for the student) and `flags` (for the instructor) grow as `find` is called.
    Files are parsed on demand, so `find` and `Answer.program` may raise UngradableError too.

    `history` is the label and text of each cell that a kernel has run. With it, only those cells
    offer answers, and the files are there to be imported and read.
    """

    def __init__(
        self,
        files: Mapping[str, bytes],
        expected: Mapping[str, str],
        history: Sequence[tuple[str, str]] = (),
        needs_code: bool = True,
    ) -> None:
        self.is_live = bool(history)
        self.notes: list[str] = []
        self.flags: list[str] = []
        self._answers: dict[str, Answer | None] = {}
        self._reading_time = ReadingTime()
        files = dict(files) if history else _unwrapped(files)
        self._files = {name: files[name] for name in files if kind_of(name) in ("data", "py")}
        self._notebooks = {name: files[name] for name in files if kind_of(name) == "ipynb"}
        with self._reading_time.spending():
            cells = [cell for entry in history if (cell := python_cell(*entry))]
        modules = self._modules(KERNEL, cells) if history else []
        unreadable = []
        for name, content in files.items():
            is_package_mark = stem_of(name) == "__init__" and not content.strip()
            if kind_of(name) not in (None, "data") and not is_package_mark:
                try:
                    with self._reading_time.spending():
                        modules += self._modules(name, read_cells(name, content))
                except TooSlowError:
                    raise  # the files that were read in time are not the whole work
                except UngradableError as error:
                    unreadable.append(str(error))
        self.has_code = any(_has_code(module) for module in modules)
        if not self.has_code and (needs_code or unreadable):
            raise UngradableError(
                " ".join(unreadable[:UNREADABLE_SHOWN])
                or "No Python code was found. Hand in .py files or notebooks, or a zip of them."
            )
        self.notes += unreadable
        self.flags += unreadable
        if isinstance(expected, Expected):
            modules += self._supplied(expected, modules)
            modules = [module.begun_from(expected.starters) for module in modules]
        self._project = Project(modules, expected)

    def find(self, name: str) -> Answer | None:
        """Return the definition that counts, or None if there is none."""
        if name not in self._answers:
            with self._reading_time.spending():
                self._answers[name] = self._find(name)
        return self._answers[name]

    def repaired(self, repair: Repair) -> Submission:
        """Return the same work, with that repair made to the code that it was given."""
        other = copy.copy(self)
        modules = [each.begun_from(each.starters, repair) for each in self._project.modules]
        other._project, other._answers = Project(modules, self._project.expected), {}
        other.notes, other.flags = [], []  # they have been told already
        return other

    def note(self, message: str, *, flag: bool = False) -> None:
        """Tell the student, and with `flag` the instructor too, unless they have been told."""
        for told in (self.notes, self.flags) if flag else (self.notes,):
            if message not in told:
                told.append(message)

    def guesses(self, name: str) -> list[Answer]:
        """Return the files that name the function in a string, and so may define it as they run."""
        with self._reading_time.spending():
            statements = [
                statement
                for module in self._offering()
                if module.mentions(name)
                for statement in module.statements
                if not statement.is_declaration and any(name in s for s in statement.names.strings)
            ]
        last = {statement.module: statement for statement in statements}
        return [self._answer(each.module, name, each) for each in last.values()][:MAX_GUESSES]

    def near_misses(self, name: str) -> list[str]:
        """Return the functions that the student may have meant by this name, likeliest first."""
        import difflib

        defined = {found.lower(): found for found in self.defined_names()}
        others = [key for key, found in defined.items() if found not in self._project.expected]
        close = difflib.get_close_matches(name.lower(), others, cutoff=NEAR_MISS)
        return [defined[key] for key in close]

    def defined_names(self) -> list[str]:
        """Return the names of all the functions in the work, at any depth."""
        cells = [cell for module in self._project.modules for cell in module.cells]
        matches = [match for cell in cells for match in _DEFINED.finditer(cell.text)]
        return list(dict.fromkeys(match[1] or match[2] for match in matches))

    def in_text_cell(self, name: str) -> str | None:
        """Return the Markdown or raw cell that seems to define the function, if any."""
        return self._in_text_cells.get(name)

    @cached_property
    def _in_text_cells(self) -> dict[str, str]:
        found = [definitions_in_text(*notebook) for notebook in self._notebooks.items()]
        return {name: label for each in found for name, label in each.items()}

    def is_nested(self, name: str) -> bool:
        """Return whether there is an indented `def` of this name, as in a class."""
        nested = re.compile(rf"^[ \t]+(def|class) +{re.escape(name)}\b", re.MULTILINE)
        return any(nested.search(c.text) for module in self._project.modules for c in module.cells)

    def _offering(self) -> list[Module]:
        """Return the files in which an answer may stand."""
        return self._project.modules[:1] if self.is_live else self._project.modules

    def _find(self, name: str) -> Answer | None:
        offers = [offer for offer in self._project.answers(name) if offer[0] in self._offering()]
        if not offers:
            return None
        module, chosen = offers[0]
        self._report_rivals(name, chosen, [definition for _, definition in offers[1:]])
        for later in chosen.module.binders.get(name, []):
            is_rewrite = later.index > chosen.index and later.defines_function
            if is_rewrite and later.problem and not chosen.problem:
                self.notes.append(
                    f"`{name}` was taken from {chosen.place}, "
                    f"since a later version does not compile.\n{later.problem}"
                )
        return self._answer(module, name, chosen)

    def _answer(self, module: Module, name: str, chosen: Statement) -> Answer:
        return Answer(
            chosen.cell.label,
            chosen.first_line,
            chosen.code,
            not chosen.is_stub,
            chosen.problem,
            partial(self._build, module, name),
        )

    def _build(self, module: Module, name: str) -> Build:
        with self._reading_time.spending():
            return build(self._project, module, name, self._files)

    def _modules(self, name: str, cells: list[Cell]) -> list[Module]:
        """Return the file, and those that its `%%writefile` cells would write."""
        modules = [Module(name, [cell for cell in cells if not cell.writes])]
        written = {cell.writes: cell for cell in cells if cell.writes}
        for target, cell in written.items():
            path = posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
            if kind_of(target) == "py":
                modules.append(Module(f"{name}/{target}" if path in self._files else path, [cell]))
            if not leads_outside(path):
                self._files.setdefault(path, cell.text.lstrip("\n").encode())
        return modules

    def _supplied(self, expected: Expected, own: list[Module]) -> list[Module]:
        """Return the given files that the work needs, directly or not, and does not hold."""
        given, starters = expected.given, expected.starters
        held = {module.plain_stem for module in own if not module.is_notebook}
        missing = [name for name in given if plain_stem(stem_of(name)) not in held]
        modules = list(own)
        for module in modules:  # grows as it is walked
            code = "\n".join(cell.text for cell in module.cells) if missing else ""
            needed = [n for n in missing if stem_of(n) in code or starters.needs(code, stem_of(n))]
            for name in needed:
                missing.remove(name)
                self._files[name] = given[name]
                modules.append(Module(name, read_cells(name, given[name])))
        return modules[len(own) :]

    def _report_rivals(self, name: str, chosen: Statement, others: list[Statement]) -> None:
        rivals = {
            other.cell.label: None
            for other in others
            if other is not chosen and not (other.is_stub or other.is_unfinished or other.is_import)
            if _essence(other) != _essence(chosen)
        }
        if rivals:
            message = (
                f"`{name}` has different answers in {chosen.cell.label} and in "
                f"{' and '.join(rivals)}. The one in {chosen.cell.label} was graded."
            )
            self.note(message, flag=True)


def _unwrapped(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return the files in order, less the folders that wrap all the code."""
    folders = [name.split("/")[:-1] for name in files if kind_of(name) in ("py", "ipynb")]
    wrapper = "".join(f"{part}/" for part in posixpath.commonprefix(folders))
    return {name.removeprefix(wrapper): files[name] for name in sorted(files)}


def _has_code(module: Module) -> bool:
    return any(re.search(r"^[ \t]*[^#\s]", cell.text, re.MULTILINE) for cell in module.cells)


def _essence(definition: Statement) -> list[str]:
    """Return what two copies of one answer share, whatever their comments and layout."""
    node = definition.node
    if definition.problem:
        return definition.code.split()
    if not isinstance(node, Function):
        return [ast.dump(node)]
    body = node.body if ast.get_docstring(node) is None else node.body[1:]
    return [*(argument.arg for argument in node.args.args), *map(ast.dump, body)]
