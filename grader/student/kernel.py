"""Reads the cells that a notebook's kernel has run as a submission, so one loader serves both."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..course import Course
from ..errors import InputError
from ..submission import Submission, read_files
from ..submission.answers import KERNEL
from ..submission.cells import python_cell
from .own_files import files_used_by, nearby_data

History = Sequence[tuple[str, str]]  # the label and the text of each cell

# Which of the notebook's cells each run was of, by the number that Jupyter shows beside it.
_cell_of_run: dict[int, str] = {}
# The number of the run that last did each thing that `is_repeated` is asked about.
_last_run_of: dict[str, int] = {}


def follow_cells() -> None:
    """Start noting which runs are of the same cell, if the notebook says so."""
    if shell := running_shell():

        def note(run: Any) -> None:
            metadata = (getattr(shell, "parent_header", None) or {}).get("metadata") or {}
            cell = getattr(run, "cell_id", None) or (metadata.get("colab") or {}).get("cell_id")
            if cell and run.store_history:
                _cell_of_run[len(shell.history_manager.input_hist_raw)] = cell

        shell.events.register("pre_run_cell", note)


def is_repeated(action: str) -> bool:
    """Return whether the cell that does this has been run twice in a row, as Run All never does.

    Outside a notebook every call is meant, and so counts as a repeat.
    """
    if not (shell := running_shell()):
        return True
    number = len(shell.history_manager.input_hist_raw) - 1
    before, _last_run_of[action] = _last_run_of.get(action), number
    return before == number - 1 and _cell_of_run.get(number - 1) == _cell_of_run.get(number)


def running_shell() -> Any:
    """Return IPython's shell, or None outside IPython."""
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


def history_of(namespace: Mapping[str, Any]) -> History:
    """Return the code so far of the notebook or script whose globals are `namespace`."""
    if shell := running_shell():
        return cells_to_load(shell.history_manager.input_hist_raw, _cell_of_run)
    script = namespace.get("__file__")
    if script and os.path.isfile(script):
        return [(os.path.basename(script), Path(script).read_text("utf-8-sig", "replace"))]
    raise InputError("This works in a notebook or a script. Here, use the command `grade`.")


def live_submission(course: Course, history: History) -> Submission:
    """Return the work so far, with the student's files that it uses and the data that it may."""
    cells = [cell for entry in history if (cell := python_cell(*entry))]
    files = nearby_data(Path.cwd()) | files_used_by(KERNEL, cells, Path.cwd(), sys.path)
    return Submission(read_files(files), course.modules, history)


def cells_to_load(runs: list[str], cell_of_run: Mapping[int, str]) -> list[tuple[str, str]]:
    """Return the label and text of each run, with every cell as it was last run.

    What a cell said before it was edited is not in the saved notebook, so it must not count here.
    Of a cell's runs, the first keeps its place in the notebook, and the last its place in time.
    """
    numbers: dict[str, list[int]] = {}
    for number, text in enumerate(runs):
        if text.strip():
            numbers.setdefault(cell_of_run.get(number, text), []).append(number)
    last_of = {number: each[-1] for each in numbers.values() for number in (each[0], each[-1])}
    order = [last_of[number] for number in sorted(last_of)]
    distinct = [last for place, last in enumerate(order) if not place or order[place - 1] != last]
    return [(f"cell [{last}]", runs[last]) for last in distinct]
