"""The kit and the Gradescope autograder of a course with a deep assignment."""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from grader.kit.archives import WHEEL, zipped
from grader.sandbox.confinement import USER

pytestmark = pytest.mark.deep


def test_only_the_deep_notebook_installs_torch(released):
    student = released.root / "out" / "student"
    assert (student / "requirements.txt").read_text("utf-8").split()[1:] == ["torch"]
    assert "CPU build" in (student / "README.md").read_text("utf-8")
    plain, deep = (
        "".join(json.loads(path.read_bytes())["cells"][0]["source"])
        for path in sorted(student.glob("notebooks/*"))
    )
    assert "torch" not in plain and '%pip install --quiet "torch"' in deep


def test_the_kit_checks_a_deep_answer(released, tmp_path):
    student = released.root / "out" / "student"
    with zipfile.ZipFile(next(student.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    (tmp_path / "work.py").write_text(released.slope, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "grader", "submit", "work.py", "--json"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
    )
    statuses = [each["status"] for each in json.loads(done.stdout)["exercises"]]
    assert statuses == ["not_started", "passed"]


def write_cpu_index(folder):
    """An index whose one wheel is only the metadata of torch. The code is borrowed."""
    info = "torch-2.99+cpu.dist-info"
    files = {
        f"{info}/METADATA": b"Metadata-Version: 2.1\nName: torch\nVersion: 2.99+cpu\n",
        f"{info}/WHEEL": WHEEL.encode(),
        f"{info}/RECORD": b"",
    }
    name = "torch-2.99+cpu-py3-none-any.whl"
    (folder / "torch").mkdir(parents=True)
    (folder / "torch" / name).write_bytes(zipped(files))
    (folder / "torch" / "index.html").write_text(f'<a href="{name}">torch</a>', encoding="utf-8")


def test_gradescope_installs_the_cpu_build_and_grades_as_an_unprivileged_user(
    as_root, released, public_python, tmp_path
):
    write_cpu_index(tmp_path / "cpu")
    with tempfile.TemporaryDirectory() as folder:
        image = Path(folder)
        public_python.build_image(image, released.root / "out" / "gradescope.zip", tmp_path)
        assert list(image.glob("venv/lib/*/site-packages/torch-2.99+cpu.dist-info"))
        (image / "submission").mkdir()
        (image / "submission" / "work.py").write_text(released.slope, encoding="utf-8")
        variables = {"AUTOGRADER_ROOT": folder, "GRADE_CONFINEMENT": "user"}
        subprocess.run([image / "run_autograder"], env=os.environ | variables, check=True)
        results = json.loads((image / "results" / "results.json").read_bytes())
    assert (results["score"], results["extra_data"]["protection"]) == (2, USER)
