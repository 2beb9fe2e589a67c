import sys
import tempfile
from pathlib import Path

import click

from ..timing import run
from . import tools
from .submissions import generate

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
    with tempfile.TemporaryDirectory() as scratch:
        peers = (venv or Path(scratch, "venv")).resolve() / "bin"
        if not peers.exists():
            run(sys.executable, "-m", "venv", peers.parent)
            run(peers / "pip", "install", *PEERS, "numpy", "ipykernel")
        wrong = sum(not right for _, answers in submissions.values() for right in answers.values())
        print(f"{students} submissions, with {wrong} wrong answers among {3 * students}\n")
        row = "{:20}{:>12}{:>11}{:>9}{:>12}{:>14}{:>14}".format
        print(
            row(
                "",
                "CPU s each",
                "CPU ratio",
                "wall s",
                "wall ratio",
                "right failed",
                "wrong passed",
            )
        )
        graders = {"grade": tools.grade, "grade --jobs 1": lambda *args: tools.grade(*args, jobs=1)}
        ours = None
        for number, (name, tool) in enumerate(
            (graders | {p: PEERS[p] for p in chosen or PEERS}).items()
        ):
            folder = Path(scratch, str(number))
            folder.mkdir()
            cost, passed = tool(folder, sources, peers)
            ours = ours or cost
            marks = [
                (right, exercise in passed[student])
                for student, (_, answers) in submissions.items()
                for exercise, right in answers.items()
            ]
            cpu = f"{cost.cpu / students:.3f}", f"{cost.cpu / ours.cpu:.2f}"
            wall = f"{cost.wall:.1f}", f"{cost.wall / ours.wall:.2f}"
            print(
                row(name, *cpu, *wall, marks.count((True, False)), marks.count((False, True))),
                flush=True,
            )


if __name__ == "__main__":
    main()
