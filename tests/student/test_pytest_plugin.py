import os
import subprocess
import sys
from xml.etree import ElementTree


def run_pytest(*words, cwd=None):
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-p", "grade", *words]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")


def test_each_check_is_a_test(workspace, solve, course):
    path = solve("returns")
    with path.open("a", encoding="utf-8") as file:
        file.write(
            "\ndef n_step_return(*a):\n    print('\\0')\n    raise KeyError(*[]) from None\n"
        )
        file.write("def incremental_mean(*a):\n    raise ValueError('\\0\\x1b[2J<b>')\n")
    (workspace / "exercises" / "test_own.py").write_text("def test_own(): pass", encoding="utf-8")
    assert run_pytest("exercises/", "--junitxml", "out.xml").returncode == 1
    cases = list(ElementTree.parse(workspace / "out.xml").iter("testcase"))
    assert [(case.get("name"), case.find("failure") is None) for case in cases] == [
        (check.name, exercise.name == "discounted_returns")
        for exercise in course.select("1")
        for check in exercise.checks
    ] + [("test_own", True)]
    assert any(r"\x00\x1b[2J<b>" in (case.findtext("failure") or "") for case in cases)


def test_selecting_and_stopping_never_import_the_students_file(workspace):
    (workspace / ".grade" / "workspace.toml").unlink()
    with (workspace / "exercises" / "returns.py").open("a", encoding="utf-8") as file:
        file.write("open('imported', 'w')\n")
    done = run_pytest("exercises/returns.py", "-x", "-k", "not discounted_returns")
    assert "1 failed" in done.stdout and "returns.py::incremental_mean::" in done.stdout
    assert not (workspace / "imported").exists()


def test_other_projects_are_left_alone(tmp_path):
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises" / "returns.py").write_text("def refund(): ...", encoding="utf-8")
    (tmp_path / "exercises" / "test_shop.py").write_text(
        "import sys\ndef test_light(): assert 'numpy' not in sys.modules", encoding="utf-8"
    )
    done = run_pytest("exercises", cwd=tmp_path)
    assert done.returncode == 0 and "collected 1 item" in done.stdout


def test_another_project_may_use_the_courses_names(tmp_path):
    (tmp_path / "exercises").mkdir()
    own = "def discounted_returns(rewards): return rewards"
    (tmp_path / "exercises" / "returns.py").write_text(own, encoding="utf-8")
    (tmp_path / "test_agent.py").write_text("def test_agent(): pass", encoding="utf-8")
    done = run_pytest(cwd=tmp_path)
    assert done.returncode == 0 and "collected 1 item" in done.stdout
    assert "discounted_returns" in run_pytest("exercises", "--collect-only", cwd=tmp_path).stdout


def test_the_plugin_imports_nothing_else():
    code = "import sys, grader.student.pytest_plugin; print(*sorted(sys.modules))"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    ours = [name for name in loaded if name.startswith(("grader", "numpy", "click"))]
    assert ours == ["grader", "grader.student", "grader.student.pytest_plugin"]
