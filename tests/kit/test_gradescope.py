import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from grader.kit import autograder
from grader.sandbox.settings import library_path

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
RIGHT = Path(__file__).parent.parent / "solutions" / "right" / "book_lists" / "returns.py"


@pytest.fixture(scope="module")
def image(released):
    """The folder after its own setup.sh. The libraries are this Python's, so pip needs no index."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        root.chmod(0o755)
        with zipfile.ZipFile(released / "gradescope.zip") as archive:
            archive.extractall(root / "source")
        shutil.copy(root / "source" / "run_autograder", root)
        (root / "run_autograder").chmod(0o755)
        path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
        offline = {"PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1", "PATH": path}
        environment = os.environ | offline | {"AUTOGRADER_ROOT": folder}
        subprocess.run(["bash", root / "source" / "setup.sh"], env=environment, check=True)
        [site] = root.glob("venv/lib/*/site-packages")
        (site / "libraries.pth").write_text("\n".join(library_path()), encoding="utf-8")
        yield root


@pytest.fixture
def submit(image):
    def run(files, **variables):
        shutil.rmtree(image / "submission", ignore_errors=True)
        (image / "submission").mkdir()
        (image / "submission_metadata.json").write_text("{}", encoding="utf-8")
        for name, text in files.items():
            (image / "submission" / name).write_text(text, encoding="utf-8")
        environment = os.environ | {"AUTOGRADER_ROOT": str(image)} | variables
        subprocess.run([image / "run_autograder"], cwd=image, env=environment, check=True)
        results = json.loads((image / "results" / "results.json").read_bytes())
        assert results["output_format"] == "text"
        assert results["extra_data"]["is_mark"] != ("NOT A MARK" in results["output"])
        return results

    return run


def test_a_submission_is_marked_with_a_fresh_secret_seed(submit, course):
    edits = course.mistakes["q-learning-for-sarsa"].edits_for("sarsa")[0]
    files = {
        "returns.py": RIGHT.read_text("utf-8"),
        "x.py": course.reference.source("sarsa", edits),
    }
    results, empty = submit(files), submit({})
    assert results["score"] == sum(exercise.points for exercise in course.select("returns"))
    assert results["extra_data"]["is_mark"] and results["extra_data"]["protection"]
    tests = {test["name"]: test for test in results["tests"]}
    assert course.explanation("q-learning-for-sarsa") in tests["sarsa"]["output"]
    assert tests["q_learning (not started)"]["score"] == 0
    seed = results["extra_data"].pop("seed")
    assert seed not in json.dumps(results) and seed != empty["extra_data"]["seed"]
    assert empty["score"] == 0


@pytest.mark.parametrize("protections", ["landlock,namespace,user", "namespace,user", "user"])
def test_student_code_reaches_neither_the_reference_nor_the_results(submit, image, protections):
    code = f"""
def incremental_mean(mean, value, count):
    refused = 0
    for name, mode in (("source/course/reference/returns.py", "r"), ("results/forged", "w")):
        try:
            open({str(image)!r} + "/" + name, mode)
        except OSError:
            refused += 1
    raise ValueError(f"refused {{refused}}")
"""
    results = submit({"returns.py": code}, GRADE_CONFINEMENT=protections)
    if "protection" not in results["extra_data"]:
        pytest.skip("this machine offers none of those protections")
    assert "ValueError: refused 2" in json.dumps(results)
    assert not (image / "results" / "forged").exists()


def test_without_confinement_there_is_no_mark(submit):
    results = submit({"returns.py": RIGHT.read_text("utf-8")}, GRADE_CONFINEMENT="none")
    assert not results["extra_data"]["is_mark"]
    assert not any("score" in test for test in results["tests"])


def test_a_submission_that_cannot_be_read_is_no_mark(submit):
    results = submit({"work.zip": "not a zip"})
    assert "could not be read" in results["output"]


def test_a_run_that_is_killed_leaves_valid_results(submit):
    code = "def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):\n    while True: pass\n"
    results = submit({"td_control.py": code}, AUTOGRADER_SECONDS="2")
    assert not results["extra_data"]["is_mark"]


@pytest.mark.parametrize("lost", ["source/course/course.toml", "venv/bin"])
def test_our_own_fault_is_never_a_silent_zero(submit, image, lost):
    (image / lost).rename(image / "aside")
    try:
        assert "no fault of your work" in submit({"returns.py": RIGHT.read_text("utf-8")})["output"]
    finally:
        (image / "aside").rename(image / lost)


@pytest.mark.parametrize(
    "damage",
    [
        {"format": 2},
        {"assignments": []},
        {"assignments": [""]},
        {"assignments": [None]},
        {"assignments": "01-returns"},
        {"unconfined": "false"},
    ],
)
def test_damaged_settings_give_no_mark_and_are_named_in_the_log(released, tmp_path, capsys, damage):
    with zipfile.ZipFile(released / "gradescope.zip") as archive:
        archive.extractall(tmp_path / "source")
    path = tmp_path / "source" / "autograder.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | damage), encoding="utf-8")
    autograder.main(tmp_path)
    assert "NOT A MARK" in (tmp_path / "results" / "results.json").read_text(encoding="utf-8")
    log = capsys.readouterr()
    assert log.out.startswith(f"Error: {path}") and not log.err
