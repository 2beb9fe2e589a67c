"""What a notebook imports as `grade`: `check`, `hint`, `plot` and `submit`."""

from __future__ import annotations

import atexit
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from ..course import Course, Exercise, find_course
from ..engine import grade_submission
from ..engine.reproduction import point_at
from ..errors import InputError, UngradableError
from ..questions import questions_of
from ..questions.work import open_work, progress_notes
from ..reports import terminal
from ..reports.html import render_report
from ..results import ExerciseResult, Result
from ..sandbox.host import Sandbox
from ..seeds import fresh_seed
from ..submission import Submission
from . import handin, kernel
from .differences import Graded, differences
from .display import CellOutput
from .gathering import with_used_files
from .hints import next_hints
from .location import workspace_root
from .saved import Notebook, find_notebook, main_assignment, offer_download
from .worksheet import EARLIER_HEADING

__all__ = ["check", "hint", "plot", "submit"]

Name = str | Callable[..., Any]

DIFFERS = "Warning: the archive differs from what this notebook has shown."
HOW_TO_AGREE = (
    "Your mark comes from the archive. If it is not as you want it, mend the notebook, save it, "
    "restart the kernel and run all cells."
)
REBUILT = [
    "Warning: no saved notebook was found.",
    "The archive holds the cells of code as they were last run, and nothing that you wrote in text "
    'cells. If there is a saved file, name it: `grade.submit(notebook="my.ipynb")`.',
]
NOT_COMPARED = "Warning: this kernel has run too much to compare it with the archive."
STALLED = "A run is taking over a minute, so an episode may never end. You can stop the kernel"

_shown: dict[str, ExerciseResult] = {}  # what each exercise's last check showed

kernel.follow_cells()


def check(*names: Name, seed: int | None = None) -> None:
    """Check the functions that the cells run so far define, and show the result.

    A name is an exercise or an assignment. Without one, every exercise that is defined is checked.
    """
    namespace = sys._getframe(1).f_globals
    with _under_cell() as output:
        course = find_course()
        defined = [name for name in course.exercises if name in namespace]
        exercises = course.select(only=course.named([*map(_text, names)]) or defined)
        submission = kernel.live_submission(course, kernel.history_of(namespace))
        result = _grade(exercises, submission, _seed(seed), output, "Checking")
        _shown.update({each.name: each for each in result.exercises})
        output.result(result, _table(result, exercises), _advice(result, exercises))


def hint(name: Name) -> None:
    """Show an exercise's hints so far. Run the cell twice in a row for the next one."""
    with _under_cell() as output:
        [exercise] = find_course().select(only=[_text(name)])
        paragraphs = next_hints(
            exercise,
            workspace_root(),
            f'grade.hint("{exercise.name}")',
            lesson="the lesson at the top of this notebook",
            advance=kernel.is_repeated(f"hint {exercise.name}"),  # so that Run All spends none
        )
        output.say(*paragraphs)


def plot(name: str | None = None, *, seed: int | None = None, jobs: int | None = None) -> None:
    """Run an experiment with the functions that the cells run so far define, and draw it.

    Without a name, list the experiments. `jobs` is the number of processes, by default all cores.
    """
    from ..plots.catalog import find_experiment, read_experiments
    from ..plots.drawing import draw
    from ..plots.functions import student_functions
    from ..plots.running import run_experiment

    namespace = sys._getframe(1).f_globals
    with _under_cell() as output:
        course = find_course()
        if name is None:
            listed = [
                f'`grade.plot("{each.name}")`: {each.description}. Needs {", ".join(each.needs)}.'
                for each, _ in read_experiments(course).values()
            ]
            return output.say(*listed or ["This course has no experiments."])
        if not hasattr(kernel.running_shell(), "kernel"):
            raise InputError(f"`grade.plot` works in a notebook. Here, run `grade plot {name}`.")
        experiment, source = find_experiment(course, _text(name))
        output.progress(f"Loading {' and '.join(experiment.needs)}")
        submission = kernel.live_submission(course, kernel.history_of(namespace))
        functions = student_functions(course, experiment.needs, submission)
        seed, runs, done = _seed(seed), len(experiment.settings) * experiment.repeats, count(1)
        output.progress(f"Running {name}", 0, runs)
        results = run_experiment(
            course,
            experiment,
            functions,
            seed,
            jobs,
            on_progress=lambda: output.progress(f"Running {name}", next(done), runs),
            on_stall=lambda: output.progress(STALLED),
            # A fork would inherit the kernel's Matplotlib, and a student's demos would draw here.
            start_method="spawn",
        )
        output.picture(draw(experiment, results, source), f"{experiment.description} (seed {seed})")


def submit(
    assignment: str | None = None,
    *,
    notebook: str | os.PathLike[str] | None = None,
    seed: int | None = None,
) -> None:
    """Grade this notebook as marking will, and write the archive to hand in. Nothing is sent.

    The assignment and the saved notebook are found, unless they are given.
    """
    namespace = sys._getframe(1).f_globals
    with _under_cell() as output:
        course, history = find_course(), kernel.history_of(namespace)
        chosen = (
            course.assignment(str(assignment)) if assignment else main_assignment(course, namespace)
        )
        if chosen is None:
            raise InputError("No exercise is defined yet. Run the notebook's cells first.")
        output.progress("Reading the notebook")
        if notebook or not kernel.running_shell():
            work = Notebook.at(Path(notebook or namespace["__file__"]))
        else:
            work = find_notebook(chosen, namespace, [text for _, text in history])
        exercises, seed = course.select(chosen.name), _seed(seed)
        in_kernel = None
        with suppress(UngradableError):  # a long session's history must not keep the work back
            live = kernel.live_submission(course, history)
            in_kernel = Graded(live, _grade(exercises, live, seed, output, "Checking the kernel's"))
        _hand_in(exercises, work, in_kernel, seed, output)


def _hand_in(
    exercises: list[Exercise], work: Notebook, live: Graded | None, seed: int, output: CellOutput
) -> None:
    """Grade and pack the work, and show its result with what differs from the kernel's."""
    course, questions = exercises[0].course, questions_of(exercises)
    home = work.path.parent if work.path else Path.cwd()
    files = with_used_files({work.name: work.content}, home, questions, sys.path)
    submission, answers = open_work(files, course, questions)
    result = _grade(exercises, submission, seed, output, "Grading the archive's")
    folder, stem = handin.hand_in_folder(home), handin.stem_for(Path(work.name))
    point_at(result, handin.nearest(work.path or handin.archive_path(folder, stem)))
    result.notes += [*progress_notes(questions, answers), *handin.cell_notes(result, files)]
    page = render_report(result, exercises[0].assignment.title)
    archive = handin.write_archive(folder, stem, files, page)
    report = handin.write_report(folder, f"{stem}-report", page)

    warnings = differences(Graded(submission, result), live, _shown) if live else []
    warnings = [DIFFERS, *warnings, HOW_TO_AGREE] if warnings else []
    if not live:
        warnings.append(NOT_COMPARED)
    if work.is_rebuilt:
        warnings += REBUILT
    contents = ", ".join(f"`{name}`" for name in files)
    paragraphs = [
        f"To hand in: `{handin.nearest(archive)}`\n"
        f"It holds {contents}. Nothing has been sent: upload it where your course asks for it.",
        f"Your report: `{handin.nearest(report)}`",
    ]
    if work.path:
        paragraphs[0] += "\nThe notebook is as last saved. After a change, save and submit again."
    if offer_download(archive):
        paragraphs.append("Your browser is downloading the archive.")
    output.result(result, _table(result, exercises), paragraphs, warnings)


class Stopped(KeyboardInterrupt):
    """The stop button. It still ends a Run All, but IPython shows one line for it."""

    def _render_traceback_(self) -> list[str]:
        return ["Stopped. Your variables are as they were."]


@contextmanager
def _under_cell() -> Iterator[CellOutput]:
    """Give the cell's output, and turn what goes wrong into a few words there."""
    output = CellOutput()
    try:
        yield output
    except (InputError, OSError) as error:
        output.say(str(error))
    except BaseException as error:
        _close_sandboxes()  # a message to a child may have been cut short
        output.say("Not finished.")
        if isinstance(error, KeyboardInterrupt):
            raise Stopped from None
        raise


def _grade(
    exercises: Sequence[Exercise], submission: Submission, seed: int, output: CellOutput, verb: str
) -> Result:
    starts = iter(enumerate(exercises))

    def announce(finished: ExerciseResult | None = None) -> None:
        if coming := next(starts, None):
            done, exercise = coming
            output.progress(f"{verb} {exercise.name}", done, len(exercises))

    announce()
    sandbox = _sandbox(exercises[0].course)
    result = grade_submission(exercises, submission, sandbox, seed, on_result=announce)
    if result.has_error:
        _close_sandboxes()
    return result


def _seed(seed: int | None) -> int:
    return fresh_seed() if seed is None else seed


def _text(name: Name) -> str:
    return getattr(name, "__name__", str(name))


def _table(result: Result, exercises: Sequence[Exercise]) -> str:
    return terminal.render(result, {each.name: each.assignment.title for each in exercises})


def _advice(result: Result, exercises: list[Exercise]) -> list[str]:
    for graded, exercise in zip(result.exercises, exercises, strict=True):
        if graded.status == "blocked":
            return [
                "Write the function that it calls, and run that cell. If you wrote it in an "
                f'earlier assignment, paste it over its stub under "{EARLIER_HEADING}".'
            ]
        if graded.status == "failed":
            return [
                f"Run the cell of `{exercise.name}` after each change, and check again. "
                f'If you are stuck: `grade.hint("{exercise.name}")`'
            ]
    return []


# Kept open between checks, so that only the first pays for starting Python.
_open: dict[Course, Sandbox] = {}


def _sandbox(course: Course) -> Sandbox:
    if course not in _open:
        _open[course] = Sandbox([course.root])
    return _open[course]


@atexit.register
def _close_sandboxes() -> None:
    while _open:
        _open.popitem()[1].close()
