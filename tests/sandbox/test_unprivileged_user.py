"""Runs the tests of confinement under the protection that Gradescope relies on."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from grader.course.discovery import builtin_root
from grader.sandbox.settings import PACKAGE


def install(python, venv):
    """Lays grade out as its wheel does, with the built-in course closed to other users."""
    subprocess.run([python.executable, "-m", "venv", "--without-pip", venv], check=True, umask=0o22)
    package = shutil.copytree(PACKAGE, python.lend_libraries(venv) / "grader")
    for path in [package, *package.rglob("*")]:
        path.chmod(0o755)
    shutil.copytree(
        builtin_root() / "reference", package / "builtin" / "reference", dirs_exist_ok=True
    )
    (package / "builtin").chmod(0o700)


def test_every_promise_holds_for_an_unprivileged_user(as_root, public_python):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        install(public_python, Path(folder, "venv"))
        tests = Path(__file__).with_name("test_confinement.py")
        options = ["-q", "-p", "no:cacheprovider", "-k", "user"]
        run = subprocess.run(
            [Path(folder, "venv/bin/python"), "-I", "-m", "pytest", *options, tests],
            env=os.environ | {"GRADE_TEST_PROTECTIONS": "user"},
            cwd=folder,
            capture_output=True,
            encoding="utf-8",
        )
    assert run.returncode == 0, run.stdout + run.stderr
    assert re.fullmatch(r"\d+ passed, \d+ deselected in .*", run.stdout.splitlines()[-1])
