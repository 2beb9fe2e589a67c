"""The zip that Gradescope builds its autograder from."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from ..course import Assignment, Course
from .archives import wheel, zipped
from .autograder import FORMAT
from .package import package_files

SCRIPTS = ("setup.sh", "run_autograder")


def autograder_zip(course: Course, assignments: Sequence[Assignment], unconfined: bool) -> bytes:
    """It has the whole course, so that an exercise gets the same marks as from `grade class`."""
    name, content = wheel("gradescope", package_files("kit/__init__.py", "kit/autograder.py"))
    names = [assignment.name for assignment in assignments]
    settings = {"format": FORMAT, "assignments": names, "unconfined": unconfined}
    files = {name: content, "autograder.json": json.dumps(settings, indent=2).encode()}
    for script in SCRIPTS:  # as text, in case a checkout has changed their line ends
        files[script] = Path(__file__).with_name(script).read_text(encoding="utf-8").encode()
    files |= {f"course/{file}": data for file, data in course.files(course.assignments).items()}
    return zipped(files)
