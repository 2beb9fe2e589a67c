"""Compares marks, names and leads with a labelled set of wrong answers.

    python -m benchmarks.marking DIR

DIR holds the answers and an index.json, which gives each file's `exercise`, its `mistakes` in
words, its faulty `lines`, and the `mark` (from 0 to 1) that it was given by reading.
"""

import json
import os
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

import click

from .timing import ONE_BLAS_THREAD, ROOT

os.environ.update(ONE_BLAS_THREAD)

from grader.course import load_course
from grader.engine import grade_exercise
from grader.results import ExerciseResult
from grader.sandbox.host import Sandbox
from grader.seeds import derive
from grader.submission import Submission

FAR = 0.35  # from the mark by reading, as a share of the points


@dataclass
class Graded:
    file: str
    label: dict
    results: list[ExerciseResult]  # one for each seed. The first is compared with the label
    seconds: float  # of the first grading, beyond what the reference takes

    @property
    def shares(self):
        return [round(result.score / result.max_score, 2) for result in self.results]

    @property
    def error(self):
        return self.shares[0] - self.label["mark"]

    @property
    def names(self):
        return self.results[0].mistakes

    @property
    def is_located(self):
        places = self.results[0].look_at
        return any(abs(place.line - line) <= 1 for place in places for line in self.label["lines"])


def timed(exercise, source, sandbox, seed):
    """Return a result and its wall-clock time, which includes the child's."""
    submission = Submission({"answer.py": source}, exercise.course.modules)
    start = time.perf_counter()
    result = grade_exercise(exercise, submission, sandbox, seed, serve_helpers=False)
    return result, time.perf_counter() - start


def grade_all(folder, index, seeds):
    course, usual = load_course(ROOT), {}
    with Sandbox() as sandbox:
        for file, label in index.items():
            exercise, source = course.exercises[label["exercise"]], (folder / file).read_bytes()
            if exercise not in usual:
                reference = course.reference.source(exercise.name).encode()
                usual[exercise] = timed(exercise, reference, sandbox, 0)[1]
            gradings = [timed(exercise, source, sandbox, derive(file, n)) for n in range(seeds)]
            extra = max(gradings[0][1] - usual[exercise], 0)
            yield Graded(file, label, [result for result, _ in gradings], extra)


def describe(graded):
    shares = " ".join(f"{share:.2f}" for share in graded.shares)
    located = "line found" if graded.is_located else "line missed"
    return (
        f"{graded.file}: read {graded.label['mark']:.2f}, ours {shares}, {located}\n"
        f"    label: {' | '.join(graded.label['mistakes'])}\n"
        f"    names: {', '.join(graded.names) or 'none'}\n"
        f"    why:   {graded.results[0].why or graded.results[0].status}"
    )


def part(count, total):
    return f"{count} of {total} ({count / total:.1%})" if total else "none"


def figures(rows):
    singles = [row for row in rows if len(row.label["mistakes"]) == 1]
    pairs = [row for row in rows if len(row.label["mistakes"]) > 1]
    seconds = sorted(row.seconds for row in rows)
    yield "Mean distance from the mark by reading", f"{mean(abs(r.error) for r in rows):.3f}"
    yield "Mean of ours less that mark", f"{mean(row.error for row in rows):+.3f}"
    yield f"Over {FAR} away", part(sum(round(abs(r.error), 2) > FAR for r in rows), len(rows))
    yield "Full marks", part(sum(row.results[0].status == "passed" for row in rows), len(rows))
    yield "Single mistakes named", part(sum(bool(row.names) for row in singles), len(singles))
    yield "Pairs with a name", part(sum(bool(row.names) for row in pairs), len(pairs))
    yield "Pairs with two names", part(sum(len(row.names) > 1 for row in pairs), len(pairs))
    yield "Names, to be judged against the labels above", sum(len(row.names) for row in rows)
    yield "A faulty line, or one next to it", part(sum(r.is_located for r in rows), len(rows))
    if seeds := len(rows[0].results) - 1:
        same = sum(Counter(row.shares[1:])[row.shares[0]] for row in rows)
        yield "Further seeds that give the first one's mark", part(same, seeds * len(rows))
    slowest_tenth = seconds[len(seconds) * 9 // 10]
    yield (
        "Seconds beyond the reference's: median, 90%, most",
        f"{median(seconds):.2f}, {slowest_tenth:.2f}, {seconds[-1]:.2f}",
    )


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
@click.option("--seeds", type=click.IntRange(1), default=3, help="Gradings of each answer.")
def main(folder, names, seeds):
    """Grade the answers in FOLDER, or those whose file names start with one of NAMES."""
    index = json.loads((folder / "index.json").read_text(encoding="utf-8"))
    index = {file: label for file, label in index.items() if file.startswith(names or "")}
    if not index:
        raise click.UsageError("There is no such answer.")
    rows = []
    for graded in grade_all(folder, index, seeds):
        rows.append(graded)
        print(describe(graded), flush=True)
    print()
    for name, value in figures(rows):
        print(f"{name:54}{value}")


if __name__ == "__main__":
    main()
