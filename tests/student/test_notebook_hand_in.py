"""What a notebook shows is what its archive gets, or `grade.submit()` warns of the difference."""

import json
import os
import random
import re
import zipfile
from dataclasses import dataclass, field

import pytest

from grader.engine import grade_submission
from grader.student.worksheet import notebook_text
from grader.submission import Submission, read_files
from grader.submission.modules import MAX_STATEMENTS

SEED = 5
SETUP = "from grader.student import notebook as grade"
# Each exercise's parameters, and an expression that answers it.
ANSWERS = {
    "discounted_returns": (
        "rewards, gamma",
        "[sum(gamma**k * r for k, r in enumerate(rewards[t:])) for t in range(len(rewards))]",
    ),
    "incremental_mean": ("mean, value, count", "mean + (value - mean) / count"),
    "n_step_return": (
        "rewards, last, gamma",
        "sum(gamma**k * r for k, r in enumerate(rewards)) + gamma ** len(rewards) * last",
    ),
}


def right(exercise, name=None):
    parameters, expression = ANSWERS[exercise]
    return f"def {name or exercise}({parameters}):\n    return {expression}"


def wrong(exercise):
    return f"def {exercise}(*arguments):\n    return 7.0"


def calling(exercise, helper):
    return f"def {exercise}(*arguments):\n    return {helper}(*arguments)"


def checking(exercise):
    return f'grade.check("{exercise}", seed={SEED})'


@dataclass
class Habit:
    """One way to answer an exercise. A cell is its text, or its runs and then its saved text."""

    cells: list
    files: dict = field(default_factory=dict)  # by their paths from the workspace
    is_sound: bool = True  # whether it must get full marks, and no warning


def habits(e):
    own, check, parent = f"own_{e}", checking(e), "import sys; sys.path.append('..')"
    helper, beside, caller = right(e, f"_{e}"), f"notebooks/{own}.py", calling(e, f"_{e}")
    public = right(e, f"{own}_f")
    pasted = f'from grader.practice import load\n{e} = load("{e}", "hw.ipynb")'
    scaled = f"def {e}(*a):\n    return np.multiply(_{e}(*a), scale_{e})"
    loads = f"import numpy as np, os\nscale_{e} = np.loadtxt(os.path.join('data', %s))"
    data = {f"notebooks/data/{e}.txt": "1.0"}
    return [
        Habit([right(e), check]),
        Habit([[wrong(e), right(e), right(e)], check]),
        Habit([f"from {own} import _{e}", caller, check], {beside: helper}),
        Habit([f"%run {own}.py", calling(e, f"{own}_f"), check], {beside: public}),
        Habit([f"%run ../lib/{own}", calling(e, f"{own}_f"), check], {f"lib/{own}.py": public}),
        Habit(
            [parent, f"from exercises.{own} import _{e}", caller, check],
            {
                f"exercises/{own}.py": f"from .deep_{e} import _{e}",
                f"exercises/deep_{e}.py": helper,
            },
        ),
        Habit(
            [f"import {own}", calling(e, f"{own}._{e}"), check],
            {f"notebooks/{own}/__init__.py": f"from .inner import _{e}"}
            | {f"notebooks/{own}/inner.py": helper},
        ),
        Habit([f"%%writefile {own}.py\n{helper}", f"from {own} import _{e}", caller, check]),
        Habit([helper, loads % f"'{e}.txt'", scaled, check], data),
        Habit([right(e), check, pasted]),
        Habit([["import numpy", ""], helper, f"import numpy as np; scale_{e} = 1", scaled, check]),
        Habit([helper, loads % f"'{e}' + '.txt'", scaled, check], data, is_sound=False),
        Habit([right(e), check, wrong(e)], is_sound=False),  # a trial below the last check
        Habit([[right(e), right(e).replace("):", ")")], check], is_sound=False),  # edited, not run
        Habit([[right(e), wrong(e)], check], is_sound=False),  # run, not saved
        Habit([[wrong(e), right(e)], check], is_sound=False),  # saved, not run
        Habit([[helper, ""], caller, check], is_sound=False),  # a deleted cell
    ]


HABITS = len(habits("incremental_mean"))
NOTEBOOKS_A_ROUND = -(-HABITS // len(ANSWERS))  # which between them have every habit
LATER_ROUNDS = range(NOTEBOOKS_A_ROUND, 5 * NOTEBOOKS_A_ROUND)


def generated(number):
    round_, place = divmod(number, NOTEBOOKS_A_ROUND)
    order = random.Random(round_).sample(range(HABITS), HABITS)
    return {e: habits(e)[order[(place * len(ANSWERS) + n) % HABITS]] for n, e in enumerate(ANSWERS)}


def save(path, texts):
    cells = [(f"cell-{n}", "code", text) for n, text in enumerate(texts)]
    path.write_text(notebook_text([("title", "markdown", "# Work"), *cells]), encoding="utf-8")


def marked(archive, course, sandbox):
    submission = Submission(read_files([archive]), course.modules)
    return grade_submission(course.select("1"), submission, sandbox, SEED)


def score_in(text):
    return float(re.search(r"Score: ([\d.]+)", text)[1])


@pytest.mark.parametrize(
    "number",
    [*range(NOTEBOOKS_A_ROUND), *(pytest.param(n, marks=pytest.mark.sweep) for n in LATER_ROUNDS)],
)
def test_the_same_score_or_a_warning(number, workspace, start_kernel, course, sandbox):
    chosen, folder = generated(number), workspace / "notebooks"
    cells = []
    for habit in chosen.values():
        cells += [cell if isinstance(cell, list) else [cell, cell] for cell in habit.cells]
        for name, text in habit.files.items():
            (workspace / name).parent.mkdir(exist_ok=True)
            (workspace / name).write_text(text, encoding="utf-8")
    (folder / "passwords.txt").write_text("not for the marker", encoding="utf-8")
    save(folder / "hw.ipynb", [SETUP, *(cell[-1] for cell in cells), "grade.submit()"])
    kernel = start_kernel(folder)
    shown = {text: kernel.run(text, f"cell-{n}") for n, c in enumerate(cells) for text in c[:-1]}

    handed_in = kernel.run(f"grade.submit(seed={SEED})")
    [archive] = workspace.rglob("*.zip")
    assert archive == workspace / "hand-in" / "hw.zip", handed_in
    assert "passwords.txt" not in read_files([archive])
    result = marked(archive, course, sandbox)
    assert score_in(handed_in) == pytest.approx(result.score, abs=0.01)
    for each in result.exercises:
        is_same = score_in(shown[checking(each.name)]) == pytest.approx(each.score, abs=0.01)
        is_warned_of = f"`{each.name}` gets" in handed_in
        if chosen[each.name].is_sound:
            assert each.status == "passed" and is_same and not is_warned_of, handed_in
        else:
            assert is_warned_of and not is_same, handed_in


def test_with_no_saved_file(tmp_path, start_kernel, course, sandbox):
    """First on some hosted service, and then on Colab, where the browser has the notebook."""
    kernel, archive = start_kernel(tmp_path), tmp_path / "hand-in" / "01-returns.zip"
    assert "No exercise is defined" in kernel.run("grade.submit()")
    save(tmp_path / "another.ipynb", [SETUP, "def sarsa(env): ..."])
    for exercise in ANSWERS:
        kernel.run(right(exercise))
    shown = kernel.run("grade.submit()")
    assert "no saved notebook" in shown and "differs" not in shown
    assert marked(archive, course, sandbox).passed

    texts = [right("discounted_returns"), wrong("incremental_mean"), right("n_step_return")]
    in_browser = json.loads(notebook_text([(str(n), "code", t) for n, t in enumerate(texts)]))
    kernel.run(f"""
import sys, unittest.mock
colab = unittest.mock.Mock()
colab._message.blocking_request.return_value = {{"ipynb": {in_browser!r}}}
sys.modules["google.colab"], sys.modules["google.colab.files"] = colab, colab.files
sys.modules["google.colab._message"] = colab._message""")
    shown = kernel.run("grade.submit()")
    assert "archive only:  return 7.0" in shown and "no saved notebook" not in shown
    assert json.loads(zipfile.ZipFile(archive).read("01-returns.ipynb")) == in_browser
    assert archive.name in kernel.run("colab.files.download.call_args[0][0]")
    assert list(tmp_path.rglob("*.zip")) == [archive]
    assert "gone.ipynb" in kernel.run("grade.submit(notebook='gone.ipynb')")


def test_after_save_as_and_in_a_long_session(tmp_path, start_kernel, monkeypatch):
    monkeypatch.setenv("JPY_SESSION_NAME", "work/old.ipynb")
    kernel, answer = start_kernel(tmp_path), right("incremental_mean")
    save(tmp_path / "old.ipynb", [SETUP, wrong("incremental_mean")])
    os.utime(tmp_path / "old.ipynb", (1e9, 1e9))
    (tmp_path / "damaged.ipynb").write_text("{", encoding="utf-8")
    kernel.run(answer)
    assert "It holds `old.ipynb`" in kernel.run("grade.submit()")
    save(tmp_path / "new.ipynb", [SETUP, answer])
    kernel.run("x = 1\n" * MAX_STATEMENTS)
    shown = kernel.run("grade.submit()")
    assert "It holds `new.ipynb`" in shown and "1 passed" in shown and "run too much" in shown


def test_the_command_packs_a_notebooks_files_in_the_same_place(workspace, grade, monkeypatch):
    monkeypatch.chdir(workspace / "notebooks")
    (workspace / "exercises" / "tools.py").write_text(right("incremental_mean", "f"), "utf-8")
    cells = ["from exercises.tools import f", calling("incremental_mean", "f")]
    path = workspace / "notebooks" / "hw.ipynb"
    save(path, [*cells, "print('see ../exercises/returns.py')", wrong("n_step_return")])
    path.write_text(path.read_text("utf-8").replace("null", "9"), "utf-8")
    shown = " ".join(grade("submit", "hw.ipynb", "--assignment", "1").stdout.split())
    assert "1 passed" in shown and "cell 5 has [9] beside it" in shown
    assert list(read_files([workspace / "hand-in" / "hw.zip"])) == [
        "exercises/tools.py",
        "hw.ipynb",
    ]


def test_a_courses_reference_is_never_packed(own_course, grade, monkeypatch):
    monkeypatch.chdir(own_course)
    cells = ["import sys; sys.path.append('reference')", "from returns import *"]
    save(own_course / "hw.ipynb", [*cells, "from reference.returns import incremental_mean"])
    assert "passed" not in grade("submit", "hw.ipynb").stdout
    assert list(read_files([own_course / "hand-in" / "hw.zip"])) == ["hw.ipynb"]
