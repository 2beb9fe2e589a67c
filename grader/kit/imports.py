"""Finds packages that a course's own code imports, and that a release would not install."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..course import Assignment, Course
from ..course.author_files import imported_siblings
from ..course.packages import IMPORT_NAMES, Packages
from ..errors import CourseError, course_error
from .archives import own_requirements

_CATCHES_IMPORT_ERROR = {"ImportError", "ModuleNotFoundError"}


def refuse_undeclared_imports(course: Course, assignments: Sequence[Assignment]) -> None:
    """Raise if checks, experiments or the reference need a package that is not declared."""
    of_grade = Packages(own_requirements())
    undeclared: dict[str, str] = {}  # the first place that imports each
    files = [(each, path) for each in assignments for path in _code_of(each)]
    for assignment, path in files:
        for module, line in _needed_imports(ast.parse(path.read_bytes())):
            is_beside = (path.parent / module).is_dir() or (path.parent / f"{module}.py").is_file()
            is_own = is_beside or module == course.reference.folder.name
            if not (is_own or assignment.packages.allows(module) or of_grade.allows(module)):
                undeclared.setdefault(module, f"{path}, line {line}")
    if undeclared:
        distributions = {module: name for name, module in reversed(IMPORT_NAMES.items())}
        names = ", ".join(f'"{distributions.get(module, module)}"' for module in undeclared)
        places = [f"{place}: imports {module}." for module, place in undeclared.items()]
        raise CourseError(
            "\n".join(places) + "\nThe kit and Gradescope install only the packages that the "
            f"course declares. Add to `packages` in {course.root / 'course.toml'} or in the "
            f"assignment.toml concerned, under the names that pip knows: packages = [{names}]"
        )


def _code_of(assignment: Assignment) -> list[Path]:
    """Return the Python files that run when the assignment is checked, marked or plotted."""
    reference = assignment.course.reference.folder
    paths = [assignment.folder / "checks.py", assignment.folder / "experiments.py"]
    paths += [reference / f"{each.module}.py" for each in assignment.exercises]
    found = []
    for path in filter(Path.is_file, dict.fromkeys(paths)):
        try:
            found += [path, *imported_siblings(path.parent, [path.read_bytes()])]
        except SyntaxError as error:
            raise course_error(error, path) from error
    return list(dict.fromkeys(found))


def _needed_imports(node: ast.AST) -> Iterator[tuple[str, int]]:
    """Yield the top-level name and line of each absolute import that is not optional."""
    if isinstance(node, ast.Import):
        yield from ((alias.name.partition(".")[0], node.lineno) for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield node.module.partition(".")[0], node.lineno
    optional = _optional_statements(node)
    for child in ast.iter_child_nodes(node):
        if child not in optional:
            yield from _needed_imports(child)


def _optional_statements(node: ast.AST) -> list[ast.stmt]:
    """Return the body of `if TYPE_CHECKING`, or of a `try` that expects an import to fail."""
    if isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
        return node.body
    if isinstance(node, ast.Try):
        caught = [part for each in node.handlers if each.type for part in ast.walk(each.type)]
        if any(isinstance(part, ast.Name) and part.id in _CATCHES_IMPORT_ERROR for part in caught):
            return node.body
    return []
