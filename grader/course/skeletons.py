"""Takes the solutions out of the reference's text, and leaves a gap where students write."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator, Sequence

from ..errors import CourseError
from .markers import SOLUTION, Region, is_code
from .modules import Module

Definable = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef

RAISE = "raise NotImplementedError"
PROMPT = "# YOUR CODE HERE"
# What stands in place of a solution.
PLAIN_GAP = (RAISE,)
PROMPTED_GAP = (PROMPT, RAISE)
MARKED_GAP = (f"### BEGIN {SOLUTION}", RAISE, f"### END {SOLUTION}")  # in a kit's reference

_ENCODING_LINE = re.compile(r"\s*#.*coding[:=]")


def first_line(node: ast.stmt) -> int:
    """Return the line on which a statement starts, which may be a decorator's."""
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])


def outline(
    lines: Sequence[str], node: Definable, gap: Sequence[str], needed: Collection[str] = ()
) -> list[str]:
    """Return a definition with only its signature and docstring, or those of its methods.

    A private method is left out, unless its name is `needed`.
    """
    head = _head(lines, node)
    start = lines[node.body[0].lineno - 1].encode()[: node.body[0].col_offset].decode()
    indent = _indent(lines[node.lineno - 1]) + "    " if start.strip() else start
    if not isinstance(node, ast.ClassDef):
        if all(map(_does_nothing, node.body)) and _is_abstract(node):
            return list(lines[first_line(node) - 1 : node.end_lineno])
        return [*head, *(indent + line for line in gap)]
    members: list[str] = []
    for member in node.body:
        if isinstance(member, Definable) and (_is_public(member.name) or member.name in needed):
            members += ["", *outline(lines, member, gap, needed)]
        elif isinstance(member, ast.AnnAssign) and node.decorator_list:  # a dataclass's field
            members.append(indent + ast.unparse(member))
    if ast.get_docstring(node) is None:
        members = members[1:] if members[:1] == [""] else members or [indent + "pass"]
    return [*head, *members]


def skeleton(module: Module, exercises: Collection[str], gap: Sequence[str]) -> str:
    """Return the module's text with every marked region taken out."""
    lines = list(module.lines)
    needed = {*exercises, *_given_names(module)}
    for region in reversed(module.regions):
        filling = _filling(module, region, needed, gap) if region.kind == SOLUTION else []
        after = region.end
        while not filling and after < len(lines) and not lines[after].strip():
            after += 1
        lines[region.begin - 1 : after] = filling
        try:
            ast.parse("\n".join(lines))
        except SyntaxError as error:
            raise _misplaced(module, region, f"the file does not compile ({error.msg})") from None
    # The result is written as UTF-8, whatever the reference's encoding.
    lines[:2] = [line for line in lines[:2] if not _ENCODING_LINE.match(line)]
    return "\n".join(lines).strip("\n") + "\n"


def _filling(
    module: Module, region: Region, needed: Collection[str], gap: Sequence[str]
) -> list[str]:
    """Return the lines that take the place of a solution."""
    code = [line for line in module.lines[region.begin : region.end - 1] if is_code(line)]
    if not code:
        raise CourseError(
            f"{module.path}, line {region.begin}: there is no code between these markers. "
            "They go around the solution."
        )
    owner: ast.Module | ast.ClassDef = module.tree
    while True:
        around = [node for node in owner.body if _overlaps(node, region)]
        if all(_is_inside(node, region) for node in around):
            break
        [node, *others] = around
        if others or first_line(node) > region.begin:
            raise _misplaced(module, region, "a definition is cut in two")
        if not isinstance(node, ast.ClassDef):
            # Outside a function, a `raise` would stop the file from being imported.
            inner = (each for each in ast.walk(node) if isinstance(each, Definable))
            is_called = any(_overlaps(each, region) for each in inner if each.lineno < region.begin)
            return [_indent(code[0]) + line for line in (gap if is_called else (PROMPT, "pass"))]
        owner = node
    return _definitions(module, owner, around, needed, gap, _indent(code[0]))


def _definitions(
    module: Module,
    owner: ast.Module | ast.ClassDef,
    statements: Sequence[ast.stmt],
    needed: Collection[str],
    gap: Sequence[str],
    indent: str,
) -> list[str]:
    """Return outlines of the statements that students must have. The rest are private helpers."""
    in_class = isinstance(owner, ast.ClassDef)
    bases = {name for node in statements for name in base_names(node)}
    blocks = []
    for node in statements:
        if isinstance(node, Definable):
            if node.name in needed or node.name in bases or (in_class and _is_public(node.name)):
                blocks.append(outline(module.lines, node, gap, needed))
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            stored = [n for n in ast.walk(node) if isinstance(getattr(n, "ctx", None), ast.Store)]
            names = [each.id for each in stored if isinstance(each, ast.Name)]
            if wanted := [name for name in names if name in needed]:
                blocks.append([f"{indent}{name} = ...  {PROMPT}" for name in wanted])
    used = {*needed, *re.findall(r"\w+", " ".join(line for block in blocks for line in block))}
    if imports := [indent + ast.unparse(n) for n in statements if _brings(n, used, module)]:
        blocks.insert(0, imports)
    if not blocks and in_class and len(statements) == len(owner.body):
        return [indent + "pass"]
    between = [""] if in_class else ["", ""]
    return [line for block in blocks for line in [*between, *block]][len(between) :]


def _brings(node: ast.stmt, names: Collection[str], module: Module) -> bool:
    """Return whether the statement imports one of the names from a library."""
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return False
    origins = {getattr(node, "module", None), *(alias.name for alias in node.names)}
    bound = {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    return origins.isdisjoint(module.siblings) and not bound.isdisjoint(names)


def base_names(node: ast.stmt) -> list[str]:
    """Return the plain names from which a class inherits."""
    bases = node.bases if isinstance(node, ast.ClassDef) else []
    return [base.id for base in bases if isinstance(base, ast.Name)]


def _given_names(module: Module) -> Iterator[str]:
    """Yield the names and attributes that the code outside the regions reads."""
    for node in ast.walk(module.tree):
        match node:
            case ast.Name(name, ast.Load()) | ast.Attribute(_, name, ast.Load()):
                if not any(region.holds(node.lineno) for region in module.regions):
                    yield name


def _head(lines: Sequence[str], node: Definable) -> list[str]:
    """Return the decorators, signature and docstring, and nothing of the code that follows."""
    first = node.body[0]
    if ast.get_docstring(node) is not None:
        last, column = first.end_lineno or 0, first.end_col_offset
    else:
        last, column = (
            first_line(first),
            first.col_offset if first_line(first) == first.lineno else 0,
        )
    head = list(lines[first_line(node) - 1 : last])
    if not head[-1].encode()[column:].lstrip().startswith(b"#"):
        head[-1] = head[-1].encode()[:column].decode().rstrip()
    while ast.get_docstring(node) is None and not is_code(head[-1]):
        head.pop()
    return head


def _does_nothing(node: ast.stmt) -> bool:
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_constant or isinstance(node, ast.Pass) or ast.unparse(node).startswith(RAISE)


def _is_abstract(node: Definable) -> bool:
    return any(ast.unparse(each).endswith("abstractmethod") for each in node.decorator_list)


def _is_public(name: str) -> bool:
    return not name.startswith("_") or name.endswith("__")


def _overlaps(node: ast.stmt, region: Region) -> bool:
    return first_line(node) < region.end and region.begin < (node.end_lineno or 0)


def _is_inside(node: ast.stmt, region: Region) -> bool:
    return region.holds(first_line(node)) and region.holds(node.end_lineno or 0)


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _misplaced(module: Module, region: Region, consequence: str) -> CourseError:
    return CourseError(
        f"{module.path}, line {region.begin}: without lines {region.begin} to {region.end}, "
        f"{consequence}. Put the markers around whole statements."
    )
