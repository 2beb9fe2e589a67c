"""Finds the notebook that a kernel belongs to, which the kernel itself does not know."""

from __future__ import annotations

import importlib
import json
import os
import sys
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..course import Assignment, Course
from ..errors import InputError
from ..submission import Submission
from ..submission.cells import Cell
from ..submission.files import MAX_BYTES, MB
from .own_files import readable_cells
from .worksheet import notebook_text

COLAB_SECONDS = 60  # for the browser to send the notebook, with its pictures
MAX_CANDIDATES = 50  # the most recently saved notebooks of a folder

STARTING_FOLDER = Path.cwd()  # Jupyter starts a kernel beside its notebook, but `%cd` moves it


@dataclass(frozen=True)
class Notebook:
    """The work to hand in."""

    name: str
    content: bytes
    path: Path | None = None  # of the saved file, if there is one
    is_rebuilt: bool = False  # from the cells that were run, and so without its text cells

    def __post_init__(self) -> None:
        if len(self.content) > MAX_BYTES["ipynb"]:
            raise InputError(
                f"{self.name} is larger than {MAX_BYTES['ipynb'] // MB} MB, so marking would "
                "refuse it. Clear its large outputs, save it, and submit again."
            )

    @classmethod
    def at(cls, path: Path) -> Notebook:
        """Return the notebook that is saved there."""
        return cls(path.name, path.read_bytes(), path)


def find_notebook(
    assignment: Assignment, namespace: Mapping[str, Any], runs: Sequence[str]
) -> Notebook:
    """Return the notebook as Colab shows it, or as it was saved, or else one made of the `runs`."""
    name = f"{assignment.name}.ipynb"
    if content := _from_colab():
        return Notebook(name, content)
    if path := _likeliest_path(assignment, runs, _named_path(namespace)):
        return Notebook.at(path)
    cells = [(f"run-{number}", "code", text) for number, text in enumerate(runs)]
    return Notebook(name, notebook_text(cells).encode(), is_rebuilt=True)


def main_assignment(course: Course, defined: Collection[str]) -> Assignment | None:
    """Return the assignment that work with these functions is for, if they are any of the course's.

    A notebook also holds some functions of earlier assignments, so the later one wins a tie.
    """

    def share(assignment: Assignment) -> float:
        names = [exercise.name for exercise in assignment.exercises]
        return sum(name in defined for name in names) / max(len(names), 1)

    best = max(reversed(course.assignments), key=share)
    return best if share(best) else None


def offer_download(path: Path) -> bool:
    """On Colab, whose disk is wiped after each session, have the browser download the file."""
    if "google.colab" in sys.modules:
        with suppress(Exception):  # the file is still there, and its place is shown
            importlib.import_module("google.colab.files").download(str(path))
            return True
    return False


def _from_colab() -> bytes | None:
    if "google.colab" in sys.modules:
        # Colab does not document this request, so it may fail in any way.
        with suppress(Exception):
            messages = importlib.import_module("google.colab._message")
            notebook = messages.blocking_request("get_ipynb", timeout_sec=COLAB_SECONDS)["ipynb"]
            if notebook["cells"]:
                return json.dumps(notebook, indent=1).encode()
    return None


def _named_path(namespace: Mapping[str, Any]) -> Path | None:
    """Return the file that VS Code or Jupyter's server names, unless it has been renamed since."""
    names = [namespace.get("__vsc_ipynb_file__"), namespace.get("__session__")]
    for name in [*names, os.environ.get("JPY_SESSION_NAME")]:
        if isinstance(name, str) and name.endswith(".ipynb"):
            for path in (STARTING_FOLDER / name, STARTING_FOLDER / Path(name).name):
                if os.path.isfile(path):
                    return path
    return None


def _likeliest_path(assignment: Assignment, runs: Sequence[str], named: Path | None) -> Path | None:
    """Return the assignment's notebook here that holds most of the cells that were run.

    After "Save as", Jupyter still names the old file. So a later one that holds more beats it.
    """
    ran = {text.strip() for text in runs}
    paths = {path for folder in (STARTING_FOLDER, Path.cwd()) for path in folder.glob("*.ipynb")}
    since = os.path.getmtime(named) if named else 0.0
    later = [path for path in paths if os.path.isfile(path) and os.path.getmtime(path) > since]
    best, most = named, len(ran & _texts(_cells_in(named))) if named else 0
    for path in sorted(later, key=os.path.getmtime, reverse=True)[:MAX_CANDIDATES]:
        cells = _cells_in(path)
        if (shared := len(ran & _texts(cells))) > most and _is_for(assignment, cells):
            best, most = path, shared
    return best


def _cells_in(path: Path) -> list[Cell]:
    with suppress(OSError):
        if path.stat().st_size <= MAX_BYTES["ipynb"]:
            return readable_cells(path.name, path.read_bytes())
    return []


def _texts(cells: Sequence[Cell]) -> set[str]:
    return {cell.text.strip() for cell in cells}


def _is_for(assignment: Assignment, cells: Sequence[Cell]) -> bool:
    course, history = assignment.course, [(cell.label, cell.text) for cell in cells]
    defined = Submission({}, course.modules, history, needs_code=False).defined_names()
    return main_assignment(course, defined) is assignment
