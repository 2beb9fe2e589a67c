import json
import signal
import subprocess
import sys

import pytest

from grader.student.watching import Rechecker
from grader.submission import Submission

RETURNS = """\
def scaled(x, gamma):
    return gamma * x

def discounted_returns(rewards, gamma):
    returns = [0.0]
    for reward in reversed(rewards):
        returns.insert(0, reward + scaled(returns[0], gamma))
    return returns[:-1]

def incremental_mean(mean, value, count):
    return mean + (value - mean) / count

def n_step_return(*arguments):
    return 1 / 0
"""


def test_check_points_to_the_next_thing_to_do(workspace, grade, solve):
    first = grade("check")
    assert first.exit_code == 1
    assert "Next: write discounted_returns in exercises/returns.py, line" in first.stdout
    solve("returns")
    done = grade("check", "--out", "reports")
    assert done.exit_code == 0 and "grade submit" in done.stdout
    assert (workspace / "reports" / "report.html").is_file()
    grade("init", ".", "--assignment", "5")
    assert "Next: write td0" in grade("check", "returns").stdout


def test_many_failures_are_cut_to_a_few(workspace, grade, course):
    names = list(course.exercises)[:7]
    text = "".join(f"def {name}(*a):\n    raise KeyError('slip {name}')\n" for name in names)
    (workspace / "exercises" / "all.py").write_text(text, encoding="utf-8")
    short = grade("check", *names, "--jobs", "1").stdout
    assert short.count("KeyError: 'slip") == 3 and "grade check --all" in short
    assert grade("check", *names, "--all", "--jobs", "1").stdout.count("KeyError: 'slip") == 7


def test_a_save_rechecks_only_what_it_touches(course, sandbox):
    rechecker = Rechecker(course.select("1"), sandbox, 1, 1)

    def save(text):
        files = {"returns.py": text.encode()}
        result, touched = rechecker.check(Submission(files, course.modules))
        return [exercise.status for exercise in result.exercises], touched, result

    assert save(RETURNS)[0] == ["passed", "passed", "failed"]
    assert save(RETURNS + "# a note\n")[1] == []
    # Code that only moved is not run again, unless its message quotes a line.
    _, touched, result = save("# a note\n" + RETURNS)
    assert touched == ["n_step_return"] and "line 15" in result.exercises[2].checks[0].message
    assert result.exercises[0].line == 5
    wrong_helper = "# a note\n" + RETURNS.replace("gamma * x", "x")
    assert save(wrong_helper)[:2] == (["failed", "passed", "failed"], ["discounted_returns"])
    assert save(RETURNS.replace("/ count", "/ (count"))[0] == ["passed", "failed", "failed"]
    assert save("import math\nmath.pi = 3\n" + RETURNS)[1][0] == "discounted_returns"
    assert save(RETURNS)[0] == ["passed", "passed", "failed"]


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_watch_survives_a_half_saved_file_and_stops_cleanly(workspace, solve):
    command = [sys.executable, "-m", "grader", "check", "--watch", "--json", "--jobs", "1"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as watcher:
        try:
            assert json.loads(watcher.stdout.readline())["score"] == 0
            (workspace / "exercises" / "returns.py").write_bytes(b"")
            assert any("returns.py is empty" in line for line in watcher.stderr)
            solve("returns")
            assert json.loads(watcher.stdout.readline())["score"] == 6
            watcher.send_signal(signal.SIGINT)
            assert "Traceback" not in watcher.communicate(timeout=60)[1]
            assert watcher.returncode == 0
        finally:
            watcher.kill()
