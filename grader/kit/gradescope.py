"""The zip that Gradescope builds its autograder from."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ..course import Assignment, Course
from ..course.installing import CPU_BUILDS
from ..course.packages import Packages
from ..sandbox.pytorch import NAME as TORCH
from .archives import requirements_file, wheel, zipped
from .autograder_settings import encode_settings
from .package import package_files

SCRIPTS = ("setup.sh", "run_autograder")
MODULES = (
    "kit/__init__.py",
    "kit/autograder.py",
    "kit/autograder_feedback.py",
    "kit/autograder_settings.py",
)


def autograder_zip(
    course: Course, assignments: Sequence[Assignment], unconfined: bool, secret: str
) -> bytes:
    """Return the zip. It has the whole course, so that marks are those of `grade class`."""
    name, content = wheel("gradescope", package_files(*MODULES))
    names = [assignment.name for assignment in assignments]
    packages = Packages.joined(assignment.packages for assignment in assignments)
    files = {
        name: content,
        "requirements.txt": requirements_file(name, packages),
        "autograder.json": encode_settings(names, unconfined, secret),
    }
    if torch := packages.requirements_for(TORCH):
        lines = [f"--index-url {CPU_BUILDS}", *torch, ""]
        files["requirements-cpu.txt"] = "\n".join(lines).encode()
    for script in SCRIPTS:  # as text, in case a checkout has changed their line ends
        files[script] = Path(__file__).with_name(script).read_text(encoding="utf-8").encode()
    course_files = course.files(course.assignments) | course.overlay.files
    files |= {f"course/{file}": data for file, data in course_files.items()}
    return zipped(files)
