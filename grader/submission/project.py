"""Follows names across a student's files: what an import means, and which definition counts."""

from __future__ import annotations

import ast
import posixpath
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..sandbox.program import PACKAGE_FILE
from .files import kind_of
from .modules import Module, Statement, plain_stem
from .names import Import, bound_by
from .time_limit import check_reading_time

_LIBRARIES = sys.stdlib_module_names | {
    *("numpy", "gymnasium", "gym", "scipy", "matplotlib", "pandas", "tqdm", "grader")
}


@dataclass(frozen=True)
class Target:
    """Where an import leads: to a name in one of the student's files, or to the file itself."""

    module: Module
    name: str | None = None


class Project:
    """All of a student's files. `expected` has the stem of each exercise's usual file."""

    def __init__(self, modules: list[Module], expected: Mapping[str, str]) -> None:
        self.modules, self.expected = modules, expected
        self._answers: dict[str, list[tuple[Module, Statement]]] = {}
        self._definitions: dict[tuple[Module, str], Statement | None] = {}
        self._binders: dict[tuple[Module, str], list[Statement]] = {}

    def answers(self, name: str) -> list[tuple[Module, Statement]]:
        """Return each file that offers the function, with its definition, best first."""
        if name not in self._answers:
            usual = self.expected.get(name, "")

            def rank(offer: tuple[Module, Statement]) -> tuple[object, ...]:
                module, definition = offer
                return (
                    definition.is_stub,
                    definition.is_import,
                    definition.is_unfinished,
                    len(definition.unwritten_methods),
                    # `sarsa = results[0]` in a script of plots answers nothing.
                    not definition.defines_function and module.plain_stem != plain_stem(usual),
                    module.plain_stem != plain_stem(usual),
                    definition.problem is not None,
                    posixpath.basename(module.folder).lower() != "exercises",
                    module.stem != usual,
                    definition.module is not module,
                    module.path.count("/"),
                    len(module.path),
                    module.path,
                )

            offers = []
            for module in self.modules:
                at_home = module.plain_stem == plain_stem(usual)
                if at_home or module.mentions(name):
                    definition = self.definition(module, name)
                    # An import that leads nowhere is only an answer in the exercise's own file.
                    if definition and (at_home or not definition.is_import):
                        offers.append((module, definition))
            self._answers[name] = sorted(offers, key=rank)
        return self._answers[name]

    def definition(self, module: Module, name: str) -> Statement | None:
        """Return the statement that gives the name its last value, in whichever file it is."""
        if (module, name) not in self._definitions:
            self._definitions[module, name] = None  # for files that import it from each other
            binders = self.binders(module, name)
            self._definitions[module, name] = self._origin(binders[-1], name) if binders else None
        return self._definitions[module, name]

    def binders(self, module: Module, name: str) -> list[Statement]:
        """Return the statements that bind the name, less those that would hide a better one."""
        if (module, name) not in self._binders:
            found = module.binders.get(name, [])
            # Stored first, so that files which import one another in a circle come to an end.
            self._binders[module, name] = [s for s in found if not s.is_import]
            stars = [s for s in module.binders.get("*", []) if self._star_defines(s, name)]
            found = sorted(found + stars, key=lambda statement: statement.index)
            if len(found) > 1:
                found = self._best(found, name)
            self._binders[module, name] = found
        return self._binders[module, name]

    def _best(self, binders: list[Statement], name: str) -> list[Statement]:
        def flaws(statement: Statement) -> tuple[bool, ...]:
            origin = self._origin(statement, name)
            return (
                origin.is_stub or origin.is_import,
                origin.is_stub,
                statement.problem is not None,
                statement.guard is not None,
                not origin.defines_function,  # as in the slip `sarsa = sarsa(env, ...)`
            )

        least = min(map(flaws, binders))
        return [statement for statement in binders if flaws(statement) == least]

    def _origin(self, statement: Statement, name: str) -> Statement:
        for module, there in self._sources(statement, name) if statement.is_import else ():
            return self.definition(module, there) or statement
        return statement

    def _star_defines(self, statement: Statement, name: str) -> bool:
        return any(self.binders(*source) for source in self._sources(statement, name))

    def _sources(self, statement: Statement, name: str) -> Iterator[tuple[Module, str]]:
        """Yield the student's files from which it imports the name, with the name there."""
        for node in statement.names.imports:
            for alias in node.names:
                if bound_by(node, alias) in (name, "*"):
                    target = self.target(statement.module, node, alias, anywhere=False)
                    if target and (target.name or alias.name == "*"):
                        yield target.module, target.name or name

    def finished_in(self, name: str) -> Module | None:
        """Return the file that defines the exercise's answer, unless there is only a stub."""
        for module, definition in self.answers(name)[:1] if name in self.expected else ():
            if not (definition.is_import or definition.is_stub):
                return definition.module if name in definition.binds else module
        return None

    def package_of(self, module: Module) -> Module | None:
        """Return the `__init__.py` that Python would run before importing the file."""
        folder = module.folder
        if posixpath.basename(module.path) == PACKAGE_FILE:
            folder = posixpath.dirname(folder)
        path = f"{folder}/{PACKAGE_FILE}"
        return next((each for each in self.modules if each.path == path), None)

    def target(
        self, importer: Module, node: Import, alias: ast.alias, anywhere: bool = True
    ) -> Target | None:
        """Return where the import leads in the student's files, or None for a library.

        With `anywhere`, an exercise is found in whichever file it is.
        """
        if isinstance(node, ast.Import):
            wanted = re.escape(alias.asname or alias.name) + r"\.(\w+)"
            files = self._files(importer, alias.name, 0)
            for module, certain in files:
                used = (name for cell in importer.cells for name in re.findall(wanted, cell.text))
                if certain or any(self._defines(module, name) for name in used):
                    return Target(module)
            return None
        name, dotted = alias.name, node.module or ""
        files = self._files(importer, dotted, node.level)
        if name == "*":
            return next((Target(module) for module, certain in files if certain), None)
        for module, certain in files:
            if self.binders(module, name) if certain else self._defines(module, name):
                return Target(module, name)
        for module, certain in self._files(importer, f"{dotted}.{name}".lstrip("."), node.level):
            if certain:
                return Target(module)
        if anywhere and dotted.split(".")[0] != "reference" and (other := self.finished_in(name)):
            return Target(other, name)
        return next((Target(module, name) for module, certain in files if certain), None)

    @staticmethod
    def _defines(module: Module, name: str) -> bool:
        return any(not statement.is_import for statement in module.binders.get(name, []))

    def _files(self, importer: Module, dotted: str, level: int) -> list[tuple[Module, bool]]:
        """Return the files that the name may mean, nearest first, and whether no library could."""
        check_reading_time()
        parts = dotted.split(".")
        base = importer.folder
        for _ in range(level - 1):
            base = posixpath.dirname(base)
        beside = posixpath.join(base, *parts[:-1])
        library = not level and parts[0] in _LIBRARIES
        if dotted:
            stem = plain_stem(parts[-1])
            files = [module for module in self.modules if module.plain_stem == stem]
        else:
            files = []
        # The top folder's name is lost or changed in handing in, so any name may mean it.
        if not files and not library and (not dotted or len(parts) == 1):
            package = posixpath.join(base, PACKAGE_FILE)
            inits = [m for m in self.modules if m.path == package and m is not importer]
            return [(module, not dotted or dotted == "exercises") for module in inits]
        files.sort(
            key=lambda module: (
                kind_of(module.path) != "py",
                module.folder not in (beside, posixpath.join(beside, parts[-1])),
                not f"/{module.folder}".endswith("/".join(["", *parts[:-1]])),
                -len(posixpath.commonprefix([module.folder, importer.folder])),
                module.stem != parts[-1],
                module.path,
            )
        )
        return [(module, not library) for module in files if module is not importer]
