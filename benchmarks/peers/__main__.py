import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

import click

from ..timing import one_core, run
from . import tools
from .submissions import generate

OURS = {"grade": tools.grade, "grade, one core": one_core()(tools.grade)}
FASTEST_PEER = "gradescope-utils"
PEERS = {
    "gradescope-utils": tools.gradescope_utils,
    "pytest": tools.pytest,
    "nbgrader": tools.nbgrader,
    "otter-grader": tools.otter_grader,
}


@click.command()
@click.option("--students", default=100, show_default=True)
@click.option("--peer", "chosen", multiple=True, type=click.Choice(list(PEERS)))
@click.option("--venv", type=Path, help="Where the peers are, or are to be, installed.")
def main(students, chosen, venv):
    """Grade one class with grade and with each peer, and compare time and wrong marks."""
    submissions = generate(students)
    sources = {student: source for student, (source, _) in submissions.items()}
    wrong = sum(not right for _, answers in submissions.values() for right in answers.values())
    print(f"{students} submissions, with {wrong} wrong answers among {3 * students}\n")
    # A machine's speed drifts, so the quick tools run again before each slow one.
    quick = [*OURS, *(name for name in chosen or PEERS if name == FASTEST_PEER)]
    slow = [name for name in chosen or PEERS if name != FASTEST_PEER]
    costs, marks = defaultdict(list), defaultdict(set)
    with tempfile.TemporaryDirectory() as scratch:
        peers = (venv or Path(scratch, "venv")).resolve() / "bin"
        if not peers.exists():
            run(sys.executable, "-m", "venv", peers.parent)
            run(peers / "pip", "install", *PEERS, "numpy", "ipykernel")
        for name in [*(name for peer in slow for name in (*quick, peer)), *quick]:
            cost, passed = (OURS | PEERS)[name](Path(tempfile.mkdtemp(dir=scratch)), sources, peers)
            costs[name].append(cost)
            marks[name] |= {
                (student, exercise, right)
                for student, (_, answers) in submissions.items()
                for exercise, right in answers.items()
                if right != (exercise in passed[student])
            }
    report(costs, marks, students)


def report(costs, wrong_marks, students):
    row = "{:18}{:>5}{:>12}{:>14}{:>11}{:>8}{:>12}{:>14}{:>14}".format
    headings = "runs", "CPU s each", "range", "CPU ratio", "wall s", "wall ratio"
    print(row("", *headings, "right failed", "wrong passed"))
    cpu = {name: sorted(cost.cpu / students for cost in each) for name, each in costs.items()}
    wall = {name: median(cost.wall for cost in each) for name, each in costs.items()}
    for name, times in cpu.items():
        failed = sum(right for _, _, right in wrong_marks[name])
        cells = (
            f"{median(times):.3f}",
            f"{times[0]:.3f}-{times[-1]:.3f}",
            f"{median(times) / median(cpu['grade']):.2f}",
            f"{wall[name]:.1f}",
            f"{wall[name] / wall['grade']:.2f}",
        )
        print(row(name, len(times), *cells, failed, len(wrong_marks[name]) - failed))


if __name__ == "__main__":
    main()
