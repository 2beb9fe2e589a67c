"""Writes an assignment as a notebook, from the same lesson and stubs as the .py files."""

from __future__ import annotations

import ast
import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..course import Course, Exercise
from ..course.stubs import stub
from ..engine.helpers import callable_by
from ..plots.catalog import experiments_of
from ..questions import places, printed_questions
from .given_cells import GivenCells, NewCell

EARLIER_HEADING = "From earlier assignments"

HOW_TO = """\
## Your turn

Run the next cell first. Then, for each exercise, write the function, run its cell, and run the
check below it. When you are stuck, run `grade.hint("{exercise}")`, with that exercise's name."""

EARLIER = f"""\
### {EARLIER_HEADING}

Your answers below may call these. A notebook is marked on what it holds, so to use one, paste
your own finished version over its stub, with any helper that it calls, and run the cell.
Leave the others as they are."""

EXPERIMENTS = """\
## Experiments

Each runs your own functions many times, and draws what they do. It earns no points."""

ALSO_NEEDED = """\
They also need work from earlier assignments. Paste your own finished versions over these stubs,
and run their cells. Leave a helper as it is if your code does not call it."""

HAND_IN = """\
## Hand in

**Save the notebook**, and run the cell below. It grades the notebook as marking will, warns you
if that differs from what you have seen here, and writes the archive to upload."""

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def worksheet(exercises: Sequence[Exercise], lesson: str, stubs: Mapping[str, str]) -> str:
    """Return the notebook of one assignment's exercises. `stubs` has each file of exercises/."""
    return notebook_text(_cells(exercises, lesson, stubs))


def notebook_text(parts: Iterable[NewCell]) -> str:
    """Return the file of a notebook with these cells."""
    import nbformat
    from nbformat import v4

    makers: dict[str, Any] = {"markdown": v4.new_markdown_cell, "code": v4.new_code_cell}
    cells = [makers[kind](text, id=_cell_id(key)) for key, kind, text in parts]
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    notebook = v4.new_notebook(cells=cells, metadata=metadata)
    return nbformat.writes(notebook) + "\n"


def imported_exercises(course: Course, stub_file: str) -> list[str]:
    """Return the exercises that a stub file imports from the others."""
    imports = [node for node in ast.parse(stub_file).body if isinstance(node, ast.ImportFrom)]
    siblings = [node for node in imports if node.level or node.module in course.reference.modules]
    return [each.name for node in siblings for each in node.names if each.name in course.exercises]


def _cells(
    exercises: Sequence[Exercise], lesson: str, stubs: Mapping[str, str]
) -> Iterator[NewCell]:
    course, assignment = exercises[0].course, exercises[0].assignment
    names = [exercise.name for exercise in exercises]
    imported = {n for e in exercises for n in imported_exercises(course, stubs[f"{e.module}.py"])}
    experiments = [each for each in experiments_of(assignment) if set(each.needs) & set(names)]
    earlier = _with_helpers(course, [*imported, *names], less=names)
    needs = [name for experiment in experiments for name in experiment.needs]
    also_needed = _with_helpers(course, needs, less=[*names, *(each.name for each in earlier)])
    everything = [*earlier, *exercises, *also_needed]
    given = GivenCells(course, stubs, everything)
    libraries = {
        ast.unparse(node)
        for exercise in everything
        if not course.reference.modules[exercise.module].regions  # or they are among given code
        for node in ast.parse(stubs[f"{exercise.module}.py"]).body
        if isinstance(node, ast.Import | ast.ImportFrom) and given.import_in_notebook(node) is None
    }
    setup = [*sorted(libraries), "", "from grader.student import notebook as grade"]

    yield "lesson", "markdown", lesson.strip()
    how_to = HOW_TO.format(exercise=names[0])
    yield "how-to", "markdown", f"{how_to}\n\n{course.rules.strip()}".strip()
    yield "setup", "code", "\n".join(setup).strip()
    yield from given.files()
    if earlier:
        yield "earlier", "markdown", EARLIER
    for exercise in earlier:
        yield from given.around(exercise, [_earlier_cell(exercise)])
    for exercise in exercises:
        worth = "1 point" if exercise.points == 1 else f"{exercise.points:g} points"
        about = f"about-{exercise.name}", "markdown", f"### `{exercise.name}` ({worth})"
        yield from given.around(
            exercise, [about, (f"answer-{exercise.name}", "code", stub(exercise))]
        )
        yield f"check-{exercise.name}", "code", f'grade.check("{exercise.name}")'
    if experiments:
        introduction = f"{EXPERIMENTS}\n\n{ALSO_NEEDED}" if also_needed else EXPERIMENTS
        yield "experiments", "markdown", introduction
    for exercise in also_needed:
        yield from given.around(exercise, [_earlier_cell(exercise)])
    for experiment in experiments:
        yield f"plot-{experiment.name}", "code", f'grade.plot("{experiment.name}")'
    if questions := printed_questions(exercises):
        yield "questions", "markdown", places.introduction(questions)
    for question in questions:
        yield f"question-{question.name}", "markdown", places.question_text(question)
        yield places.CELL_ID_PREFIX + question.name, "markdown", places.answer_text(question)
    yield "all", "markdown", "### The whole assignment"
    yield "all-checks", "code", f'grade.check("{assignment.name}")'
    yield "hand-in", "markdown", HAND_IN
    yield "submit", "code", f'grade.submit("{assignment.name}")'


def _with_helpers(course: Course, names: Iterable[str], less: Sequence[str]) -> list[Exercise]:
    """Return those exercises and all that they may call, in the course's order."""
    wanted = [course.exercises[name] for name in names if name in course.exercises]
    wanted += [helper for exercise in wanted for helper in callable_by(exercise)]
    return [each for name, each in course.exercises.items() if each in wanted and name not in less]


def _earlier_cell(exercise: Exercise) -> NewCell:
    origin = f"{exercise.assignment.name}.ipynb or exercises/{exercise.module}.py"
    return f"earlier-{exercise.name}", "code", f"# Paste yours from {origin}.\n{stub(exercise)}"


def _cell_id(key: str) -> str:
    """Return the key as a cell's id, which has up to 64 ASCII letters, digits, - and _."""
    if re.fullmatch(r"[\w-]{1,64}", key, re.ASCII):
        return key
    return hashlib.sha256(key.encode()).hexdigest()
