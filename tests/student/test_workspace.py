import json
import re
import shutil

import nbformat
import pytest

from grader.course import find_course
from grader.plots.catalog import experiments_of
from grader.student.hints import read_hints
from grader.student.workspace import workspace_files
from grader.submission import Submission


def test_a_workspace_is_always_the_same_and_holds_every_stub_twice(course):
    files = workspace_files(course, course.select())
    assert files == workspace_files(course, course.select())
    for assignment in course.assignments:
        text = files[f"notebooks/{assignment.name}.ipynb"]
        nbformat.validate(json.loads(text))
        assert json.loads(text)["cells"][0]["source"][0] in files[f"lessons/{assignment.name}.md"]
    for folder in ("exercises/", "notebooks/"):
        part = {name: text.encode() for name, text in files.items() if name.startswith(folder)}
        submission = Submission(part, course.modules)
        assert [submission.find(name).started for name in course.exercises].count(False) == len(
            course.exercises
        )


def test_one_assignment_comes_with_the_files_that_it_imports(course):
    files = workspace_files(course, course.select("td-control"))
    assert {name for name in files if name.endswith(".py")} == {
        f"exercises/{name}.py" for name in ("td_control", "exploration", "returns")
    }


def test_a_notebook_has_all_that_its_experiments_need(course):
    files = workspace_files(course, course.select())
    for assignment in course.assignments:
        cells = nbformat.reads(files[f"notebooks/{assignment.name}.ipynb"], 4).cells
        code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        for experiment in experiments_of(assignment):
            before, call, _ = code.partition(f'grade.plot("{experiment.name}")')
            defined = re.findall(r"(?m)^(?:def|class) (\w+)", before)
            assert call and set(experiment.needs) <= set(defined)
        if "def epsilon_greedy_action(" in code:
            assert "def epsilon_greedy_probabilities(" in code


def test_init_keeps_work_and_adds_assignments(workspace, grade):
    for name in ("exercises/returns.py", "notebooks/01-returns.ipynb", "README.md"):
        (workspace / name).write_text("mine = 1", encoding="utf-8")
    assert len(json.loads(grade("check", "--json").stdout)["exercises"]) == 3
    assert "kept 2" in grade("init", ".", "--assignment", "5").stdout
    assert len(json.loads(grade("check", "--json").stdout)["exercises"]) == 5
    grade("init", ".")
    for name in ("exercises/returns.py", "notebooks/01-returns.ipynb", "README.md"):
        assert (workspace / name).read_text(encoding="utf-8") == "mine = 1"


def test_a_workspace_goes_on_finding_its_course(own_course, tmp_path, monkeypatch, grade):
    monkeypatch.chdir(own_course)
    assert grade("init", tmp_path / "work").exit_code == 0
    monkeypatch.chdir(tmp_path / "work" / "notebooks")
    assert find_course().title == "Own course"
    shutil.move(own_course, tmp_path / "elsewhere")
    lost = grade("hint", "incremental_mean")
    assert lost.exit_code == 2 and "workspace.toml: course:" in lost.stderr


def test_hints_come_one_at_a_time_and_are_remembered(workspace, grade, course, monkeypatch):
    hints = read_hints(course.assignment("1"))["n_step_return"]
    for count in [*range(1, len(hints) + 1), len(hints)]:
        shown = " ".join(grade("hint", "n_step_return").stdout.split())
        assert [hint in shown for hint in hints] == [n < count for n in range(len(hints))]
        monkeypatch.chdir(workspace / "exercises")
    assert "last hint" in shown
    assert "Hint 2" not in grade("hint", "incremental_mean").stdout
    assert "Did you mean n_step_return?" in grade("hint", "nstep_return").stderr


@pytest.mark.parametrize("memory", ["", "[]", '{"format": 1, "given": {"n_step_return": "x"}}'])
def test_a_damaged_memory_starts_the_hints_again(workspace, grade, memory):
    (workspace / ".grade" / "hints.json").write_text(memory, encoding="utf-8")
    assert grade("hint", "n_step_return").stdout.count("Hint ") == 1


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ('n_step_return = ["a"]', "format"),
        ('format = 1\nn_step_return = "a"', "n_step_return: expected a list"),
        ('format = 1\nn_step_return = ["a", 2]', "n_step_return: hint 2"),
        ('format = 1\nn_step_retrun = ["a"]', "n_step_retrun: unknown name"),
    ],
)
def test_errors_in_hints_name_file_and_field(own_course, monkeypatch, grade, text, field):
    (own_course / "assignments/01-own/hints.toml").write_text(text, encoding="utf-8")
    monkeypatch.chdir(own_course)
    assert f"hints.toml: {field}" in grade("hint", "n_step_return").stderr


def test_the_built_in_hints_are_readable(course):
    hinted = [each for each in course.assignments if (each.folder / "hints.toml").exists()]
    assert hinted
    for assignment in hinted:
        assert set(read_hints(assignment)) == {exercise.name for exercise in assignment.exercises}
