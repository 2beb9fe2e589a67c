"""How each tool grades the class, in the cheapest way that it offers.

Each function sets the work up, then returns the cost of the grading alone and, for each student,
the exercises that got full marks.
"""

import csv
import json
import os
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat

from ..timing import GRADE, ONE_BLAS_THREAD, measured, run
from .submissions import ANSWERS

TESTS = Path(__file__).with_name("instructor_tests.py").read_text(encoding="utf-8")


def grade(folder, sources, peers):
    for student, source in sources.items():
        _write(folder / "class" / f"{student}.py", source)
    options = [word for name in ANSWERS for word in ("--only", name)]
    with measured() as cost:
        run(*GRADE, "class", "class", "--out", "marks", *options, cwd=folder)
    full = json.loads(run(*GRADE, "reference", "--json", *options, cwd=folder))["exercises"]
    with open(folder / "marks" / "gradebook.csv", encoding="utf-8-sig") as file:
        return cost, {
            row["student_id"]: {e["name"] for e in full if float(row[e["name"]]) == e["max_score"]}
            for row in csv.DictReader(file)
        }


def gradescope_utils(folder, sources, peers):
    methods = "".join(
        f"    @weight(1)\n    def test_{name}(self):\n        check_{name}(homework.{name})\n"
        for name in ANSWERS
    )
    script = (
        "import sys, unittest\nsys.path.insert(0, '.')\nimport homework\n"
        "from gradescope_utils.autograder_utils.decorators import weight\n"
        "from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner\n"
        f"{TESTS}\nclass Tests(unittest.TestCase):\n{methods}\n"
        "JSONTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(Tests))\n"
    )
    command = [peers / "python", _write(folder / "run_tests.py", script)]
    cost, outputs = _one_process_each(folder, sources, command)
    return cost, {
        student: {t["name"].split()[0][5:] for t in json.loads(output)["tests"] if t["score"]}
        for student, output in outputs.items()
    }


def pytest(folder, sources, peers):
    tests = "".join(f"def test_{name}():\n    check_{name}(homework.{name})\n" for name in ANSWERS)
    file = _write(folder / "tests" / "test_homework.py", f"import homework\n{TESTS}\n{tests}")
    command = [peers / "python", "-m", "pytest", file, "-rp", "--tb=line", "-p", "no:cacheprovider"]
    cost, outputs = _one_process_each(folder, sources, command)
    return cost, {s: set(re.findall(r"PASSED .*::test_(\w+)", text)) for s, text in outputs.items()}


def nbgrader(folder, sources, peers):
    def notebook(answers):
        cells = [("answers", answers, {"solution": True}), ("helpers", TESTS, {"locked": True})]
        graded = {"grade": True, "locked": True, "points": 1}
        cells += [(name, f"check_{name}({name})", graded) for name in ANSWERS]
        plain = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        return [(text, {"nbgrader": plain | kind | {"grade_id": id}}) for id, text, kind in cells]

    _write(folder / "source/hw/hw.ipynb", _notebook(notebook("pass")))
    run(peers / "nbgrader", "generate_assignment", "hw", cwd=folder, env=_environment(peers))
    for student, source in sources.items():
        _write(folder / f"submitted/{student}/hw/hw.ipynb", _notebook(notebook(source)))
    with measured() as cost:
        run(peers / "nbgrader", "autograde", "hw", cwd=folder, env=_environment(peers))
    passed = {student: set() for student in sources}
    for student, name in sqlite3.connect(folder / "gradebook.db").execute(
        "SELECT a.student_id, c.name FROM grade g JOIN base_cell c ON c.id = g.cell_id "
        "JOIN submitted_notebook n ON n.id = g.notebook_id "
        "JOIN submitted_assignment a ON a.id = n.assignment_id WHERE g.auto_score > 0"
    ):
        passed[student].add(name)
    return cost, passed


def otter_grader(folder, sources, peers):
    _write(folder / "instructor_tests.py", TESTS)
    for name in ANSWERS:
        _write(
            folder / "tests" / f"{name}.py",
            f"from otter.test_files import test_case\nOK_FORMAT = False\nname = {name!r}\n"
            f"@test_case(points=1)\ndef test({name}):\n    import instructor_tests\n"
            f"    instructor_tests.check_{name}({name})\n",
        )
    options = {"cwd": folder, "env": _environment(peers)}
    run(peers / "otter", "generate", "instructor_tests.py", **options)
    for student, source in sources.items():
        _write(folder / "class" / f"{student}.ipynb", _notebook([(source, {})]))
    script = (
        "import json, pathlib\nfrom otter.api import grade_submission\npassed = {}\n"
        "for path in sorted(pathlib.Path('class').resolve().iterdir()):\n"
        "    results = grade_submission(str(path), quiet=True).results\n"
        "    passed[path.stem] = [name for name, test in results.items() if test.passed_all]\n"
        "print(json.dumps(passed))"
    )
    with measured() as cost:
        output = run(peers / "python", "-c", script, **options)
    return cost, {s: set(names) for s, names in json.loads(output.splitlines()[-1]).items()}


def _one_process_each(folder, sources, command):
    homes = [_write(folder / s / "homework.py", source).parent for s, source in sources.items()]
    # Plugins that the other peers installed would slow pytest down.
    environment = ONE_BLAS_THREAD | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    with measured() as cost, ThreadPoolExecutor(os.cpu_count()) as pool:
        outputs = list(
            pool.map(lambda h: run(*command, cwd=h, env=environment, check=False), homes)
        )
    return cost, dict(zip(sources, outputs, strict=True))


def _environment(peers):
    return ONE_BLAS_THREAD | {"PATH": f"{peers}{os.pathsep}{os.environ['PATH']}"}


def _notebook(cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [nbformat.v4.new_code_cell(text, metadata=metadata) for text, metadata in cells]
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}))


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path
