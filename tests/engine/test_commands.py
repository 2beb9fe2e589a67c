import json
import os
import shutil
import subprocess
import sys

import pytest


@pytest.fixture
def run(tmp_path):
    def run(*arguments, **environment):
        return subprocess.run(
            [sys.executable, "-m", "grader", *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ | {"PYTHONIOENCODING": "utf-8"} | environment,
        )

    return run


def test_the_stubs_score_nothing_and_json_writes_no_files(run, course, tmp_path):
    done = run("submit", course.root / "exercises", "--json", "--seed", 7)
    result = json.loads(done.stdout)
    assert (done.returncode, result["format"], result["seed"], result["score"]) == (0, 1, 7, 0)
    assert [e["name"] for e in result["exercises"]] == list(course.exercises)
    assert {e["status"] for e in result["exercises"]} == {"not_started"}
    assert result["max_score"] == sum(e.points for e in course.exercises.values())
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_the_reference_passes_the_checks_that_are_promised_by_name(run, method):
    names = ["weighted_importance_sampling", "td0", "epsilon_greedy_action"]
    names.append("epsilon_greedy_probabilities")
    only = [word for name in names for word in ("--only", name)]
    done = run("reference", *only, "--seed", 0, "--jobs", 2, GRADE_START_METHOD=method)
    assert done.returncode == 0, done.stdout + done.stderr
    for name in (
        "weighted importance sampling converges to 1 on the infinite-variance problem",
        "TD(0) matches the analytic values of the random walk",
        "ε-greedy probabilities are right as numbers",
        "ε-greedy probabilities are right as frequencies of drawn actions",
    ):
        assert name in done.stdout


def test_check_exits_1_until_all_pass(run, course, tmp_path):
    shutil.copytree(course.root / "exercises", tmp_path / "exercises")
    assert run("check", "incremental_mean").returncode == 1
    shutil.copy(course.root / "reference" / "returns.py", tmp_path / "exercises")
    assert run("check", "returns.py", PYTHONIOENCODING="ascii").returncode == 0


def test_wrong_usage_exits_2_and_suggests_a_name(run):
    done = run("reference", "--only", "sarsaa")
    assert (done.returncode, done.stdout) == (2, "")
    assert "Did you mean sarsa?" in done.stderr


def test_help_loads_no_numerical_library(run):
    done = run("--help", PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "gymnasium", "matplotlib"}


def test_the_sample_submission_shows_real_feedback(run, course):
    done = run("submit", course.root / "examples" / "partly_right", "--json", "--seed", 0)
    exercises = json.loads(done.stdout)["exercises"]
    assert {"passed", "failed", "not_started"} == {e["status"] for e in exercises}
    assert all(any(c["mistake"] for c in e["checks"]) for e in exercises if e["status"] == "failed")
