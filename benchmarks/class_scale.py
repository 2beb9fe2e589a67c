"""Grades a generated class, checks every row, and measures `grade class`. Linux only.

    python -m benchmarks.class_scale [--students 1000] [STEP ...]

It exits 1 if any mark is wrong, or differs between two ways of grading.
"""

import csv
import random
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from math import isclose
from pathlib import Path

import click
import psutil

from grader.course import find_course

from .generated_class import EXERCISES, Kind, write_class
from .timing import GRADE, measured, one_core

STEPS = ("second", "growth", "serial", "killed", "loaded", "dask")
RESUBMITS = 4  # a student whose first answer is wrong


@dataclass
class Run:
    wall: float
    cpu: float
    megabytes: float  # the main process's peak
    rows: list[dict[str, str]]


class Bench:
    def __init__(self, folder: Path, size: int) -> None:
        self.folder, self.size, self.faults = folder, size, 0
        self.students = write_class(folder / "class", size)
        self.first = self.grade("first")
        self.verify("Rows", self.first, self.students)
        print(
            f"All cores: {self.first.wall:.1f} s, {1000 * self.first.cpu / size:.0f} ms of CPU a "
            f"student, main process {self.first.megabytes:.0f} MB (target: under 300)"
        )

    def start(self, out: str, *options: str, source: str = "class") -> subprocess.Popen:
        download, roster = (self.folder / source / n for n in ("submissions.zip", "roster.csv"))
        command = [*GRADE, "class", download, "--roster", roster, "--out", self.folder / out]
        command += ["--seed", "1", *(f"--only={name}" for name in EXERCISES), *options]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL)

    def grade(self, out: str, *options: str, source: str = "class") -> Run:
        peak = 0
        with measured() as cost:
            process = self.start(out, *options, source=source)
            watched = psutil.Process(process.pid)
            while process.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, watched.memory_info().rss)
                time.sleep(0.02)
        self.faults += bool(process.returncode)
        with (self.folder / out / "gradebook.csv").open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        return Run(cost.wall, cost.cpu, peak / 2**20, rows)

    def verify(self, what: str, run: Run, students: dict[str, Kind]) -> None:
        rows = {row["student_id"]: row for row in run.rows}
        wrong = [id for id, kind in students.items() if not is_right(rows.get(id), kind)]
        self.faults += len(wrong) + (len(run.rows) != len(students))
        print(f"{what}: {len(students) - len(wrong)} right of {len(run.rows)}")
        for id in wrong[:20]:
            print(f"  {students[id].name}: expected {students[id].expected}, got {rows.get(id)}")

    def compare(self, what: str, run: Run) -> None:
        same = run.rows == self.first.rows
        self.faults += not same
        print(f"{what}: {'the same' if same else 'A DIFFERENT'} gradebook, {run.wall:.1f} s")

    def second(self) -> None:
        students = write_class(self.folder / "changed", self.size, RESUBMITS)
        run = self.grade("first", source="changed")
        self.verify("Rows after one resubmission", run, students)
        print(
            f"Second run: {run.wall:.2f} s, {run.wall / self.first.wall:.1%} of the first's time "
            f"and {run.cpu / self.first.cpu:.1%} of its CPU (target for 1,000: at most 2%)"
        )

    def growth(self) -> None:
        write_class(self.folder / "tenth", self.size // 10)
        run = self.grade("tenth-marks", source="tenth")
        print(
            f"Ten times the students: {self.first.wall / run.wall:.1f} times the time and "
            f"{self.first.cpu / run.cpu:.1f} times the CPU (target: at most 11)"
        )

    def serial(self) -> None:
        with one_core():
            run = self.grade("serial", "--jobs", "1")
        self.compare("One job on one core", run)
        print(f"All cores are {run.wall / self.first.wall:.2f} times as fast (target for two: 1.8)")

    def killed(self) -> None:
        kills = 0
        for _ in range(8):
            process = self.start("killed")
            with suppress(subprocess.TimeoutExpired):
                process.wait(random.uniform(0, self.first.wall / 5))
            process.kill()
            kills += process.wait() == -signal.SIGKILL
        self.compare(f"Killed {kills} times and resumed", self.grade("killed"))

    def loaded(self) -> None:
        spin = [sys.executable, "-c", "while True: pass"]
        spinners = [subprocess.Popen(spin) for _ in range(psutil.cpu_count())]
        try:
            self.compare("On a loaded machine", self.grade("loaded"))
        finally:
            for spinner in spinners:
                spinner.kill()
                spinner.wait()

    def dask(self) -> None:
        from distributed import LocalCluster

        with LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster:
            self.compare("On Dask", self.grade("dask", "--scheduler", cluster.scheduler_address))


def fits(letter: str, share: float) -> bool:
    """Say whether a share of the points is what a letter of `Kind.expected` stands for."""
    if letter.isdigit():
        return isclose(share, int(letter) / 10)
    return {"F": share == 1, "L": share < 1}[letter]


def is_right(row: dict[str, str] | None, kind: Kind) -> bool:
    if row is None or len(kind.expected) != len(EXERCISES):
        return row is not None and (row["status"], row["score"]) == (kind.expected, "")
    if row["status"] != "graded":
        return False
    scores = [float(row[name]) for name in EXERCISES]
    maxima = [find_course().exercises[name].points for name in EXERCISES]
    return abs(sum(scores) - float(row["score"])) < 1e-6 and all(
        fits(letter, score / full)
        for letter, score, full in zip(kind.expected, scores, maxima, strict=True)
    )


@click.command(help=__doc__)
@click.argument("steps", nargs=-1, type=click.Choice(STEPS))
@click.option("--students", default=1000, show_default=True)
def main(steps: tuple[str, ...], students: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), students)
        for step in steps or STEPS:
            getattr(bench, step)()
    sys.exit(bool(bench.faults))


if __name__ == "__main__":
    main()
