"""The files that a student starts from."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping, Sequence

from ..course import Assignment, Course, Exercise, assignments_of
from ..course.given import given_modules
from ..course.stubs import stub_files
from ..plots.catalog import experiments_of
from ..questions import places, printed_questions
from .lessons import lesson_cell, lesson_file
from .worksheet import imported_exercises, worksheet

README = """\
# {title}

Read a lesson, then write its functions, either in `exercises/` or in its notebook.

| Assignment | Lesson | Files in `exercises/` | Or the notebook |
| --- | --- | --- | --- |
{rows}

Run these in this folder. If `grade` is not found, type `python -m grader` in its place. A notebook
needs none of them: it has its own cells for checks, experiments and handing in.

| Command | Does |
| --- | --- |
| `grade check --watch` | Checks `exercises/` whenever you save, and says what to do next |
| `grade check {exercise}` | Checks one exercise, once |
| `grade hint {exercise}` | Gives the next hint |
| `grade plot` | Lists the experiments that you can run with your own code |
| `grade submit exercises --assignment {assignment}` | Writes a report, and the archive to hand in |
"""


def workspace_files(course: Course, exercises: Sequence[Exercise]) -> dict[str, str]:
    """Return the text of each file, by relative path. One course always gives the same text."""
    stubs = stub_files(course)
    files = {f"exercises/{name}": stubs[name] for name in _needed_files(course, exercises, stubs)}
    rows = []
    for assignment in assignments_of(exercises):
        members = [exercise for exercise in exercises if exercise.assignment is assignment]
        lesson, notebook = f"lessons/{assignment.name}.md", notebook_path(assignment)
        files[lesson] = lesson_file(members)
        files[notebook] = worksheet(members, lesson_cell(assignment), stubs)
        modules = ", ".join(dict.fromkeys(f"`{exercise.module}.py`" for exercise in members))
        if questions := printed_questions(members):
            answers = places.answers_path(assignment.name)
            files[answers] = places.answers_file(assignment.title, questions)
            modules += f", `{posixpath.basename(answers)}`"
        title = assignment.title.replace("|", r"\|")
        rows.append(
            f"| {title} | [lesson](<{lesson}>) | {modules} | [{assignment.name}](<{notebook}>) |"
        )
    files["README.md"] = README.format(
        title=course.title,
        rows="\n".join(rows),
        exercise=exercises[0].name,
        assignment=exercises[0].assignment.name,
    )
    return files


def notebook_path(assignment: Assignment) -> str:
    """Return the relative path of the assignment's notebook."""
    return f"notebooks/{assignment.name}.ipynb"


def _needed_files(
    course: Course, exercises: Sequence[Exercise], stubs: Mapping[str, str]
) -> list[str]:
    """Return the exercises' own files and their experiments', and all that those import."""
    names = list(dict.fromkeys(f"{exercise.module}.py" for exercise in exercises))
    for assignment in assignments_of(exercises):
        needs = [name for each in experiments_of(assignment) for name in each.needs]
        names = list(dict.fromkeys([*names, *(f"{course.modules[name]}.py" for name in needs)]))
    for name in names:  # grows as it is walked
        imported = [course.modules[each] for each in imported_exercises(course, stubs[name])]
        for module in [*imported, *given_modules(course, [name.removesuffix(".py")])]:
            if (file := f"{module}.py") not in names:
                names.append(file)
    return names
