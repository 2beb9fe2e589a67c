"""The first cell of a released notebook, which installs the kit where it is missing."""

from __future__ import annotations

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from ..course import Assignment
from ..course.packages import pip_arguments
from ..errors import InputError
from .archives import NAME

# A folder's address, with nothing that a shell or IPython would expand inside double quotes.
_FOLDER_URL = re.compile(r"(https?://(?!/)|file://)[\w.~:/@%+,=()\[\]-]+", re.ASCII)

# Colab and JupyterLab each show only the cell's first line.
FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}

# Marking loads this cell too. It never runs a line magic, so pip is called through one.
_CELL = """\
# @title Run this first. It installs the course's kit, unless that is there already
import importlib.metadata
import os

if not any(
    "+kit" not in kit.version or kit.locate_file({folder!r}).exists()
    for kit in importlib.metadata.distributions(name="{name}")
):
    wheel = "{wheel}"
    found = [path for path in (wheel, f"../{{wheel}}") if os.path.isfile(path)]
{otherwise}
    %pip install --quiet {packages}
    importlib.invalidate_caches()"""
# Apart from the kit, which another assignment's notebook may have installed without them.
_OWN_PACKAGES = """

if not all(any(importlib.metadata.distributions(name=name)) for name in {names}):
    %pip install --quiet {packages}
    importlib.invalidate_caches()"""
_DOWNLOAD = """\
    found.append("{url}")"""
_ASK = """\
    if not found:
        raise RuntimeError(f"Upload {wheel} from your kit to this folder, and run this again.")"""


def folder_url(place: str) -> str:
    """Return the URL, with its last slash, of the folder where students will find the wheel."""
    url = Path(place).as_uri() if Path(place).is_absolute() else place
    if not _FOLDER_URL.fullmatch(url) or url.endswith(".whl"):
        raise InputError(
            f"--kit-url: expected the address of a folder, such as https://example.org/rl/, or "
            f"the absolute path of a shared one, but found {place!r}. The wheel's name is added "
            "to it, so a share link with a ? or a # cannot work."
        )
    return url.rstrip("/") + "/"


@dataclass(frozen=True)
class Installer:
    """What a notebook needs to know to install the kit."""

    wheel_name: str
    wheel: bytes
    url: str | None  # of the folder where the instructor will put the wheel

    def added_to(self, notebook: bytes, assignment: Assignment) -> bytes:
        """Return the assignment's notebook with the cell at its top."""
        document = json.loads(notebook)
        cell = {"cell_type": "code", "execution_count": None, "id": "install", "metadata": FOLDED}
        source = self._code(assignment).splitlines(keepends=True)
        document["cells"].insert(0, cell | {"outputs": [], "source": source})
        return f"{json.dumps(document, indent=1, ensure_ascii=False)}\n".encode()

    def _code(self, assignment: Assignment) -> str:
        """Return the cell's code. It also replaces an earlier kit that lacks the assignment."""
        otherwise = _ASK
        if self.url:
            digest = hashlib.sha256(self.wheel).hexdigest()  # pip refuses a file that differs
            otherwise = _DOWNLOAD.format(url=f"{self.url}{quote(self.wheel_name)}#sha256={digest}")
        code = _CELL.format(
            name=NAME,
            folder=f"grader/builtin/assignments/{assignment.name}",
            wheel=self.wheel_name,
            otherwise=otherwise,
            packages=pip_arguments(["{found[0]}", *assignment.course.packages.requirements]),
        )
        if assignment.has_own_packages:
            own = assignment.own_packages
            names = json.dumps([package.name for package in own.declared])
            code += _OWN_PACKAGES.format(names=names, packages=pip_arguments(own.requirements))
        return code
