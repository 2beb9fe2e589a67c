"""Other commands at a usual size and at about ten times that: python -m benchmarks.growth"""

import shutil
import sys
import tempfile
from pathlib import Path

import nbformat

from grader.course import find_course
from grader.plots.catalog import read_experiments

from .timing import GRADE, ROOT, measured, run


def notebook(folder, megabytes):
    """One answer among cells whose pictures make up the size."""
    picture = nbformat.v4.new_output("display_data", {"image/png": "iVBO" * 25_000})
    cells = [nbformat.v4.new_code_cell(find_course().reference.source("incremental_mean"))]
    for _ in range(10 * megabytes):
        cells.append(nbformat.v4.new_code_cell("plt.plot(V)", outputs=[picture]))
    path = folder / "homework.ipynb"
    path.write_text(nbformat.v4.writes(nbformat.v4.new_notebook(cells=cells)), encoding="utf-8")
    return [*GRADE, "submit", path, "--only", "incremental_mean"]


def export(folder, students):
    rows = ["Student,ID,Section,Homework (1)"]
    (folder / "class").mkdir()
    for number in range(1000, 1000 + students):
        shutil.copy(ROOT / "exercises/returns.py", folder / f"class/student_{number}_7_returns.py")
        rows.append(f"Student {number},{number},,")
    (folder / "sheet.csv").write_text("\n".join(rows), encoding="utf-8")
    run(*GRADE, "class", "class", "--assignment", "1", cwd=folder)
    return [*GRADE, "export", "sheet.csv"]


def pytest(folder, exercises):
    shutil.copytree(ROOT / "reference", folder / "exercises")
    run(*GRADE, "init", ".", cwd=folder)
    names = [exercise.name for exercise in find_course().exercises.values()][9:][:exercises]
    modules = find_course().modules
    return [sys.executable, "-m", "pytest", *(f"exercises/{modules[n]}.py::{n}" for n in names)]


def audit(folder, seeds):
    parts = ["--part", "reference", "--part", "mistakes"]
    return [*GRADE, "audit", "--assignment", "1", *parts, "--seeds", seeds]


def release(folder, assignments):
    chosen = find_course().assignments[-assignments:]
    return [*GRADE, "release", "--out", "release", *(f"--assignment={a.name}" for a in chosen)]


def plots():
    """An experiment has a fixed size."""
    for name in read_experiments(find_course()):
        with tempfile.TemporaryDirectory() as folder, measured() as cost:
            run(*GRADE, "plot", name, "--reference", cwd=folder)
        print(f"{'plot ' + name:40}{cost.cpu:8.2f}", flush=True)


def main():
    print(f"{'':28}{'sizes':>12}{'CPU s':>16}{'growth':>8}")
    for name, prepare, sizes in (
        ("submit, MB of notebook", notebook, (2, 20)),
        ("export, students", export, (100, 1000)),
        ("pytest, exercises", pytest, (3, 30)),
        ("audit, seeds", audit, (1, 10)),
        ("release, assignments", release, (1, 10)),
    ):
        costs = []
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder:
                command = prepare(Path(folder), size)
                with measured() as cost:
                    run(*command, cwd=folder)
            costs.append(cost.cpu)
        small, large = costs
        print(f"{name:28}{sizes[0]:6}{sizes[1]:6}{small:8.2f}{large:8.2f}{large / small:8.1f}")
    plots()


if __name__ == "__main__":
    main()
