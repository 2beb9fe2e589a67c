"""The reference, from which functions and classes are built, as written or with edits."""

from __future__ import annotations
import __future__

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice, permutations
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

from ..errors import CourseError
from .deciding.flow import CodeFlow
from .deciding.rewriting import HOOKS, replayable
from .deciding.spelling import DRAWS
from .edits import (
    CACHED_TREES,
    Change,
    EditError,
    Edits,
    Rewrite,
    Substitute,
    TextEdit,
    names_in,
    rewritten,
)
from .local_names import standardised
from .loop_limit import bounded, count_iterations
from .modules import Definition, Module, Subject
from .vocabulary import Vocabulary

__all__ = ["Definition", "EditError", "Edits", "Module", "Reference"]

# Rewrites that do not compose in the order given may do so in another. This is all orders of four.
MAX_ORDERS = 24
# All files share one namespace once built, so this stands for `import util`: `util.x` reads `x`.
_SIBLING = '{0} = type("{0}", (), {{"__getattr__": lambda _, name: globals()[name]}})()'


class EditedStatement(NamedTuple):
    """A top-level statement after the edits."""

    tree: ast.Module
    text: str | None  # None once the tree has been rewritten


class Reference:
    """The solutions in reference/, as modules that are read and never imported."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        paths = {path.stem: path for path in sorted(folder.glob("*.py"))}
        self.modules = {stem: Module(path, paths.keys() - {stem}) for stem, path in paths.items()}
        # The top-level functions and classes, any of which may be an exercise.
        self.functions = {
            name: (module, definition.node)
            for module in self.modules.values()
            for name, definition in module.definitions.items()
            if isinstance(definition.node, Subject)
        }

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The names that mistakes and readings share."""
        return Vocabulary(self.folder)

    def files(self) -> dict[str, bytes]:
        """Return the whole reference, as if it were handed in."""
        return {module.path.name: module.path.read_bytes() for module in self.modules.values()}

    def function(
        self, name: str, edits: Edits = (), *, may_hang: bool = False, ties: bool = True
    ) -> Callable[..., Any]:
        """Build a function or class of the reference, with these edits.

        Only what it uses is run, so an import that serves annotations is free. A replay can follow
        its draws, and with `ties` its tie-breaks. With `may_hang`, an endless loop raises
        EndlessError.
        """
        from ..checks.replaying import hooks  # loads numpy, which reading a course must not

        namespace: dict[str, Any] = {"__name__": __name__, HOOKS: hooks}
        stoppable = bounded(namespace, name) if may_hang else None
        for code in _codes(self, name, tuple(edits), may_hang, ties):
            exec(code, namespace)
        return stoppable or namespace[name]

    def source(self, name: str, edits: Edits = ()) -> str:
        """Return the function and all that it uses, as one file that could be handed in."""
        texts = (part.text or ast.unparse(part.tree) for part in self.parts(name, edits).values())
        return "\n\n".join(["from __future__ import annotations", *texts]) + "\n"

    def parts(self, name: str, edits: Edits = ()) -> dict[Definition, EditedStatement]:
        """Return each statement that the edited function needs, in an order that runs.

        Functions are substituted first, then text is replaced, and then trees are rewritten.
        Raises EditError unless every edit can be made, and SyntaxError if one breaks the code.
        """
        substitutes = [edit for edit in edits if isinstance(edit, Substitute)]
        texts = [edit for edit in edits if isinstance(edit, tuple)]
        rewrites = [edit for edit in edits if isinstance(edit, Rewrite)]
        errors = []
        for order in islice(permutations(rewrites), MAX_ORDERS):
            try:
                return _Builder(self, substitutes, texts, order).build(name)
            except EditError as error:
                errors.append(str(error))
        raise EditError(errors[0])

    def resolve(self, name: str, module: Module) -> Definition | None:
        """Return what a global name means in that module."""
        if found := self._defined_or_imported(name, module, set()):
            return found
        # An edit may call a function that the unedited module had no need to import.
        return self.functions[name][0].definitions[name] if name in self.functions else None

    def _defined_or_imported(
        self, name: str, module: Module, seen: set[Module]
    ) -> Definition | None:
        seen.add(module)
        if name in module.imported_modules:
            return _stand_in(name, module)
        if name in module.definitions and name not in module.imported:
            return module.definitions[name]
        for stem in [module.imported.get(name, ""), *reversed(module.star_imports)]:
            sibling = self.modules.get(stem)
            if sibling is None or sibling in seen:
                continue
            if found := self._defined_or_imported(name, sibling, seen):
                return found
        return None


class _Builder:
    """Edits a function, and each statement that it then turns out to need."""

    def __init__(
        self,
        reference: Reference,
        substitutes: Sequence[Substitute],
        texts: Sequence[TextEdit],
        rewrites: Sequence[Rewrite],
    ) -> None:
        self._reference, self._texts, self._rewrites = reference, texts, rewrites
        self._substitutes = {each.name: each.definition for each in substitutes}
        if len(self._substitutes) < len(substitutes):
            raise EditError("two functions cannot both take the place of one")
        self._seen: dict[str, Definition] = {}
        self._parts: dict[Definition, EditedStatement] = {}
        self._replaced: set[str] = set()
        self._matched: list[set[Change]] = [set() for _ in rewrites]

    def build(self, name: str) -> dict[Definition, EditedStatement]:
        self._visit(name, self._reference.functions[name][0].definitions[name])
        unused = [each for each in self._substitutes if each not in self._seen]
        unused += [old for old, _ in self._texts if old not in self._replaced]
        for rewrite, matched in zip(self._rewrites, self._matched, strict=True):
            unused += [c.old for c in rewrite.changes if c not in matched and not c.optional]
        if unused:
            raise EditError(f"{name} has no `{unused[0]}` to replace")
        return self._parts

    def _visit(self, name: str, definition: Definition) -> None:
        if name in self._seen:
            first = self._seen[name]
            if first.text != definition.text and ast.dump(first.node) != ast.dump(definition.node):
                raise CourseError(f"{definition.module.path}: {name}: another file has one too")
            return
        self._seen[name] = definition
        definition = self._substitutes.get(name, definition)
        part = self._edit(name, definition)
        for used in _used_names(_compile(part.tree, definition.module.path, counting=False)):
            found = self._reference.resolve(used, definition.module)
            # `self.update` is no use of a function called `update`.
            if found and used in names_in(part.tree):
                self._visit(used, found)
                if stem := found.module.imported_modules.get(used):
                    self._visit_members(used, stem, part.tree)
        self._parts[definition] = part

    def _visit_members(self, alias: str, stem: str, tree: ast.Module) -> None:
        """Visit what the code reads from a sibling module, such as `util.Counter`."""
        sibling = self._reference.modules.get(stem)
        for node in ast.walk(tree):
            match node:
                case ast.Attribute(ast.Name(owner), member) if owner == alias and sibling:
                    if found := self._reference.resolve(member, sibling):
                        self._visit(member, found)

    def _edit(self, name: str, definition: Definition) -> EditedStatement:
        text = definition.text
        if name in self._substitutes and isinstance(definition.node, Subject):
            text = re.sub(rf"\b(def|class) {definition.node.name}\b", rf"\1 {name}", text, count=1)
        for old, new in self._texts:
            if old in text:
                self._replaced.add(old)
                text = text.replace(old, new)
        written = _parse(text, definition.module.path, definition.line)
        if not self._rewrites:
            return EditedStatement(written, text)
        listed = (
            () if name in self._substitutes else self._reference.vocabulary.locals.get(name, ())
        )
        tree = original = _standardised(written, listed)
        for rewrite, matched in zip(self._rewrites, self._matched, strict=True):
            tree, changes = rewritten(tree, rewrite, original)
            matched |= changes
        return EditedStatement(written, text) if tree is original else EditedStatement(tree, None)


@lru_cache(maxsize=CACHED_TREES)
def _codes(
    reference: Reference, name: str, edits: Edits, may_hang: bool, ties: bool
) -> list[CodeType]:
    trees = {each: part.tree for each, part in reference.parts(name, edits).items()}
    if not may_hang or _is_rewritten(reference, name, ties):
        program = CodeFlow(list(trees.values()))
        is_rewritten = program.needs_rewriting(ties)
    elif is_rewritten := _draw_names(trees) != _draw_names_as_written(reference, name):
        # Mistakes are built by the thousand, so one is read only if it draws in a new way.
        program = CodeFlow(list(trees.values()))
        is_rewritten = program.has_ordinary_draws
    if is_rewritten:
        trees = {each: replayable(tree, program) for each, tree in trees.items()}
    return [_compile(tree, each.module.path, counting=may_hang) for each, tree in trees.items()]


@lru_cache(maxsize=CACHED_TREES)
def _is_rewritten(reference: Reference, name: str, ties: bool) -> bool:
    trees = [part.tree for part in reference.parts(name).values()]
    return CodeFlow(trees).needs_rewriting(ties)


def _draw_names(trees: dict[Definition, ast.Module]) -> set[str]:
    codes = (_compile(tree, each.module.path, counting=False) for each, tree in trees.items())
    return {name for code in codes for name in _used_names(code) if name in DRAWS}


@lru_cache(maxsize=CACHED_TREES)
def _draw_names_as_written(reference: Reference, name: str) -> set[str]:
    return _draw_names({each: part.tree for each, part in reference.parts(name).items()})


@lru_cache(maxsize=CACHED_TREES)
def _stand_in(name: str, module: Module) -> Definition:
    return Definition(module, ast.parse(_SIBLING.format(name)).body[0], is_import=True)


_standardised = lru_cache(maxsize=CACHED_TREES)(standardised)


@lru_cache(maxsize=CACHED_TREES)
def _parse(text: str, path: Path, line: int) -> ast.Module:
    return ast.parse("\n" * (line - 1) + text, str(path))


@lru_cache(maxsize=CACHED_TREES)
def _compile(tree: ast.Module, path: Path, counting: bool) -> CodeType:
    if counting:
        counted = count_iterations(tree)
        if counted is tree:
            return _compile(tree, path, counting=False)
        tree = counted
    try:
        flags = __future__.annotations.compiler_flag
        return compile(tree, str(path), "exec", flags, dont_inherit=True)
    except (TypeError, ValueError) as error:  # as when a pattern assigns to a number
        raise SyntaxError(str(error)) from error


def _used_names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _used_names(constant)
