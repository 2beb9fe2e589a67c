"""`grade plot`, on a small course of its own whose drawing notes the results."""

import json
import multiprocessing
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from grader.cli.plot import plot
from grader.errors import CourseError, InputError
from grader.plots import running

HEAD = 'def roll(rng):\n    """Return two numbers."""\n'
EXPERIMENTS = """
import json, pathlib
from grader.plots import Experiment

def run(run, factor):
    return (factor * run.call("roll", run.rng, shape=(2,))).tolist()

def draw(figure, results):
    pathlib.Path("results.json").write_text(json.dumps(results))

EXPERIMENTS = [
    Experiment(
        name="dice", description="Rolls", needs=["roll"], settings=[1, 2], repeats=3,
        run=run, draw=draw
    )
]
"""


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def answer(body):
    write("exercises/dice.py", f"import os, random, time\nimport numpy as np\n{HEAD}    {body}\n")


def invoke(*arguments):
    return CliRunner().invoke(plot, arguments, catch_exceptions=False)


def results(*arguments):
    assert invoke("dice", *arguments).exit_code == 0
    return json.loads(Path("results.json").read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("course.toml", 'format = 1\ntitle = "Dice"')
    write("reference/dice.py", f"{HEAD}    return [5, 6]\n")
    write("assignments/01-dice/assignment.toml", 'format = 1\ntitle = "D"\nexercises = {roll = 1}')
    write("assignments/01-dice/experiments.py", EXPERIMENTS)
    answer("return [0, 3]")


def test_lists_the_experiments():
    assert invoke().output.split()[:4] == ["dice", "Rolls", "needs", "roll"]


def test_the_reference_gets_a_picture_beside_the_students():
    assert results("--out", "a/b") == {"1": [[0, 3]] * 3, "2": [[0, 6]] * 3}
    assert results("--out", "a/b", "--reference")["1"] == [[5, 6]] * 3
    for name in ("dice.png", "dice-reference.png"):
        assert Path("a/b", name).read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("form", ["{1: 3}", "np.float32([0, 3])"])
def test_a_result_may_take_any_allowed_form(form):
    answer(f"return {form}")
    assert results()["1"][0] == [0, 3]


def test_takes_a_path_and_skips_its_demo():
    write("mine.py", f"{HEAD}    return [7, 8]\nwhile True:\n    roll(None)\n")
    assert results("mine.py")["1"][0] == [7, 8]


def test_runs_differ_and_follow_the_seed_alone():
    answer("return [rng.random() + np.random.rand(), random.random()]\nrandom.seed(0)")
    first = results("--seed", "1", "--jobs", "1")
    assert first == results("--seed", "1", "--jobs", "3") != results("--seed", "2")
    assert len({number for run in first["1"] for number in run}) == 6


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("raise NotImplementedError", r"First write roll \(in dice.py\)"),
        ("return half()\ndef half():\n    raise NotImplementedError", "needs half .* unfinished"),
        ("return [1, 2", "dice.py, line 5: SyntaxError"),
        ("return 1 / 0", r"(?s)ZeroDivisionError.*dice.py, line 5, in roll\n    return 1 / 0"),
        ("return SIX\nSIX = 1 / 0", "(?s)did not run.*SIX = 1 / 0"),
        ("rng.random()", "returned None"),
        ("return [1, 2, 3]", r"shape \(3,\), where shape \(2,\)"),
        ("return [1, np.nan]", "NaN"),
        ("raise SystemExit", "stopped with SystemExit"),
        ("os._exit(1)", "Python ended"),
    ],
)
def test_code_that_fails_gets_a_plain_message(body, message):
    answer(body)
    others = multiprocessing.active_children()
    with pytest.raises(InputError, match=message):
        invoke("dice")
    assert not Path("plots/dice.png").exists()
    assert set(multiprocessing.active_children()) <= set(others)


def test_a_slow_run_is_reported_and_left_to_finish(monkeypatch):
    monkeypatch.setattr(running, "PATIENCE_SECONDS", 0.001)
    answer("time.sleep(0.05); return [1, 2]")
    assert invoke("dice").output.count("Ctrl-C") == 1
    assert Path("plots/dice.png").exists()


def test_wrong_usage_is_explained():
    with pytest.raises(InputError, match="Did you mean dice"):
        invoke("dic")
    with pytest.raises(InputError, match="cannot be written"):
        invoke("dice", "--out", "course.toml/plots")
    assert invoke("dice", "exercises", "--reference").exit_code == 2
    Path("exercises").rename("elsewhere")
    with pytest.raises(InputError, match="no exercises folder"):
        invoke("dice")


def test_a_course_without_solutions_plots_only_the_students_code():
    write("reference/dice.py", f"{HEAD}    raise NotImplementedError\n")
    assert results()["1"][0] == [0, 3]
    with pytest.raises(InputError, match="no solutions"):
        invoke("dice", "--reference")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('["roll"]', '["rol"]', "needs: rol: unknown name"),
        ('["roll"]', '"roll"', "needs: expected a list"),
        ('["roll"]', "[]", "line 6: .*roll is not among"),
        ('"dice"', '"../dice"', "name: use only"),
        ("repeats=3", "repeats=0", "repeats"),
        ("[1, 2]", "[1, 1]", "settings"),
        ("[1, 2]", "[[1], [2]]", "settings"),
        ("\n]", "\n] * 2", "already in"),
        ("\n]", "\n, 3]", "expected an Experiment"),
        ("json.dumps", "json.dunps", "experiments.py, line 9: AttributeError"),
    ],
)
def test_an_authors_slip_is_placed(old, new, message):
    write("assignments/01-dice/experiments.py", EXPERIMENTS.replace(old, new))
    with pytest.raises(CourseError, match=message):
        invoke("dice")


def test_works_quietly_where_processes_are_spawned():
    answer("print('noise'); return [0, 3]")
    code = (
        "import multiprocessing as m; m.set_start_method('spawn');"
        "from grader.cli.plot import plot; plot(['dice', '--seed', '4', '--jobs', '1'])"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert done.stdout == f"Wrote {Path('plots/dice.png')} (seed 4).\n", done.stderr
