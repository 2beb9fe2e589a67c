"""Writes an assignment as a notebook, from the same lesson and stubs as the .py files."""

from __future__ import annotations

import ast
import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..course import Exercise
from ..course.stubs import stub
from ..questions import places, printed_questions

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

HAND_IN = """\
## Hand in

Restart the kernel and run all cells, to be sure that nothing depends on a cell that you have
deleted. If the check above is as you want it, save the notebook and hand it in. For a report and
an archive, run this in a terminal in your workspace:

```sh
grade submit notebooks/{assignment}.ipynb --assignment {assignment}
```"""

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def worksheet(exercises: Sequence[Exercise], lesson: str, stubs: Mapping[str, str]) -> str:
    """`exercises` are of one assignment, and `stubs` is the text of each file of exercises/."""
    import nbformat
    from nbformat import v4

    makers: dict[str, Any] = {"markdown": v4.new_markdown_cell, "code": v4.new_code_cell}
    cells = [
        makers[kind](text, id=_cell_id(key)) for key, kind, text in _cells(exercises, lesson, stubs)
    ]
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    notebook = v4.new_notebook(cells=cells, metadata=metadata)
    return nbformat.writes(notebook) + "\n"


def imported_exercises(stub_file: ast.Module) -> list[str]:
    imports = [node for node in stub_file.body if isinstance(node, ast.ImportFrom)]
    return [alias.name for node in imports if node.level for alias in node.names]


def _cells(
    exercises: Sequence[Exercise], lesson: str, stubs: Mapping[str, str]
) -> Iterator[tuple[str, str, str]]:
    course, assignment = exercises[0].course, exercises[0].assignment
    names = [exercise.name for exercise in exercises]
    trees = {module: ast.parse(stubs[f"{module}.py"]) for module in set(course.modules.values())}
    imported = {name for e in exercises for name in imported_exercises(trees[e.module])}
    earlier = [e for name, e in course.exercises.items() if name in imported - set(names)]
    libraries = {
        ast.unparse(node)
        for exercise in [*exercises, *earlier]
        for node in trees[exercise.module].body
        if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0)
    }
    setup = [*sorted(libraries), "", "from grader.student import notebook as grade"]

    yield "lesson", "markdown", lesson.strip()
    how_to = HOW_TO.format(exercise=names[0])
    yield "how-to", "markdown", f"{how_to}\n\n{course.rules.strip()}".strip()
    yield "setup", "code", "\n".join(setup).strip()
    if earlier:
        yield "earlier", "markdown", EARLIER
    for exercise in earlier:
        origin = f"{exercise.assignment.name}.ipynb or exercises/{exercise.module}.py"
        yield f"earlier-{exercise.name}", "code", f"# Paste yours from {origin}.\n{stub(exercise)}"
    for exercise in exercises:
        worth = f"{exercise.points:g} point{'s' * (exercise.points != 1)}"
        yield f"about-{exercise.name}", "markdown", f"### `{exercise.name}` ({worth})"
        yield f"answer-{exercise.name}", "code", stub(exercise)
        yield f"check-{exercise.name}", "code", f'grade.check("{exercise.name}")'
    if questions := printed_questions(exercises):
        yield "questions", "markdown", places.introduction(questions)
    for question in questions:
        yield f"question-{question.name}", "markdown", places.question_text(question)
        yield places.CELL_ID_PREFIX + question.name, "markdown", places.answer_text(question)
    yield "all", "markdown", "### The whole assignment"
    yield "all-checks", "code", f'grade.check("{assignment.name}")'
    yield "hand-in", "markdown", HAND_IN.format(assignment=assignment.name)


def _cell_id(key: str) -> str:
    """The format allows up to 64 ASCII letters, digits, - and _."""
    if re.fullmatch(r"[\w-]{1,64}", key, re.ASCII):
        return key
    return hashlib.sha256(key.encode()).hexdigest()
