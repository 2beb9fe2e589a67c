"""Other commands at a usual size and at about ten times that.

python -m benchmarks.growth [NAME ...]
"""

import shutil
import sys
import tempfile
from pathlib import Path

import click
import nbformat

from grader.authoring.upgrade.base import FIRST_RELEASE, read_snapshot
from grader.course import find_course
from grader.plots.catalog import read_experiments

from .timing import GRADE, ROOT, measured, run

TABULAR_ASSIGNMENTS = 11


def notebook(folder, megabytes):
    """Return the command that grades one answer among cells whose pictures make up the size."""
    picture = nbformat.v4.new_output("display_data", {"image/png": "iVBO" * 25_000})
    cells = [nbformat.v4.new_code_cell(find_course().reference.source("incremental_mean"))]
    for _ in range(10 * megabytes):
        cells.append(nbformat.v4.new_code_cell("plt.plot(V)", outputs=[picture]))
    path = folder / "homework.ipynb"
    path.write_text(nbformat.v4.writes(nbformat.v4.new_notebook(cells=cells)), encoding="utf-8")
    return [*GRADE, "submit", path, "--only", "incremental_mean"]


def export(folder, students):
    """Return the command that exports a graded class."""
    rows = ["Student,ID,Section,Homework (1)"]
    (folder / "class").mkdir()
    for number in range(1000, 1000 + students):
        shutil.copy(ROOT / "exercises/returns.py", folder / f"class/student_{number}_7_returns.py")
        rows.append(f"Student {number},{number},,")
    (folder / "sheet.csv").write_text("\n".join(rows), encoding="utf-8")
    run(*GRADE, "class", "class", "--assignment", "1", cwd=folder)
    return [*GRADE, "export", "sheet.csv"]


def override(folder, students):
    """Return the command that imports a mark and a comment for everyone in a graded class."""
    export(folder, students)
    rows = [f"{number},1,Well argued" for number in range(1000, 1000 + students)]
    heading = "student_id,incremental_mean,incremental_mean comment"
    (folder / "marks.csv").write_text("\n".join([heading, *rows]), encoding="utf-8")
    return [*GRADE, "override", "--import", "marks.csv"]


def new(folder, functions):
    """Return the command that starts an assignment from a solved file."""
    run(*GRADE, "init", ".", "--course", "--empty", cwd=folder)
    function = (
        'def scaled_{0}(x):\n    """Return {0} times x."""\n'
        "    ### BEGIN SOLUTION\n    return {0} * x\n    ### END SOLUTION\n"
    )
    solved = "\n\n".join(function.format(number) for number in range(functions))
    (folder / "solved.py").write_text(solved, encoding="utf-8")
    return [*GRADE, "new", "scaling", "--from", "solved.py"]


def upgrade(folder, edited_lessons):
    """Return the command that upgrades an edited copy of the first release's course."""
    for name, content in read_snapshot(FIRST_RELEASE).files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    for lesson in sorted(folder.glob("assignments/*/lesson.md"))[:edited_lessons]:
        lesson.write_bytes(b"Due on Friday.\n\n" + lesson.read_bytes())
    return [*GRADE, "upgrade"]


def pytest(folder, exercises):
    """Return the command that tests right answers in a workspace."""
    shutil.copytree(ROOT / "reference", folder / "exercises")
    run(*GRADE, "init", ".", cwd=folder)
    names = [exercise.name for exercise in find_course().exercises.values()][9:][:exercises]
    modules = find_course().modules
    return [sys.executable, "-m", "pytest", *(f"exercises/{modules[n]}.py::{n}" for n in names)]


def audit(folder, seeds):
    """Return the command that audits one assignment's reference and mistakes."""
    parts = ["--part", "reference", "--part", "mistakes"]
    return [*GRADE, "audit", "--assignment", "1", "--again", *parts, "--seeds", seeds]


def release(folder, assignments):
    """Return the command that releases the last of the tabular assignments."""
    chosen = find_course().assignments[:TABULAR_ASSIGNMENTS][-assignments:]
    return [*GRADE, "release", "--out", "release", *(f"--assignment={a.name}" for a in chosen)]


def plots():
    """Time each experiment, whose size is fixed."""
    for name in read_experiments(find_course()):
        with tempfile.TemporaryDirectory() as folder, measured() as cost:
            run(*GRADE, "plot", name, "--reference", cwd=folder)
        print(f"{'plot ' + name:40}{cost.cpu:8.2f}", flush=True)


# What prepares each command, what its size counts, and the two sizes.
COMMANDS = {
    "submit": (notebook, "MB of notebook", (2, 20)),
    "export": (export, "students", (100, 1000)),
    "override": (override, "students", (100, 1000)),
    "pytest": (pytest, "exercises", (3, 30)),
    "new": (new, "functions", (5, 50)),
    "upgrade": (upgrade, "edited lessons", (1, 10)),
    "audit": (audit, "seeds", (1, 10)),
    "release": (release, "assignments", (1, 10)),
}


def compare_sizes(name):
    """Time one command at both of its sizes."""
    prepare, unit, sizes = COMMANDS[name]
    costs = []
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            command = prepare(Path(folder), size)
            with measured() as cost:
                run(*command, cwd=folder)
        costs.append(cost.cpu)
    small, large = costs
    label = f"{name}, {unit}"
    print(f"{label:28}{sizes[0]:6}{sizes[1]:6}{small:8.2f}{large:8.2f}{large / small:8.1f}")


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice([*COMMANDS, "plot"]))
def main(names):
    print(f"{'':28}{'sizes':>12}{'CPU s':>16}{'growth':>8}")
    for name in names or [*COMMANDS, "plot"]:
        if name == "plot":
            plots()
        else:
            compare_sizes(name)


if __name__ == "__main__":
    main()
