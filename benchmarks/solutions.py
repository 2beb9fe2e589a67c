"""Grades the independently written solutions: python -m benchmarks.solutions right|wrong"""

import ast
import os
from collections import Counter
from functools import partial

import click

from .timing import ONE_BLAS_THREAD, ROOT, SOLUTIONS

os.environ.update(ONE_BLAS_THREAD)

from grader.course import find_course
from grader.engine.grading import grade_in_turn
from grader.engine.pool import run_all
from grader.sandbox.host import Sandbox
from grader.submission import Submission, read_files


def grade(sandbox, job):
    """The results of the exercises that a folder or file answers, with one seed."""
    path, seed = job
    course = find_course()
    submission = Submission(read_files([path]), course.modules)
    names = [path.name.partition("--")[0]] if path.is_file() else course.exercises
    answered = [course.exercises[name] for name in names if submission.find(name)]
    return job, list(grade_in_turn(answered, submission, sandbox, seed))


def grade_all(paths, seeds, first_seed):
    jobs = [(path, first_seed + seed) for path in paths for seed in range(seeds)]
    with Sandbox() as sandbox:
        yield from run_all(partial(grade, sandbox), jobs)


@click.group()
def main():
    pass


@main.command()
@click.argument("names", nargs=-1)
@click.option("--seeds", default=50)
@click.option("--first-seed", default=0)
def right(names, seeds, first_seed):
    """Every right solution, or those named, must keep every point. `reference` is a name too."""
    folders = {folder.name: folder for folder in sorted((SOLUTIONS / "right").iterdir())}
    paths = [ROOT / n if n == "reference" else folders[n] for n in names or folders]
    counts = Counter()
    for (path, seed), results in grade_all(paths, seeds, first_seed):
        counts.update(submissions=1, exercises=len(results))
        for result in results:
            if lost := [check for check in result.checks if check.status != "passed"]:
                counts.update(failures=1)
                print(f"{path.name}, seed {seed}, {result.name}: {lost[0].message}\n", flush=True)
    print(
        f"{counts['submissions']} submissions, {counts['exercises']} gradings of an exercise, "
        f"{counts['failures']} lost a point"
    )
    raise SystemExit(bool(counts["failures"]))


@main.command()
@click.argument("name")
@click.option("--seeds", default=1)
@click.option("--first-seed", default=0)
def wrong(name, seeds, first_seed):
    """Each wrong solution of a set, with its author's description beside the diagnosis."""
    counts = Counter()
    paths = sorted((SOLUTIONS / "wrong" / name).glob("*.py"))
    for (path, _), [result] in sorted(grade_all(paths, seeds, first_seed), key=lambda r: r[0]):
        description = ast.get_docstring(ast.parse(path.read_bytes()))
        kind = description.partition(":")[0]
        mistake = next((check.mistake for check in result.checks if check.mistake), None)
        caught = result.status == "failed"
        counts.update({kind: 1, (kind, "caught"): caught, (kind, "named"): bool(mistake)})
        print(f"{path.stem} | {description} | {mistake if caught else result.status.upper()}")
    for kind in ("common", "subtle"):
        caught, named = counts[kind, "caught"], counts[kind, "named"]
        print(f"{kind}: {counts[kind]} gradings, {caught} lost points, {named} got a name")


if __name__ == "__main__":
    main()
