"""Cuts the withheld checks from a checks.py, with all the code that only they use."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..checks import Check
from ..errors import CourseError
from ..submission.names import Function, Import, bindings, bound_by, names_in, split_import

WITHHELD = "withheld"
# Within these, what a withheld check is made of cannot be told from the rest.
_NESTING = (Function, ast.ClassDef, ast.Lambda, ast.For, ast.While, ast.If, ast.With, ast.Try)
_COMPREHENSIONS = (ast.ListComp, ast.DictComp, ast.SetComp, ast.GeneratorExp)


class Cut(NamedTuple):
    """What is left of a checks.py, and the names of other modules that only withheld code used."""

    source: str
    imported: set[tuple[str, str]]  # each a module and a name in it


def without_withheld(source: str, path: Path) -> Cut:
    """Return the source less its withheld checks. Comments go too, since they may describe them."""
    tree = ast.parse(source)
    if not any(_is_named(node) for node in ast.walk(tree)):
        return Cut(source, set())
    statements = [part for node in tree.body for part in split_import(node)]
    before = _imported(statements)
    for statement in statements:
        _refuse_nested(statement, path)
    remover = _Remover()
    left = [*filter(None, map(remover.statement, statements))]
    secret = _needed(left, _reads(remover.removed))
    public = _needed(left, {"CHECKS"})
    while True:  # a statement that binds nothing, such as an `assert`, goes with what it reads
        gone = {name for each in secret - public for name in bindings(each)}
        gone -= {name for each in public for name in bindings(each)}
        readers = {each for each in left if names_in(each).reads & (gone | remover.names)}
        if readers - public <= secret:
            break
        secret |= readers - public
    kept = [each for each in left if each in public or not (each in secret or _is_text(each))]
    text = "\n\n".join(map(ast.unparse, kept)) + "\n"
    return Cut(text, before - _imported(kept))


def refuse_traces(
    checks: Sequence[Check], cut: Cut, files: Mapping[str, bytes], folder: Path
) -> None:
    """Raise if `files`, an assignment's Python files in the kit, hold part of a withheld check."""
    for module, name in sorted(cut.imported):
        if f"{module}.py" in files:
            raise CourseError(
                f"{folder / module}.py goes into the kit, and has {name}, which only a withheld "
                "check uses. Move that to a file which only withheld checks import."
            )
    names = {check.name for check in checks if check.is_withheld}
    names -= {check.name for check in checks if not check.is_withheld}
    for file, content in files.items():
        for node in ast.walk(ast.parse(content)):
            text = node.value if isinstance(node, ast.Constant) else None
            if isinstance(text, str) and (title := _title(text)) in names:
                raise CourseError(
                    f'{folder / file}: the check "{title}" is withheld, but would stay in the kit, '
                    "since other code needs the statement that makes it. Make it inside "
                    "`withheld(...)`, or in a statement of its own."
                )


class _Remover(ast.NodeTransformer):
    """Takes out `withheld(...)`, and each later use of a name that holds nothing else."""

    def __init__(self) -> None:
        self.removed: list[ast.AST] = []
        self.names: set[str] = set()

    def statement(self, node: ast.stmt) -> ast.stmt | None:
        match node:
            case ast.FunctionDef(decorator_list=decorators) if any(map(_is_named, decorators)):
                pass
            case ast.Assign(value=value) | ast.AnnAssign(value=value) if (
                self._is_withheld(value) and not names_in(node).changes
            ):
                pass
            case ast.Expr(
                ast.Call(ast.Attribute(attr="append" | "extend" | "insert"), [*_, last])
            ) if self._is_withheld(last):
                self.removed.append(last)
                return None
            case _:
                is_changed = self.names & {*bindings(node), *names_in(node).changes}
                if is_changed or isinstance(node, Function | ast.ClassDef):
                    self.removed += [node] if is_changed else []
                    return None if is_changed else node
                visited: ast.stmt = self.visit(node)
                return visited
        self.removed.append(node)
        self.names.update(bindings(node))
        return None

    def visit(self, node: ast.AST) -> Any:
        if self._is_withheld(node):
            self.removed.append(node)
            return ast.List([], ast.Load())
        if isinstance(node, ast.List | ast.Tuple | ast.Call):
            items = node.args if isinstance(node, ast.Call) else node.elts
            self.removed += filter(self._is_withheld, items)
            items[:] = [each for each in items if not self._is_withheld(each)]
        return self.generic_visit(node)

    def _is_withheld(self, node: ast.AST | None) -> bool:
        match node:
            case ast.Call(ast.Name("group") | ast.Attribute(attr="group"), [_, checks, *_]):
                members = checks.elts if isinstance(checks, ast.List | ast.Tuple) else [checks]
                return all(map(self._is_withheld, members))
            case ast.Call(function):
                return _is_named(function)
            case ast.Starred(value) | ast.Subscript(value):
                return self._is_withheld(value)
        return isinstance(node, ast.Name) and node.id in self.names


def _is_named(node: ast.AST) -> bool:
    return WITHHELD in (getattr(node, "id", None), getattr(node, "attr", None))


def _refuse_nested(statement: ast.stmt, path: Path) -> None:
    for outer in ast.walk(statement):
        if isinstance(outer, (_NESTING, _COMPREHENSIONS)):
            allowed = getattr(outer, "decorator_list", []) if outer is statement else []
            for node in ast.walk(outer):
                if isinstance(node, ast.expr) and _is_named(node) and node not in allowed:
                    raise CourseError(
                        f"{path}, line {node.lineno}: in a function, loop or other block, what "
                        "`withheld` hides cannot be cut from the kit. Use it at the top level, "
                        "around the whole list."
                    )


def _needed(statements: Sequence[ast.stmt], roots: Iterable[str]) -> set[ast.stmt]:
    """Return the statements that bind or change those names, or any that these read in turn."""
    imports = {name for each in statements if isinstance(each, Import) for name in bindings(each)}
    provides = {s: {*bindings(s), *(names_in(s).changes - imports)} for s in statements}
    wanted = set(roots)
    while True:
        found = {each for each in statements if provides[each] & wanted}
        if (reads := _reads(found)) <= wanted:
            return found
        wanted |= reads


def _reads(nodes: Iterable[ast.AST]) -> set[str]:
    statements = (ast.Expr(node) if isinstance(node, ast.expr) else node for node in nodes)
    return {name for s in statements if isinstance(s, ast.stmt) for name in names_in(s).reads}


def _imported(statements: Sequence[ast.stmt]) -> set[tuple[str, str]]:
    """Return each module and name that the statements read, by `from` or as an attribute."""
    reads = _reads(statements)
    attributes = {pair for each in statements for pair in names_in(each).attributes}

    def uses(node: Import) -> Iterator[tuple[str, str]]:
        [alias] = node.names
        bound = bound_by(node, alias)
        if isinstance(node, ast.Import):
            yield from ((alias.name, name) for owner, name in attributes if owner == bound)
        elif bound in reads:
            yield node.module or "", alias.name

    return {use for each in statements if isinstance(each, Import) for use in uses(each)}


def _is_text(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _title(text: str) -> str:
    """Return the name that a check would take from this string or docstring."""
    return " ".join(text.strip().partition("\n\n")[0].split()).rstrip(".")
