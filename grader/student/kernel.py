"""Reads the cells that a notebook's kernel has run as a submission, so one loader serves both."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from ..course import Course
from ..errors import InputError
from ..sandbox.settings import PACKAGE, library_path
from ..submission import Submission, read_files
from ..submission.files import MAX_BYTES, kind_of

MAX_NEARBY_ENTRIES = 500  # a kernel may have been started in a home folder
NEARBY = ("*", "*/*", "*/*/*")

# Which of the notebook's cells each run was of, by the number that Jupyter shows beside it.
_cell_of_run: dict[int, str] = {}


def follow_cells() -> None:
    """Start noting which runs are of the same cell, if the notebook says so."""
    if shell := running_shell():

        def note(run: Any) -> None:
            if getattr(run, "cell_id", None) and run.store_history:
                _cell_of_run[len(shell.history_manager.input_hist_raw)] = run.cell_id

        shell.events.register("pre_run_cell", note)


def running_shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


def live_submission(course: Course, namespace: Mapping[str, Any]) -> Submission:
    """The work so far of the notebook or script whose globals are `namespace`."""
    script = namespace.get("__file__")
    if shell := running_shell():
        history = cells_to_load(shell.history_manager.input_hist_raw, _cell_of_run)
    elif script and os.path.isfile(script):
        history = [(os.path.basename(script), Path(script).read_text("utf-8-sig", "replace"))]
    else:
        raise InputError("`grade.check` works in a notebook or a script. Here, run `grade check`.")
    text = "\n".join(code for _, code in history)
    return Submission(read_files(dict(_own_files(text))), course.modules, history)


def cells_to_load(runs: list[str], cell_of_run: Mapping[int, str]) -> list[tuple[str, str]]:
    """The label and text of each run, with every cell as it was last run.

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


def _own_files(text: str) -> Iterator[tuple[str, Path]]:
    """The student's modules that the kernel has imported, and the files nearby that it may read."""
    here = Path.cwd()
    nearby = (path for pattern in NEARBY for path in here.glob(pattern))
    for path in islice(nearby, MAX_NEARBY_ENTRIES):
        name = path.relative_to(here).as_posix()
        is_wanted = kind_of(name) == "data" or (kind_of(name) == "py" and f"%run {name}" in text)
        if is_wanted and "/." not in f"/{name}" and _is_readable(path):
            yield name, path
    libraries = tuple(os.path.join(path, "") for path in [*library_path(), PACKAGE])
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.endswith(".py") and not file.startswith(libraries):
            path = Path(os.path.realpath(file))
            if name != "__main__" and not str(path).startswith(libraries) and _is_readable(path):
                ending = "/__init__.py" if path.name == "__init__.py" else ".py"
                yield name.replace(".", "/") + ending, path


def _is_readable(path: Path) -> bool:
    is_plain = path.is_file() and not path.is_symlink() and os.access(path, os.R_OK)
    return is_plain and path.stat().st_size <= MAX_BYTES["py"]
