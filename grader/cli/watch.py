"""The screen of `grade check --watch`."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from ..course import Course
from ..errors import UngradableError
from ..questions import Answers, Question
from ..questions.work import open_work
from ..reports.terminal import prose
from ..results import Result
from ..student.watching import Rechecker, saves
from ..submission import Submission

NAMES_SHOWN = 3


def keep_checking(
    folder: Path,
    course: Course,
    questions: Sequence[Question],
    rechecker: Rechecker,
    show: Callable[[Result, Submission, Answers, Sequence[str]], None],
    as_json: bool,
) -> Result | None:
    """Check after each save until Ctrl-C, and return the last result."""
    result = None

    def say(text: str) -> None:
        click.echo(click.style(prose(text), dim=True), err=as_json)

    with contextlib.suppress(KeyboardInterrupt):
        for files in saves(folder, questions):
            say("Checking...")
            try:
                if isinstance(files, str):
                    raise UngradableError(files)
                submission, answers = open_work(files, course, questions)
                result, touched = rechecker.check(submission)
            except UngradableError as error:
                result = None
                say(f"Could not be graded: {error}\nWaiting for the next save.")
                continue
            if not as_json:
                click.clear()
            show(result, submission, answers, touched)
            names = (
                ", ".join(touched) if len(touched) <= NAMES_SHOWN else f"{len(touched)} exercises"
            )
            news = f"Checked {names}." if touched else "Nothing new to check."
            say(f"\n{time.strftime('%H:%M:%S')} {news} Watching exercises/. Ctrl-C stops.")
    click.echo(err=True)
    return result
