"""Generates the files that students fill in, so that the task is written once, in the reference.

Of a module with markers, students get all that is outside them. Of one without, they get the
imports, and each exercise's signatures and docstrings.
"""

from __future__ import annotations

import ast
import copy
from collections.abc import Collection, Mapping, Sequence

from ..errors import CourseError
from .given import exercise_bases, exercise_modules, given_imports, given_modules, students_write
from .markers import SOLUTION, in_solution
from .modules import Module
from .protocols import CourseLike, ExerciseLike
from .skeletons import (
    MARKED_GAP,
    PLAIN_GAP,
    PROMPTED_GAP,
    Definable,
    base_names,
    first_line,
    outline,
    skeleton,
)


def stub_files(
    course: CourseLike, exercises: Sequence[ExerciseLike] | None = None
) -> dict[str, str]:
    """Return the text of these exercises' files and of the given modules, by file name."""
    chosen = list(course.exercises.values()) if exercises is None else exercises
    return _files(course, chosen, course.exercises, course.rules.strip(), PROMPTED_GAP)


def given_files(course: CourseLike) -> dict[str, bytes]:
    """Return, by file name, the files with no exercise that come with the stubs."""
    homes = exercise_modules(course)
    stems = sorted(set(given_modules(course, homes)).difference(homes))
    modules = [course.reference.modules[stem] for stem in stems]
    return {m.path.name: skeleton(m, course.exercises, PROMPTED_GAP).encode() for m in modules}


def starter_texts(course: CourseLike) -> dict[str, str]:
    """Return, by file name, the starter code that is more than the stubs of functions."""
    texts = {name: content.decode() for name, content in given_files(course).items()}
    for stem in exercise_modules(course):
        module = course.reference.modules[stem]
        if module.regions:
            texts[module.path.name] = skeleton(module, course.exercises, PROMPTED_GAP)
        elif classes := [e for e in course.exercises.values() if e.module == stem and e.is_class]:
            texts[module.path.name] = "\n\n\n".join(map(stub, classes))
    return texts


def kit_reference(course: CourseLike, exercises: Sequence[ExerciseLike]) -> dict[str, str]:
    """Return a reference with no solutions, from which `stub_files` makes the same stubs."""
    return _files(course, exercises, {each.name for each in exercises}, "", MARKED_GAP)


def stub(exercise: ExerciseLike) -> str:
    """Return the exercise's definition as students get it."""
    module, node = exercise.course.reference.functions[exercise.name]
    if not module.regions:
        return "\n".join(outline(module.lines, node, PLAIN_GAP))
    text = skeleton(module, exercise.course.exercises, PROMPTED_GAP)
    found = [each for each in ast.parse(text).body if getattr(each, "name", "") == exercise.name]
    return "\n".join(text.split("\n")[first_line(found[-1]) - 1 : found[-1].end_lineno])


def refuse_bad_markers(course: CourseLike) -> None:
    """Raise if a stub would give a solution away, or could not be imported."""
    for exercise in course.exercises.values():
        module, node = course.reference.functions[exercise.name]
        lines = range(node.lineno, (node.end_lineno or 0) + 1)
        if module.regions and not any(in_solution(module.regions, line) for line in lines):
            raise CourseError(
                f"{module.path}, line {node.lineno}: {exercise.name} has no `### BEGIN {SOLUTION}`."
                " In a file with markers, students get all that is outside them."
            )
    if names := [n for n in exercise_modules(course) if course.reference.modules[n].regions]:
        files = stub_files(course)
        for name in [*names, *given_modules(course, names)]:
            _refuse_private_imports(course, course.reference.modules[name], files)


def _files(
    course: CourseLike,
    exercises: Sequence[ExerciseLike],
    importable: Collection[str],
    rules: str,
    gap: Sequence[str],
) -> dict[str, str]:
    by_module: dict[str, list[ExerciseLike]] = {}
    for exercise in exercises:
        by_module.setdefault(exercise.module, []).append(exercise)
    for name in given_modules(course, list(by_module)):
        # Given code may call an exercise that was not asked for, whose stub must then be there.
        members = by_module.setdefault(name, [])
        members += [e for e in course.exercises.values() if e.module == name and e not in members]
    files = {}
    for name, members in by_module.items():
        module = course.reference.modules[name]
        if members and not module.regions:
            blocks = [_header(course, module, importable, rules), *_outlines(course, members)]
            files[f"{name}.py"] = "\n\n\n".join(blocks) + "\n"
        else:
            comment = [f"# {line}".rstrip() + "\n" for line in rules.splitlines()]
            heading = "".join([*comment, "\n"]) if members and rules else ""
            files[f"{name}.py"] = heading + skeleton(module, course.exercises, gap)
    return files


def _outlines(course: CourseLike, exercises: Sequence[ExerciseLike]) -> list[str]:
    """Return the stubs of a module without markers. A class comes after those of its bases."""
    found: dict[str, str] = {}

    def visit(module: Module, node: Definable) -> None:
        for name in base_names(node):
            base = course.reference.resolve(name, module)
            is_imported = name in course.exercises or name in exercise_bases(course, module)
            is_elsewhere = is_imported and name not in module.definitions
            if base and isinstance(base.node, ast.ClassDef) and not is_elsewhere:
                visit(base.module, base.node)
        found[node.name] = "\n".join(outline(module.lines, node, PLAIN_GAP))

    for exercise in exercises:
        visit(*course.reference.functions[exercise.name])
    return list(found.values())


def _header(course: CourseLike, module: Module, importable: Collection[str], rules: str) -> str:
    """Return a stub file's docstring and imports, less those of private helpers."""
    about = "\n\n".join(filter(None, [ast.get_docstring(module.tree), rules]))
    given = {stem for _, stem in given_imports(course, module)}
    private = course.reference.modules.keys() - {module.path.stem, *given}
    libraries: list[str] = []
    siblings = []
    for node in module.tree.body:
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        kept = copy.copy(node)
        if not (isinstance(node, ast.ImportFrom) and node.module):
            kept.names = [alias for alias in node.names if alias.name not in private]
        elif node.module in private or (node.level and node.module not in given):
            kept.names = [alias for alias in node.names if alias.name in importable]
        if kept.names and isinstance(node, ast.ImportFrom) and node.level:
            siblings.append(ast.unparse(kept))
        elif kept.names:
            if libraries and not module.lines[node.lineno - 2]:
                libraries.append("")
            libraries.append(ast.unparse(kept))
    blocks = [about and f'"""{about}\n"""', "\n".join(libraries), "\n".join(siblings)]
    return "\n\n".join(filter(None, blocks))


def _refuse_private_imports(course: CourseLike, module: Module, files: Mapping[str, str]) -> None:
    for node, stem in given_imports(course, module):
        source = course.reference.modules[stem]
        kept = {getattr(each, "name", "") for each in ast.parse(files[source.path.name]).body}
        for alias in node.names if isinstance(node, ast.ImportFrom) and node.module else ():
            found = source.definitions.get(alias.name)
            if found and alias.name not in kept and students_write(course, source, found.line):
                raise CourseError(
                    f"{module.path}, line {node.lineno}: students get this import, but "
                    f"{alias.name} is hidden in {source.path.name}. Put the import between "
                    "solution markers, or move what is given to a file of its own."
                )
