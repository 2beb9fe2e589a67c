"""Checks in a real Jupyter kernel, started on a generated notebook."""

import json
import re
from urllib.parse import unquote
from xml.etree import ElementTree

import nbformat
import pytest
from nbclient import NotebookClient

from grader.engine import grade_exercise
from grader.student.workspace import workspace_files
from grader.submission import Submission

MEAN = "def incremental_mean(mean, value, count):\n"
RIGHT_MEAN = "mean + (value - mean) / count"
CHOOSE = """\
from random import random, randrange
def epsilon_greedy_action(q, epsilon, rng):
    return randrange(len(q)) if random() < epsilon else int(np.argmax(q))
"""
Q_LEARNING = """\
def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(n_episodes):
        (state, _), done = env.reset(), False
        while not done:
            action = epsilon_greedy_action(Q[state], epsilon, rng)
            after, reward, terminated, truncated, _ = env.step(action)
            target = reward + gamma * Q[after].max() * (not terminated)
            Q[state, action] += alpha * (target - Q[state, action])
            state, done = after, terminated or truncated
    return Q
"""


@pytest.fixture(scope="module")
def kernel(course, tmp_path_factory):
    text = workspace_files(course, course.select("td-control"))["notebooks/06-td-control.ipynb"]
    notebook = nbformat.reads(text, 4)
    client = NotebookClient(notebook, timeout=120, allow_errors=True)
    with client.setup_kernel(cwd=str(tmp_path_factory.mktemp("kernel"))):
        for index, cell in enumerate(notebook.cells):
            client.execute_cell(cell, index)
        yield client


@pytest.fixture
def run(kernel):
    """Runs new cells, and returns what the last one showed."""

    def run(*sources, kind="text/plain"):
        for source in sources:
            kernel.nb.cells.append(cell := nbformat.v4.new_code_cell(source))
            kernel.execute_cell(cell, len(kernel.nb.cells) - 1)
        assert all("data" in output for output in cell.outputs), cell.outputs
        return "".join(output.data[kind] for output in cell.outputs)

    return run


def test_the_untouched_notebook_runs(kernel):
    cells = {cell.id: cell for cell in kernel.nb.cells}
    assert "Not started" in cells["check-sarsa"].outputs[0].data["text/html"]
    assert "3 not started" in cells["all-checks"].outputs[0].data["text/plain"]


def test_from_stub_through_wrong_to_full_marks(kernel, run, course, sandbox):
    helped = " ".join(run(Q_LEARNING, 'grade.check("q_learning")').split())
    assert "6 / 6" in helped and "does not work with your own `epsilon_greedy_action`" in helped

    wrong = Q_LEARNING.replace(".max()", ".mean()")
    shown = " ".join(run(CHOOSE, wrong, 'grade.check("q_learning", seed=3)').split())
    exercise = course.exercises["q_learning"]
    files = {"hw.py": f"import numpy as np\n{CHOOSE}{wrong}".encode()}
    from_file = grade_exercise(exercise, Submission(files, course.modules), sandbox, 3)
    assert f"Score: {from_file.score:g} / 6" in shown and from_file.status == "failed"
    message = " ".join(from_file.checks[0].message.split())
    assert re.sub(r"line \d+", "", message) in re.sub(r"line \d+", "", shown)  # a cell has its own

    assert "Score: 6 / 6" in run(Q_LEARNING, "grade.check(q_learning)")
    alone = Submission({"hw.ipynb": json.dumps(kernel.nb).encode()}, course.modules)
    assert grade_exercise(exercise, alone, sandbox, 3).status == "passed"


def test_values_count_as_they_stand_and_are_left_as_they_were(run):
    setup = "import random\nrandom.seed(1); np.random.seed(1); calls = []; offset = 1"
    code = f"{MEAN}    calls.append(random.random())\n    return {RIGHT_MEAN} + offset"
    assert "1 failed" in run(setup, code, "grade.check(incremental_mean)")
    assert "1 passed" in run("globals().update(offset=0)", "grade.check(incremental_mean)")
    expected = "[], random.Random(1).random(), np.random.RandomState(1).rand()"
    assert run(f"(calls, random.random(), np.random.rand()) == ({expected})") == "True"


@pytest.mark.parametrize(
    ("setup", "use"),
    [
        ("import sys; log = sys.stdout", "print(1, file=log)"),
        ("import threading; lock = threading.Lock()", "lock.locked()"),
        ("import functools\n@functools.cache\ndef one(): return 1", "one()"),
        ("open('own.py', 'w').write('def one(): return 1')\nimport own", "own.one()"),
        ("from IPython.display import clear_output", "clear_output()"),
    ],
)
def test_what_a_notebook_keeps_around_costs_nothing(run, setup, use):
    code = f"{MEAN}    {use}\n    return {RIGHT_MEAN}"
    assert "1 passed" in run(setup, code, 'grade.check("incremental_mean")')


def test_a_name_that_is_reused_further_down_costs_nothing(run):
    cells = ["def share(x, n): return x / n", f"{MEAN}    return mean + share(value - mean, count)"]
    assert "1 passed" in run(*cells, "share = 0.5", "grade.check(incremental_mean)")


@pytest.mark.parametrize("metadata", [{"cellId": "helper"}, {"colab": {"cell_id": "helper"}}])
def test_an_edited_cell_counts_only_as_it_now_stands(kernel, run, metadata):
    def run_cell(text):
        session, content = (
            kernel.kc.session,
            {"code": text, "silent": False, "stop_on_error": False},
        )
        request = session.msg("execute_request", content, metadata=metadata)
        kernel.kc.shell_channel.send(request)

    run_cell("def part(x, n): return x / n")
    code = f"{MEAN}    return mean + part(value - mean, count)"
    assert "1 passed" in run(code, "grade.check(incremental_mean)")
    run_cell("def part(x, n): return x / (n + 1)")
    assert "1 failed" in run("grade.check(incremental_mean)")
    run_cell("def part(x, n) return x / n")
    assert "SyntaxError" in run("grade.check(incremental_mean)")


def test_the_kernel_survives_an_endless_loop_and_a_crash(run):
    shown = run(MEAN + "    while True: pass", "grade.check(incremental_mean)")
    assert re.search(r"cell \[\d+\], line 2, in incremental_mean\s+while True", shown)
    assert "1 failed" in run(MEAN + "    import os; os._exit(1)", "grade.check(incremental_mean)")


def test_errors_stay_text_and_the_pasted_lines_raise_them_again(run):
    code = MEAN + "    raise ValueError(f'<script> {mean} {value}')"
    page = run(code, "grade.check(incremental_mean, seed=1)", kind="text/html")
    assert "&lt;script&gt;" in page and "<script" not in page
    shown = run("grade.check(incremental_mean, seed=1)")
    lines = shown.split("paste into Python:\n")[1].split("\n\n")[0]
    again = run(f"try: exec({lines!r})\nexcept ValueError as error: text = str(error)\ntext")
    assert f"ValueError: {again[1:-1]}" in shown


def test_a_function_that_is_not_there_says_why(run):
    assert "line 1" in run("def td0(env:\n    return 1", 'grade.check("td0")')
    assert "Run its cell first" in run('grade.check("n_step_td")', kind="text/html")
    assert "Did you mean sarsa?" in run('grade.check("sarssa")')
    assert "Hint 1 of" in run('grade.hint("sarsa")')


def test_a_chart_is_drawn_inline(run):
    timid = CHOOSE.replace("< epsilon", "< epsilon / 2")
    page = run(timid, 'grade.check("epsilon_greedy_action")', kind="text/html")
    # A notebook that is not trusted keeps an image, where it would turn <svg> into loose text.
    [image] = re.findall(r'src="data:image/svg\+xml,([^"]+)"', page)
    assert "<svg" not in page
    assert ElementTree.fromstring(unquote(image)).findall(".//{*}rect")
