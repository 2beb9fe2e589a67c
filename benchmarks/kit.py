"""Compares a released kit's verdicts with the full grader's.

    grade release --out /tmp/release
    python -m benchmarks.kit /tmp/release [--sample N] [right] [known] [independent]

`right` are the reference, its readings and tests/solutions/right. `known` are the forms in
reference/mistakes, and `independent` the solutions in tests/solutions/wrong.

    python -m benchmarks.kit /tmp/release --older CHECKOUT GRADE

first writes that release itself, of the assignments that the older checkout has, and compares its
CPU time with that of the older checkout's own `grade` command.
"""

import os
import random
import tempfile
import zipfile
from functools import partial
from pathlib import Path

import click

from .timing import GRADE, ONE_BLAS_THREAD, ROOT, SOLUTIONS, measured, run

os.environ.update(ONE_BLAS_THREAD)

from grader.course import load_course
from grader.engine import grade_exercise
from grader.engine.pool import run_all
from grader.sandbox.host import Sandbox
from grader.seeds import derive
from grader.submission import Submission, read_files

COURSE = load_course(ROOT)


def edited(variants):
    for variant in variants.values():
        for name in COURSE.exercises:
            for edits in variant.edits_for(name):
                yield variant.name, name, {"x.py": COURSE.reference.source(name, edits).encode()}


def written(paths):
    for path in sorted(paths):
        files = read_files([path])
        submission = Submission(files, COURSE.modules)
        for name in COURSE.exercises:
            if (answer := submission.find(name)) and answer.started:
                yield str(path.relative_to(SOLUTIONS)), name, files


def right():
    yield from (("reference", name, COURSE.reference.files()) for name in COURSE.exercises)
    yield from edited(COURSE.readings)
    yield from written(SOLUTIONS.glob("right/*/"))


def independent():
    yield from written(SOLUTIONS.glob("wrong/**/*.py"))


GROUPS = {"right": right, "known": lambda: edited(COURSE.mistakes), "independent": independent}


def verdict(course, sandbox, seed, solution):
    label, name, files = solution
    submission = Submission(files, course.modules)
    result = grade_exercise(
        course.exercises[name], submission, sandbox, derive(seed, label), serve_helpers=False
    )
    return result.status, next((check.mistake for check in result.checks if check.mistake), None)


def verdicts(courses, sandbox, seed, solution):
    return solution[:2], *(verdict(course, sandbox, seed, solution) for course in courses)


def report_right(rows):
    failed = 0
    for solution, (status, _) in rows:
        if status != "passed":
            failed += 1
            print(f"  {status}:", *solution, flush=True)
    return f"the kit did not pass {failed}"


def report_wrong(rows):
    caught = both = named = same = other = 0
    for solution, (status, mistake), (kit_status, kit_mistake) in rows:
        if status != "failed":
            print(f"  {status} in full, {kit_status} in the kit:", *solution, flush=True)
            continue
        caught += 1
        if kit_status != "failed":
            print(f"  {kit_status} in the kit:", *solution, flush=True)
            continue
        both += 1
        named += bool(mistake)
        same += bool(mistake) and kit_mistake == mistake
        other += bool(kit_mistake) and kit_mistake != mistake
        if kit_mistake != mistake:
            print(f"  {mistake} in full, {kit_mistake} in the kit:", *solution, flush=True)
    return (
        f"the full grader fails {caught}, the kit {both} of those ({both / max(caught, 1):.1%})."
        f" Of these the full grader names {named}, and the kit gives {same} the same name. "
        f"It gives {other} a name that the full grader does not"
    )


def compare_times(release, checkout, older_grade):
    """Release the older checkout's assignments with each grader, and print the CPU times."""
    folders = sorted(path.parent for path in checkout.glob("assignments/*/assignment.toml"))
    options = ["--jobs", 1, *(word for each in folders for word in ("--assignment", each.name))]
    with tempfile.TemporaryDirectory() as scratch, measured() as older:
        run(older_grade, "release", "--out", scratch, *options, cwd=checkout)
    with measured() as present:
        run(*GRADE, "release", "--out", release, *options, cwd=ROOT)
    print(
        f"release of {len(folders)} assignments: {present.cpu:.1f} CPU seconds, and the older "
        f"checkout {older.cpu:.1f}: {present.cpu / older.cpu:.2f} of its time.",
        flush=True,
    )


@click.command(help=__doc__)
@click.argument("release", type=Path)
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
@click.option("--sample", "most", type=int, help="At most so many of each group, at random.")
@click.option("--seed", default=0)
@click.option("--jobs", type=int)
@click.option(
    "--older",
    type=(click.Path(exists=True, file_okay=False, path_type=Path), click.Path(exists=True)),
    metavar="CHECKOUT GRADE",
    help="Time the release against this checkout's. Only the groups that are named then follow.",
)
def main(release, groups, most, seed, jobs, older):
    if older:
        checkout, older_grade = older
        compare_times(release.resolve(), checkout, os.path.abspath(older_grade))
        if not groups:
            return
    [wheel] = release.glob("student/*.whl")
    with tempfile.TemporaryDirectory() as folder, Sandbox() as sandbox:
        zipfile.ZipFile(wheel).extractall(folder)
        kit = load_course(Path(folder, "grader", "builtin"))
        for group in groups or GROUPS:
            solutions = [each for each in GROUPS[group]() if each[1] in kit.exercises]
            count = min(most or len(solutions), len(solutions))
            sample = random.Random(seed).sample(solutions, count)
            courses = [kit] if group == "right" else [COURSE, kit]
            rows = run_all(partial(verdicts, courses, sandbox, seed), sample, jobs)
            summary = (report_right if group == "right" else report_wrong)(rows)
            print(f"{group}: {count} of {len(solutions)} solutions; {summary}.", flush=True)


if __name__ == "__main__":
    main()
