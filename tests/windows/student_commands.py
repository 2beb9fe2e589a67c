"""A student's commands, as installed, in a folder with a space and an accent in its name.

These are slow, so pytest runs them only when this file is named. `under_wine.py` names it, and on
Windows itself: pytest tests/windows/student_commands.py
"""

import ctypes
import json
import os
import shutil
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path

import pytest

REFERENCE = Path(__file__).parents[2] / "reference"
FOLDER = "Zoë's work"
SECONDS = 180  # for one command, so that a hang fails
OWN_CONSOLE = subprocess.CREATE_NO_WINDOW  # a hidden one, so that Ctrl-C does not reach pytest
IS_WINE = hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")

# Asked for another process's CPU time, Wine gives the caller's. Time on the clock stands in for it.
WALL_CLOCK = """
import time, psutil
psutil.Process.cpu_times = lambda process: (time.monotonic(), 0.0)
"""
# Presses Ctrl-C for every process of its console, once student code has made the file `started`.
CTRL_C = """
import ctypes, pathlib, subprocess, sys, time
kernel = ctypes.windll.kernel32
kernel.SetConsoleCtrlHandler(None, False)
command = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)
kernel.SetConsoleCtrlHandler(None, True)
while not pathlib.Path("started").exists() and command.poll() is None:
    time.sleep(0.1)
kernel.GenerateConsoleCtrlEvent(0, 0)
try:
    sys.exit(command.wait(30))
except subprocess.TimeoutExpired:
    command.kill()
    sys.exit("Ctrl-C did not stop it")
"""


def run(*command, **options):
    return subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        timeout=SECONDS,
        **options,
    )


def grade(*arguments, **options):
    return run(shutil.which("grade"), *arguments, **options)


def results(*arguments, **options):
    done = grade(*arguments, "--json", **options)
    assert done.stdout, done.stderr
    return {each["name"]: each for each in json.loads(done.stdout)["exercises"]}


def write(name, source):
    """Save it as Notepad does, with a byte order mark and CRLF."""
    Path(name).write_text(textwrap.dedent(source), encoding="utf-8-sig", newline="\r\n")


def solve(*modules):
    for module in modules:
        write(f"exercises/{module}.py", (REFERENCE / f"{module}.py").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def initialised(tmp_path_factory):
    parent = tmp_path_factory.mktemp("home")
    done = grade("init", f"course\\{FOLDER}", cwd=parent)
    assert done.returncode == 0, done.stderr
    return parent, done.stdout


@pytest.fixture(autouse=True)
def workspace(initialised, tmp_path, monkeypatch):
    """Each test has a fresh copy, and must leave no temporary file."""
    monkeypatch.chdir(shutil.copytree(initialised[0] / "course" / FOLDER, tmp_path / FOLDER))
    (temporary := tmp_path / "temporary é").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    yield
    assert list(temporary.iterdir()) == []


def test_init_prints_a_cd_that_works(initialised):
    parent, printed = initialised
    [line] = [line.strip() for line in printed.splitlines() if line.strip().startswith("cd ")]
    done = subprocess.run(f"{line} && dir /b", shell=True, cwd=parent, capture_output=True)
    assert b"exercises" in done.stdout, line


def test_right_code_passes_in_several_processes():
    solve("returns", "exploration", "td_control")
    done = grade("check", "returns", "q_learning", "--jobs", "2")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "\\u" not in done.stdout  # a pipe, as under Git Bash, is not UTF-8


def test_wrong_code_is_shown_its_line():
    solve("exploration")
    source = (REFERENCE / "td_control.py").read_text(encoding="utf-8")
    write("exercises/td_control.py", source.replace("+= alpha * (", "+= 0.01 + alpha * ("))
    result = results("check", "q_learning")["q_learning"]
    assert result["status"] == "failed"
    lines = Path("exercises/td_control.py").read_text(encoding="utf-8").splitlines()
    assert "0.01 + alpha" in lines[result["look_at"][0]["line"] - 1]


def test_endless_code_is_stopped_at_its_line(tmp_path, monkeypatch):
    if IS_WINE:
        write(tmp_path / "sitecustomize.py", WALL_CLOCK)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    write("exercises/returns.py", "def incremental_mean(mean, value, count):\n    while True: pass")
    printed = grade("check", "incremental_mean").stdout
    assert "did not finish" in printed
    assert "line 2" in printed


def test_deep_recursion_passes_and_endless_recursion_is_named():
    source = """
        import functools

        @functools.lru_cache(0)  # a call through C takes stack in every version of Python
        def dive(depth, value):
            return dive(depth - 1, value) if depth else value

        def plain(depth, value):
            return plain(depth - 1, value) if depth else value

        def incremental_mean(mean, value, count):
            return mean + (plain(3800, value) - dive(450, mean)) / count

        def n_step_return(rewards, tail_value, gamma):
            return dive(-1, gamma)
    """
    write("exercises/returns.py", source)
    found = results("check", "incremental_mean", "n_step_return", "--jobs", "1")
    assert found["incremental_mean"]["status"] == "passed"
    assert "recursion went too deep" in json.dumps(found["n_step_return"])


def test_linear_algebra_finds_its_libraries():
    """Conda's numpy loads them from PATH, at the first call that needs one."""
    source = """
        import numpy as np

        def incremental_mean(mean, value, count):
            return mean + np.linalg.solve(count * np.eye(2), [value - mean, 0])[0]
    """
    write("exercises/returns.py", source)
    assert results("check", "incremental_mean")["incremental_mean"]["status"] == "passed"


def test_the_console_is_asked_to_obey_escape_codes():
    source = """if True:
        import ctypes, sys
        from grader.cli import main

        main(["hint", "td0"], standalone_mode=False)
        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        kernel.GetConsoleMode(kernel.GetStdHandle(-11), ctypes.byref(mode))  # of standard output
        sys.exit(mode.value & 4)  # ENABLE_VIRTUAL_TERMINAL_PROCESSING
    """
    command = [sys.executable, "-c", source]
    assert subprocess.call(command, creationflags=OWN_CONSOLE, timeout=SECONDS) == 4


def test_hint():
    first, second = grade("hint", "td0"), grade("hint", "td0")
    assert first.returncode == second.returncode == 0
    assert len(second.stdout) > len(first.stdout) > 0


def test_submit_and_an_archive_that_is_open_elsewhere():
    solve("returns")
    submit = ("submit", "exercises", "--only", "incremental_mean")
    assert grade(*submit).returncode == 0
    [archive] = Path("hand-in").glob("*.zip")
    with zipfile.ZipFile(archive) as opened:
        assert any(name.endswith("returns.py") for name in opened.namelist())
        refused = grade(*submit)
    assert refused.returncode == 2
    assert f"{archive.name} could not be replaced" in refused.stderr
    found = results("submit", str(archive), "--only", "incremental_mean")
    assert found["incremental_mean"]["status"] == "passed"


def test_plot():
    solve("exploration", "td_control")
    done = grade("plot", "cliff", "--jobs", "1")
    assert done.returncode == 0, done.stderr
    assert Path("plots/cliff.png").read_bytes().startswith(b"\x89PNG")


def test_plot_names_endless_recursion():
    arguments = "(*arguments):\n    return sarsa(*arguments)\n"
    write("exercises/td_control.py", f"def sarsa{arguments}def q_learning{arguments}")
    assert "RecursionError" in grade("plot", "cliff", "--jobs", "1").stderr


@pytest.mark.parametrize("command", [("check", "sarsa"), ("plot", "cliff")], ids=lambda c: c[0])
def test_ctrl_c_stops_endless_code_quietly(command):
    body = f"(*arguments):\n    open({os.path.abspath('started')!r}, 'w').close()\n    while 1: 0\n"
    write("exercises/td_control.py", f"def sarsa{body}def q_learning{body}")
    grade_command = (shutil.which("grade"), *command, "--jobs", "1")
    done = run(sys.executable, "-c", CTRL_C, *grade_command, creationflags=OWN_CONSOLE)
    assert (done.stdout + done.stderr).split() == ["Aborted!"]


def test_pytest():
    solve("returns")
    done = run(sys.executable, "-m", "pytest", "-q", "exercises/returns.py")
    assert done.returncode == 0, done.stdout
    assert " passed" in done.stdout


def test_a_notebook_with_experiments_between_its_answers():
    cells = [
        "%matplotlib inline\n!pip install numpy\nimport os, platform, random, shutil, tempfile",
        "import numpy as np\nfrom tqdm.notebook import tqdm\nsystem = platform.system()",
        "os.system('cls')\nos.chdir('C:\\\\Users')",
        "while True:\n    random.random()",
        "np.save('results\\\\one.npy', 1.0)\nshutil.copy('results/one.npy', 'copy.npy')",
        "with tempfile.TemporaryFile(), open(os.devnull, 'w'):\n    ONE = np.load('copy.npy')",
        "def incremental_mean(mean, value, count):  # μ ← μ + (x − μ) / n\n"
        "    assert system and tqdm and np.random.default_rng().random() < 1\n"
        "    return mean + ONE * (value - mean) / count",
        "while True:\n    print(incremental_mean(0, 1, 1))",
    ]
    empty = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}}
    notebook["cells"] = [empty | {"source": cell} for cell in cells]
    write("mine.ipynb", json.dumps(notebook, ensure_ascii=False))
    result = results("submit", "mine.ipynb", "--only", "incremental_mean")["incremental_mean"]
    assert result["status"] == "passed", result


def test_an_unwritten_helper_is_served():
    solve("episodes", "monte_carlo")  # but not `returns`, which they import
    [result] = results("check", "constant_alpha_mc").values()
    assert result["score"] == result["max_score"], result
