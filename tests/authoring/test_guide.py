"""Follows docs/authors.md, with its own commands and files."""

import csv
import json
import os
import shlex
import subprocess
import sys
import zipfile

import pytest

# Other draws, another source of randomness, and a mapping for a table.
RIGHT = """
import math, random
from collections import defaultdict

def boltzmann_q(env, n_episodes, alpha, gamma, beta, rng):
    Q, actions = defaultdict(float), range(env.action_space.n)
    for _ in range(n_episodes):
        s, ended, cut = env.reset()[0], False, False
        while not (ended or cut):
            [a] = random.choices(actions, [math.exp(Q[s, b] * beta) for b in actions])
            s2, r, ended, cut, _ = env.step(a)
            Q[s, a] += alpha * (r + gamma * (not ended) * max(Q[s2, b] for b in actions) - Q[s, a])
            s = s2
    return Q
"""
WORK = {
    "right": RIGHT,
    "divides": RIGHT.replace("* beta", "/ beta"),
    "never-ends": RIGHT.replace("(not ended) * ", ""),
}


@pytest.fixture(scope="module")
def followed(tmp_path_factory, desk_at, guide_commands, guide_files):
    desk = desk_at(tmp_path_factory.mktemp("guide"))
    for command in guide_commands:
        program, *arguments = shlex.split(command)
        if program == "cd":
            desk = desk_at(desk.root / arguments[0])
            continue
        desk.run(*arguments, *["--seed=1"] * (arguments[0] in ("audit", "class")))
        if arguments[0] == "new":
            [folder] = desk.root.glob("assignments/*-boltzmann-q")
            for name, text in guide_files.items():
                desk.write(name.replace("17-boltzmann-q", folder.name), text)
            for student, source in WORK.items():
                desk.write(f"submissions/{student}.py", source)
    return desk


def test_the_class_is_graded(followed):
    rows = csv.DictReader(followed.read("marks/gradebook.csv").lstrip("\ufeff").splitlines())
    scores = {row["student_id"]: float(row["score"]) for row in rows}
    assert scores == {"right": 6, "divides": 4.2, "never-ends": 3.6}


def test_the_experiment_is_drawn(followed):
    followed.run("plot", "greediness", "--reference", "--jobs=1")
    assert (followed.root / "plots/greediness-reference.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("student", ["right", "divides"])
def test_the_kit_checks_work_without_the_solution(followed, tmp_path, student):
    kit = followed.root / "release" / "student"
    assert "boltzmann_q" in next(kit.glob("notebooks/*.ipynb")).read_text(encoding="utf-8")
    with zipfile.ZipFile(next(kit.glob("*.whl"))) as wheel:
        assert not any(b"weights.sum()" in wheel.read(name) for name in wheel.namelist())
        wheel.extractall(tmp_path / "installed")
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises/boltzmann_q.py").write_text(WORK[student], encoding="utf-8")
    checked = subprocess.run(
        [sys.executable, "-m", "grader", "check", "--json", "--seed=1"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "installed")},
        capture_output=True,
    )
    [result] = json.loads(checked.stdout)["exercises"]
    assert result["status"] == ("passed" if student == "right" else "failed"), result
    failed = [check["name"] for check in result["checks"] if check["status"] != "passed"]
    assert failed[:1] == ["action choice"] * (student != "right")
