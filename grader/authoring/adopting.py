"""The files of a new assignment, made from one that the author already has."""

from __future__ import annotations

import ast
import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..course import Course
from ..course.author_files import imported_siblings
from ..course.given import given_modules
from ..course.markers import find_regions, in_solution
from ..course.modules import Subject
from ..course.settings import FORMAT
from ..disk import write_new
from ..errors import CourseError, InputError
from ..questions import course_questions
from ..reports.text import listed
from .blank_checks import blank_checks
from .prose import prose_files
from .sources import SourceCell, python_of, read_source
from .starting import free_name, naming, refuse_existing

TESTS_FILE = "nbgrader-tests.txt"  # no kit gets it
BETWEEN_CELLS = "\n\n\n"


@dataclass
class Adoption:
    """A new assignment's files, which have not been written yet."""

    folder: str
    files: dict[str, bytes] = field(default_factory=dict)  # by their place in the course
    notes: list[str] = field(default_factory=list)  # what the author should look over


def adopt(course: Course, name: str, path: Path) -> Adoption:
    """Return the assignment's files, having tried that the course loads with them."""
    folder, slug, title = naming(course, name)
    cells = read_source(path)
    code, written = _code_of(cells)
    source = BETWEEN_CELLS.join(code.values()) + "\n"
    given = _given_files(course, path, source, written)
    stem = free_name(course, slug.replace("-", "_"), " ".join([*given, *_imported(source)]))
    adoption = Adoption(folder)
    exercises = _exercises(source, path, adoption.notes)
    _refuse_taken_names(course, [source.encode(), *given.values()], exercises, path)

    if path.suffix.lower() == ".py" and (about := ast.get_docstring(ast.parse(source))):
        cells = [SourceCell(str(path), about, is_code=False)]
    own = prose_files(cells, title, slug, path.parent)
    if tests := [f"# {c.points:g} points\n{c.text.strip()}\n" for c in cells if c.is_test]:
        own[TESTS_FILE] = "\n\n".join(tests).encode()
        adoption.notes.append(f"The notebook's tests are in {TESTS_FILE}. Nothing runs them.")
    points = _points(cells, code, list(exercises), adoption.notes)
    texts = {
        "checks.py": blank_checks(list(exercises.values())),
        "hints.toml": f"format = {FORMAT}\n\n# `grade hint` gives one at a time, gentlest first.\n"
        + "".join(f'"{each}" = []\n' for each in exercises),
        # Last, so that the course loads at every moment.
        "assignment.toml": f'format = {FORMAT}\ntitle = "{title}"\n\n[exercises]\n'
        + "".join(f'"{each}" = {points[each]:g}\n' for each in exercises),
    }
    own |= {file: text.encode() for file, text in texts.items()}
    adoption.files = {f"reference/{stem}.py": source.encode()}
    adoption.files |= {f"reference/{each}.py": content for each, content in given.items()}
    adoption.files |= {f"assignments/{folder}/{file}": content for file, content in own.items()}
    refuse_existing(course, folder, adoption.files)
    if whole := _try(course, adoption.files, stem, code):
        adoption.notes.append(f"Students get {listed(whole)} too, less any marked regions.")
    return adoption


def _code_of(cells: Sequence[SourceCell]) -> tuple[dict[str, str], dict[str, bytes]]:
    """Return each cell of the reference by its label, and the modules that cells write."""
    code, written = {}, {}
    for cell in cells:
        if cell.is_code and not cell.is_test:
            text, file = python_of(cell)
            if file:
                written[Path(file).stem] = f"{text.strip()}\n".encode()
            elif text.strip():
                code[cell.label] = text.rstrip()
    return code, written


def _given_files(
    course: Course, path: Path, source: str, written: Mapping[str, bytes]
) -> dict[str, bytes]:
    """Return, by stem, the modules that the code imports from beside it and the course lacks."""
    try:
        beside = imported_siblings(path.parent, [source, *written.values()])
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{path} imports a file that does not compile: {error}") from error
    files = {each.stem: each.read_bytes() for each in beside if each != path} | dict(written)
    present = course.reference.files()
    for stem, content in files.items():
        if present.get(f"{stem}.py", content) != content:
            raise InputError(
                f"{path} imports {stem}.py, and {course.reference.folder} has another file of "
                "that name. Rename one of them."
            )
    return {stem: content for stem, content in files.items() if f"{stem}.py" not in present}


def _imported(source: str) -> list[str]:
    """Return the words of the imports, since a file named like a package would hide it."""
    nodes = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Import | ast.ImportFrom)]
    return [ast.unparse(node) for node in nodes]


def _exercises(source: str, path: Path, notes: list[str]) -> dict[str, Subject]:
    """Return what has a solution region or, in a file without any, is public and described."""
    regions, tree = find_regions(source, path), ast.parse(source)
    subjects = {node.name: node for node in tree.body if isinstance(node, Subject)}
    chosen = {}
    for name, node in subjects.items():
        hidden = [in_solution(regions, n) for n in range(node.lineno, (node.end_lineno or 0) + 1)]
        is_public = not name.startswith("_") and name != "main"
        is_described = isinstance(node, ast.ClassDef) or (node.body[1:] and ast.get_docstring(node))
        if (
            (any(hidden) and (is_public or not all(hidden)))
            if regions
            else is_public and is_described
        ):
            chosen[name] = node
    if not chosen:
        raise InputError(
            f"{path} has no function or class for students to write. Put `### BEGIN SOLUTION` "
            "and `### END SOLUTION` around the solution inside each. For nbgrader, use the "
            "notebook in source/, and not the released one."
        )
    if not regions:
        notes.append(
            "The file has no solution markers, so students get only the imports, and the "
            f"signatures and docstrings of {listed(list(chosen))}."
        )
    loose = [
        node
        for node in tree.body
        if not isinstance(node, Subject | ast.Import | ast.ImportFrom)
        and any(in_solution(regions, n) for n in range(node.lineno, (node.end_lineno or 0) + 1))
    ]
    if loose:
        notes.append(
            f"A solution outside any function, such as `{ast.unparse(loose[0]).splitlines()[0]}`, "
            "is hidden but is no exercise. To grade it, put it in a function."
        )
    return chosen


def _refuse_taken_names(
    course: Course, sources: Sequence[bytes], exercises: Mapping[str, Subject], path: Path
) -> None:
    defined = {n.name for text in sources for n in ast.parse(text).body if isinstance(n, Subject)}
    taken = (exercises.keys() & course.reference.functions) | (defined & course.exercises.keys())
    if taken:
        raise InputError(
            f"{path} defines {listed(sorted(taken))}, and so does this course. Rename yours, or "
            "start a course without the built-in assignments: `grade init DIR --course --empty`."
        )


def _points(
    cells: Sequence[SourceCell], code: Mapping[str, str], names: list[str], notes: list[str]
) -> dict[str, float]:
    """Return each exercise's points. A cell's go to the exercises that it defines or tests."""
    hundredths = dict.fromkeys(names, 0)
    latest: list[str] = []
    for cell in (each for each in cells if each.is_code):
        body = ast.parse(code.get(cell.label, "")).body
        defined = [node.name for node in body if isinstance(node, Subject) and node.name in names]
        latest = defined or latest
        named = [name for name in names if re.search(rf"\b{name}\b", cell.text)]
        # A test of one exercise may well call an earlier one.
        tested = [name for name in latest if name in named] or named or latest
        owners = tested if cell.is_test else defined
        for number, name in enumerate(owners):
            share, rest = divmod(round(100 * cell.points), len(owners))
            hundredths[name] += share + (1 if number < rest else 0)
        if cell.points and not owners:
            notes.append(f"{cell.label} has {cell.points:g} points, which went to no exercise.")
    if not any(hundredths.values()):
        notes.append("Each exercise has 1 point, which you can change in assignment.toml.")
        return dict.fromkeys(names, 1)
    if free := [name for name in names if not hundredths[name]]:
        notes.append(f"No cell gives points to {listed(free)}. Set them in assignment.toml.")
    return {name: count / 100 for name, count in hundredths.items()}


def _try(
    course: Course, files: Mapping[str, bytes], stem: str, code: Mapping[str, str]
) -> list[str]:
    """Load a copy of the course with the files, and return those that come with their stubs."""
    with tempfile.TemporaryDirectory() as folder:
        write_new(Path(folder), {**course.files(course.assignments), **files})
        try:
            trial = Course(Path(folder))
            course_questions(trial)
        except CourseError as error:
            place = re.escape(str(Path(folder, "reference", f"{stem}.py")))
            text = re.sub(rf"{place}, line (\d+)", lambda at: _origin(code, int(at[1])), str(error))
            raise InputError(text.replace(folder, ".")) from error
    return [f"{each}.py" for each in given_modules(trial, [stem])]


def _origin(code: Mapping[str, str], line: int) -> str:
    """Return the place in the author's file of a line of the reference."""
    for label, text in code.items():
        length = (text + BETWEEN_CELLS).count("\n")
        if line <= length:
            return f"{label}, line {line}"
        line -= length
    raise ValueError("the line is past the last cell")
