"""The student kit: a workspace, and a wheel whose course has recorded answers for a reference."""

from __future__ import annotations

import tempfile
import tokenize
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from ..checks import Converges
from ..checks.bands import bands_text, read_bands
from ..course import Assignment, Course, Exercise, assignments_of
from ..course.author_files import imported_siblings
from ..course.discovery import WORKSPACE_RECORD
from ..course.explanations import explanations_file, quoted
from ..course.installing import CPU_BUILDS
from ..course.model import RECORDED
from ..course.packages import Packages
from ..course.settings import FORMAT
from ..course.stubs import kit_reference
from ..disk import write_new
from ..engine.pool import run_all
from ..errors import CourseError
from ..plots.catalog import read_experiments
from ..questions import printed_questions
from ..questions.model import FILE as QUESTIONS_FILE
from ..questions.model import public_file
from ..sandbox.pytorch import NAME as TORCH
from ..student.hints import read_hints
from ..student.lessons import figures_of, workspace_figures
from ..student.workspace import notebook_path, workspace_files
from .archives import requirements_file, wheel
from .installing import Installer
from .leaks import refuse_fixed_answers, refuse_leaks
from .package import package_files
from .recording import record
from .truths import without_truths
from .withholding import refuse_traces, without_withheld

# Nothing else in an assignment's folder is taken, since an author may keep solutions there.
COPIED = ("assignment.toml", "experiments.py", "hints.toml", "lesson.md")
INSTALLING = """\
## Install

You need Python 3.10 or later. In this folder, and best in a virtual environment:

    python -m pip install -r requirements.txt
{torch}
On Colab, upload a notebook from `notebooks/` and run its first cell, which installs the kit.

When a newer kit comes, install it in the same way. Then `grade init .`, in the folder with your
work, adds the new files and keeps yours.

The checks here use recorded answers, so they are advice. Your mark comes from the same checks on
fresh and longer cases.

## Work

"""
INSTALLING_TORCH = f"""
That includes PyTorch. On Linux, first install its CPU build, which saves gigabytes:

    python -m pip install torch --index-url {CPU_BUILDS}
"""


def student_kit(
    course: Course,
    assignments: Sequence[Assignment],
    jobs: int | None,
    advance: Callable[[], None],
    url: str | None = None,
) -> dict[str, bytes]:
    """Return the kit's files. `url` is that of the folder from which notebooks install it."""
    exercises = [exercise for assignment in assignments for exercise in assignment.exercises]
    refuse_fixed_answers(exercises)
    package = package_files()
    shipped = _course_files(course, exercises, b"".join(package.values()))
    refuse_leaks(course, package | shipped)
    workspace = _workspace(course, shipped) | workspace_figures(exercises)
    for name, answers in run_all(_record, exercises, jobs):
        shipped[f"{RECORDED}/{name}.zip"] = answers
        advance()
    built_in = {f"grader/builtin/{name}": shipped[name] for name in sorted(shipped)}
    name, content = wheel("kit", package | built_in)
    installer = Installer(name, content, url)
    for assignment in assignments:
        notebook = notebook_path(assignment)
        workspace[notebook] = installer.added_to(workspace[notebook], assignment)
    packages = Packages.joined(assignment.packages for assignment in assignments)
    return workspace | {name: content, "requirements.txt": requirements_file(name, packages)}


def _record(exercise: Exercise) -> tuple[str, bytes]:
    return exercise.name, record(exercise)


def _course_files(course: Course, exercises: Sequence[Exercise], code: bytes) -> dict[str, bytes]:
    # These stubs stand in for the reference, from which stubs are made again with the rules.
    texts = {f"reference/{name}": text for name, text in kit_reference(course, exercises).items()}
    files = {"course.toml": (course.root / "course.toml").read_bytes(), **course.overlay.files}
    for assignment in assignments_of(exercises):
        folder = f"assignments/{assignment.name}"
        for path in filter(Path.is_file, (assignment.folder / name for name in COPIED)):
            files[f"{folder}/{path.name}"] = path.read_bytes()
        files |= {f"{folder}/{name}": each for name, each in figures_of(assignment).items()}
        if questions := printed_questions(assignment.exercises):
            texts[f"{folder}/{QUESTIONS_FILE}"] = public_file(questions)
        public = _public_checks(assignment, files.get(f"{folder}/experiments.py", b""))
        files |= {f"{folder}/{name}": content for name, content in public.items()}
        code += public["checks.py"]
    texts["reference/mistakes/explanations.toml"] = _explanations(course, exercises, code)
    return files | {name: text.encode() for name, text in texts.items()}


def _public_checks(assignment: Assignment, experiments: bytes) -> dict[str, bytes]:
    """Return checks.py, its bands and the files that it or the experiments import, by name."""
    checks = {each.name: assignment.checks[each.name] for each in assignment.exercises}
    path = assignment.folder / "checks.py"
    with tokenize.open(path) as file:
        cut = without_withheld(file.read(), path)
    files = {path.name: without_truths(cut.source).encode()}
    for neighbour in imported_siblings(assignment.folder, [files[path.name], experiments]):
        files[neighbour.name] = neighbour.read_bytes()
    refuse_traces([check for each in checks.values() for check in each], cut, files, path.parent)
    public = {
        check.key(name)
        for name in checks
        for check in checks[name]
        if isinstance(check, Converges) and not check.is_withheld
    }
    if bands := {key: band for key, band in read_bands(path.parent).items() if key in public}:
        files["bands.json"] = bands_text(bands).encode()
    return files


def _refuse_other_checks(course: Course, kit: Course) -> None:
    """Raise unless the kit has just the public checks, since the others are cut out as text."""
    for name, exercise in kit.exercises.items():
        public = [each for each in course.exercises[name].checks if not each.is_withheld]
        if [each.name for each in exercise.checks] != [each.name for each in public]:
            raise CourseError(
                f"{exercise.assignment.folder / 'checks.py'}: {name}: the withheld checks could "
                "not be cut out. Call `withheld` by that name, in checks.py itself."
            )


def _explanations(course: Course, exercises: Sequence[Exercise], code: bytes) -> str:
    """Return the file that explains the exercises' mistakes, and those that `code` names."""
    mistakes = [
        mistake
        for name, mistake in course.mistakes.items()
        if mistake.shows_in == "conduct"
        or quoted(name).encode() in code
        or any(mistake.edits_for(exercise.name) for exercise in exercises)
    ]
    return explanations_file(mistakes, [exercise.name for exercise in exercises])


def _workspace(original: Course, course_files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return a workspace made from the kit's own course, so that it can hold nothing else."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, RECORDED).mkdir()
        write_new(Path(folder), course_files)
        try:
            course = Course(Path(folder))
            read_experiments(course)
            for assignment in course.assignments:
                _ = assignment.checks, read_hints(assignment)
            _refuse_other_checks(original, course)
            texts = workspace_files(course, course.select())
        except CourseError as error:
            raise CourseError(
                f"The kit would not work: {str(error).replace(folder, '.')}\nOf an assignment's "
                f"folder, a kit has only checks.py, bands.json, {', '.join(COPIED)}, and the "
                "Python files that those import."
            ) from error
    title, _, rest = texts["README.md"].partition("\n\n")
    has_torch = any(each.packages.declares(TORCH) for each in course.assignments)
    installing = INSTALLING.format(torch=INSTALLING_TORCH if has_torch else "")
    texts["README.md"] = f"{title}\n\n{installing}{rest}"
    texts[WORKSPACE_RECORD.as_posix()] = f"format = {FORMAT}\n"
    return {name: text.encode() for name, text in texts.items()}
