import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from grader.engine import grading
from grader.kit import autograder
from grader.kit.archives import WHEEL, zipped
from grader.kit.autograder_settings import submission_seed
from grader.results import ExerciseResult
from grader.sandbox.confinement import USER

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
RIGHT = Path(__file__).parent.parent / "solutions" / "right" / "book_lists" / "returns.py"


@pytest.fixture(scope="module")
def image(released, public_python, tmp_path_factory):
    wheels = tmp_path_factory.mktemp("wheels")
    write_tiny_wheel(wheels)
    with tempfile.TemporaryDirectory() as folder:
        public_python.build_image(Path(folder), released / "gradescope.zip", wheels)
        yield Path(folder)


def write_tiny_wheel(folder):
    info = "tiny_steps-1.0.dist-info"
    files = {
        "tinysteps.py": b"def step(old, new, size):\n    return old + size * (new - old)\n",
        f"{info}/METADATA": b"Metadata-Version: 2.1\nName: tiny-steps\nVersion: 1.0\n",
        f"{info}/WHEEL": WHEEL.encode(),
    }
    files[f"{info}/RECORD"] = "".join(f"{name},,\n" for name in files).encode()
    (folder / "tiny_steps-1.0-py3-none-any.whl").write_bytes(zipped(files))


@pytest.fixture
def submit(image):
    def run(files, id=1, **variables):
        shutil.rmtree(image / "submission", ignore_errors=True)
        (image / "submission").mkdir()
        (image / "submission_metadata.json").write_text(json.dumps({"id": id}), encoding="utf-8")
        for name, text in files.items():
            (image / "submission" / name).write_text(text, encoding="utf-8")
        environment = os.environ | {"AUTOGRADER_ROOT": str(image)} | variables
        subprocess.run([image / "run_autograder"], cwd=image, env=environment, check=True)
        results = json.loads((image / "results" / "results.json").read_bytes())
        assert results["output_format"] == "text"
        assert results["extra_data"]["is_mark"] != ("NOT A MARK" in results["output"])
        return results

    return run


def test_a_submission_is_marked_with_a_secret_seed_that_a_regrade_repeats(submit, course):
    edits = course.mistakes["q-learning-for-sarsa"].edits_for("sarsa")[0]
    files = {
        "returns.py": RIGHT.read_text("utf-8"),
        "x.py": course.reference.source("sarsa", edits),
    }
    results, again, other = submit(files), submit(files), submit({"a.py": "x = 1"}, id=2)
    assert again == results
    sarsa = course.exercises["sarsa"]
    kept = sarsa.points * (1 - sarsa.cost_of("q-learning-for-sarsa"))
    assert results["score"] == pytest.approx(sum(e.points for e in course.select("returns")) + kept)
    assert results["extra_data"]["is_mark"] and results["extra_data"]["protection"]
    tests = {test["name"]: test for test in results["tests"]}
    assert course.explanation("q-learning-for-sarsa") in tests["sarsa"]["output"]
    assert tests["q_learning (not started)"]["score"] == 0
    seed = results["extra_data"].pop("seed")
    assert seed not in json.dumps(results) and seed != other["extra_data"]["seed"]
    assert other["score"] == 0


def test_the_seed_follows_the_secret_and_the_id_or_without_one_the_files(tmp_path):
    def seed(metadata, secret="a", code=b"x = 1"):
        (tmp_path / "metadata.json").write_text(metadata, encoding="utf-8")
        return submission_seed(secret, tmp_path / "metadata.json", {"a.py": code})

    first = seed('{"id": 7}')
    assert first == seed('{"id": 7, "previous_submissions": [{}], "users": []}')
    assert len({first, seed('{"id": 8}'), seed('{"id": 7}', secret="b"), seed("{}")}) == 4
    assert seed("{}") == seed("[") == seed("[]") == seed('{"id": null}') != seed("{}", code=b"")


def test_an_unprivileged_user_grades_an_answer_that_imports_a_declared_package(as_root, submit):
    code = """
import numpy as np
from tinysteps import step

def incremental_mean(mean, value, count):
    "größer".encode("cp1252")  # this codec, like part of np.median, is imported on first use
    return step(mean, np.median([value]), 1 / count)
"""
    results = submit({"returns.py": code}, GRADE_CONFINEMENT="user")
    assert results["extra_data"]["protection"] == USER
    [test] = [test for test in results["tests"] if test["name"] == "incremental_mean"]
    assert results["score"] == test["score"] == test["max_score"] > 0


@pytest.mark.parametrize("protections", ["landlock,namespace,user", "namespace,user", "user"])
def test_student_code_reaches_neither_the_reference_nor_the_results(
    request, submit, image, protections
):
    if "landlock" not in protections:
        request.getfixturevalue("as_root")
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


@pytest.mark.parametrize(
    "lost", ["source/course/course.toml", "venv/bin", "venv/lib/*/*/tiny_steps*"]
)
def test_our_own_fault_is_never_a_silent_zero(submit, image, lost):
    [path] = image.glob(lost)
    path.rename(image / "aside")
    try:
        results = submit({"returns.py": RIGHT.read_text("utf-8")})
    finally:
        (image / "aside").rename(path)
    assert "no fault of your work" in results["output"] and not results["extra_data"]["is_mark"]


@pytest.fixture
def grade_here(released, tmp_path, monkeypatch):
    """Runs the autograder in this process, on right code, with changes to its settings."""
    with zipfile.ZipFile(released / "gradescope.zip") as archive:
        archive.extractall(tmp_path / "source")
    (tmp_path / "submission").mkdir()
    shutil.copy(RIGHT, tmp_path / "submission")
    path = tmp_path / "source" / "autograder.json"
    write_tiny_wheel(tmp_path)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "site", "zip")
    monkeypatch.syspath_prepend(tmp_path / "site")

    def run(**changes):
        settings = json.loads(path.read_bytes()) | {"unconfined": True} | changes
        path.write_text(json.dumps(settings), encoding="utf-8")
        autograder.main(tmp_path)
        return json.loads((tmp_path / "results" / "results.json").read_bytes())

    return run


def test_one_error_leaves_no_mark_and_staff_get_its_cause_and_the_flags(
    grade_here, monkeypatch, capsys
):
    original = grading.grade_exercise

    def faulty(exercise, submission, *rest):
        if exercise.name != "incremental_mean":
            return original(exercise, submission, *rest)
        submission.flags.append("Look here.")
        return ExerciseResult.of_error(exercise.name, exercise.points, "the disk is full")

    monkeypatch.setattr(grading, "grade_exercise", faulty)
    results = grade_here()
    assert "passed" in [test["status"] for test in results["tests"]]
    assert not results["extra_data"]["is_mark"]
    assert ["score" in test for test in results["tests"]].count(False) == 1
    assert results["extra_data"]["errors"] == {"incremental_mean": "the disk is full"}
    assert results["extra_data"]["flags"] == ["Look here."]
    assert "incremental_mean: the disk is full\nLook here." in capsys.readouterr().out


def test_settings_of_the_first_format_still_grade(grade_here):
    results = grade_here(format=1, secret=None)
    assert results["extra_data"]["is_mark"] and results["score"] > 0


@pytest.mark.parametrize(
    "damage",
    [
        {"format": 3},
        {"secret": ""},
        {"assignments": []},
        {"assignments": [""]},
        {"assignments": [None]},
        {"assignments": "01-returns"},
        {"unconfined": "false"},
    ],
)
def test_damaged_settings_give_no_mark_and_are_named_in_the_log(
    grade_here, tmp_path, capsys, damage
):
    assert "NOT A MARK" in grade_here(**damage)["output"]
    log = capsys.readouterr()
    assert log.out.startswith(f"Error: {tmp_path / 'source' / 'autograder.json'}") and not log.err
