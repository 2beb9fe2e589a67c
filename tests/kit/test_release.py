import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from grader.course import load_course
from grader.engine import grade_submission
from grader.errors import InputError
from grader.kit.autograder_settings import new_secret
from grader.kit.destination import write_release
from grader.sandbox.settings import library_path
from grader.submission import Submission


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def as_student(released, unpacked, tmp_path):
    """Runs `grade` from the kit's wheel. With -S no .pth file leads to this repository."""
    workspace = shutil.copytree(released / "student", tmp_path / "work")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(unpacked), *library_path()])}

    def run(*words, module=("-m", "grader")):
        command = [sys.executable, "-S", *module, *words]
        return subprocess.run(
            command, cwd=workspace, env=environment, capture_output=True, encoding="utf-8"
        )

    run.workspace = workspace
    return run


def test_the_kit_works_without_this_repository(as_student, course, unpacked):
    where = as_student(module=("-c", "import grader; print(grader.__file__); import reference"))
    assert where.stdout.startswith(str(unpacked)) and "ModuleNotFoundError" in where.stderr

    def check():
        [result] = json.loads(as_student("check", "sarsa", "--json").stdout)["exercises"]
        return result["status"], result["checks"][0]["mistake"]

    assert check() == ("not_started", None)
    file = as_student.workspace / "exercises" / "td_control.py"
    edits = course.mistakes["q-learning-for-sarsa"].edits_for("sarsa")[0]
    file.write_text(course.reference.source("sarsa", edits), encoding="utf-8")
    assert check() == ("failed", "q-learning-for-sarsa")
    file.write_text(course.reference.source("sarsa"), encoding="utf-8")
    assert check() == ("passed", None)
    assert "Hint 1" in as_student("hint", "sarsa").stdout
    assert "cliff" in as_student("plot").stdout


@pytest.mark.parametrize(
    "command",
    ["reference", "audit", "release", "class", "plot cliff --reference", "init x --course"],
)
def test_a_command_that_needs_the_reference_says_why_it_is_not_there(as_student, command):
    result = as_student(*command.split())
    assert result.returncode == 2
    assert "kit holds no" in result.stderr


def test_a_release_replaces_its_own_files_and_never_work(own_course, release, tmp_path):
    out = tmp_path / "out"
    assert release(own_course, out, "returns").exit_code == 0
    notes = out / "student" / "notes.txt"
    notes.write_text("mine", encoding="utf-8")
    (own_course / "assignments" / "01-returns").rename(own_course / "assignments" / "00-returns")
    assert release(own_course, out, "returns").exit_code == 0
    assert {path.name for path in out.glob("student/lessons/*")} == {"00-returns.md", "00-returns"}
    assert len(list(out.glob("student/*.whl"))) == 1 and notes.exists()

    (out / "student" / "exercises" / "returns.py").write_text("# work", encoding="utf-8")
    for _ in ("with the manifest", "and without"):
        before = contents(out)
        result = release(own_course, out, "returns")
        assert result.exit_code == 2 and "returns.py" in result.output
        assert contents(out) == before
        (out / ".release.json").unlink(missing_ok=True)


def test_an_authors_own_files_are_taken_only_where_the_checks_import_them(
    own_course, release, tmp_path
):
    folder = own_course / "assignments" / "01-returns"
    (folder / "answers.py").write_text("SECRET = 1", encoding="utf-8")
    (folder / "sizes.py").write_text("SIZE = 1", encoding="utf-8")
    with (folder / "checks.py").open("a", encoding="utf-8") as file:
        file.write("\nimport sizes\n")
    assert release(own_course, tmp_path / "out", "returns").exit_code == 0
    with zipfile.ZipFile(next(tmp_path.glob("out/student/*.whl"))) as wheel:
        names = {name.rpartition("01-returns/")[2] for name in wheel.namelist()}
    assert "sizes.py" in names and "answers.py" not in names


def test_the_secret_outlasts_a_release_and_reaches_only_gradescope(own_course, release, tmp_path):
    def released_secret():
        assert release(own_course, tmp_path / "out", "returns").exit_code == 0
        with zipfile.ZipFile(tmp_path / "out" / "gradescope.zip") as archive:
            return json.loads(archive.read("autograder.json"))["secret"]

    first = released_secret()
    assert released_secret() == first
    manifest = tmp_path / "out" / ".release.json"
    kit, files = contents(tmp_path / "out" / "student"), json.loads(manifest.read_bytes())["files"]
    manifest.write_text(json.dumps({"format": 1, "files": files}), encoding="utf-8")
    assert released_secret() != first
    assert contents(tmp_path / "out" / "student") == kit


def test_the_kit_requires_the_declared_packages(released):
    [wheel] = released.glob("student/*.whl")
    lines = (released / "student" / "requirements.txt").read_text("utf-8").splitlines()
    assert lines == [f"./{wheel.name}", "tiny-steps>=1"]


@pytest.mark.parametrize(
    ("file", "code", "place"),
    [
        ("checks.py", "import yaml", "checks.py, line"),
        ("checks.py", "def later():\n    from yaml.nodes import Node", "checks.py, line"),
        ("checks.py", "import beside", "beside.py, line 1"),
        ("experiments.py", "import yaml", "experiments.py, line 2"),
        ("../../reference/returns.py", "import yaml", "returns.py, line"),
    ],
)
def test_a_release_stops_at_an_undeclared_import(own_course, release, tmp_path, file, code, place):
    folder = own_course / "assignments" / "01-returns"
    (folder / "beside.py").write_text("import yaml", encoding="utf-8")
    with (folder / file).open("a", encoding="utf-8") as stream:
        stream.write(f"\n{code}\n")
    result = release(own_course, tmp_path / "out", "returns")
    assert result.exit_code == 2 and not (tmp_path / "out").exists()
    assert place in result.output and 'packages = ["pyyaml"]' in result.output


HARMLESS_IMPORTS = """
import typing, jinja2, dateutil.tz
if typing.TYPE_CHECKING:
    import absent_types
try:
    import absent_speedup
except (ImportError, OSError):
    pass
def later():
    import sklearn
"""


def test_declared_optional_and_grades_own_imports_are_released(own_course, release, tmp_path):
    additions = {"course.toml": 'packages = ["scikit-learn"]'}
    additions["assignments/01-returns/checks.py"] = HARMLESS_IMPORTS
    for name, text in additions.items():
        with (own_course / name).open("a", encoding="utf-8") as stream:
            stream.write(text)
    result = release(own_course, tmp_path / "out", "returns")
    assert result.exit_code == 0, result.output


OWN_ENVIRONMENT = """
from functools import partial

from grader.checks import gym_checks
from grader.environments.env import TableEnv
from grader.environments.table import Table

# Action 0 stays, so an episode can be of any length.
DOOR = Table([[[(1.0, 0, -1.0, False)], [(1.0, 0, 2.0, True)]]], [1.0], noise=1)
CHECKS["td0"] = gym_checks(partial(TableEnv, DOOR))
"""


def test_in_an_authors_own_environment_the_kit_compares_what_it_can_and_names_the_rest(
    own_course, release, tmp_path, sandbox
):
    path = own_course / "assignments" / "05-td-prediction" / "checks.py"
    path.write_text(path.read_text(encoding="utf-8") + OWN_ENVIRONMENT, encoding="utf-8")
    assert release(own_course, tmp_path / "out", "td-prediction").exit_code == 0
    with zipfile.ZipFile(next(tmp_path.glob("out/student/*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    kit = load_course(tmp_path / "site" / "grader" / "builtin")

    def grade(*edits):
        source = load_course(own_course).reference.source("td0", edits)
        submission = Submission({"work.py": source.encode()}, kit.modules)
        return grade_submission([kit.exercises["td0"]], submission, sandbox, seed=1)

    right = grade()
    assert right.passed
    assert 'td0: only the marking can judge "action choice"' in right.notes[-1]
    assert grade(("gamma * ", "")).exercises[0].checks[0].status == "failed"


@pytest.mark.parametrize("files", [[], {"a": "b"}, {"a": [7]}, {"a": ["é"]}, {"a\0": []}])
def test_a_damaged_manifest_is_blamed_and_not_the_files_that_it_lists(tmp_path, files):
    write_release(tmp_path, {"a": b"old"}, new_secret())
    (tmp_path / ".release.json").write_text(json.dumps({"format": 1, "files": files}), "utf-8")
    with pytest.raises(InputError, match="release.json cannot be read"):
        write_release(tmp_path, {"a": b"new"}, new_secret())
    assert (tmp_path / "a").read_bytes() == b"old"
