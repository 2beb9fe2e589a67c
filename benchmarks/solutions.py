"""Grades the solutions in tests/solutions: python -m benchmarks.solutions right|wrong"""

import os
from collections import Counter, defaultdict
from functools import partial

import click

from .timing import ONE_BLAS_THREAD, ROOT

os.environ.update(ONE_BLAS_THREAD)

from grader.engine.pool import run_all
from grader.sandbox.host import Sandbox
from tests.solutions.corpus import answers_in, right_solutions, wrong_solutions
from tests.solutions.expectations import Expected, mistakes_in, read_expected, write_expected

# A new expectation rests on at least so many gradings.
REVISION_SEEDS = 8

names_argument = click.argument("names", nargs=-1)
first_seed_option = click.option("--first-seed", default=0, help="The first attempt's number.")
jobs_option = click.option("--jobs", type=int, help="Processes to use.  [default: all cores]")


@click.group()
def main():
    pass


def select(solutions, names):
    """Return those named by exercise, by file or style, or as EXERCISE/FILE. No names is all."""
    aliases = {each: {each.name, each.exercise, each.path.stem} for each in solutions}
    if unknown := set(names).difference(*aliases.values()):
        raise click.UsageError(f"No solution is named {', '.join(sorted(unknown))}.")
    return [each for each in solutions if not names or aliases[each] & set(names)]


def grade(sandbox, job):
    solution, attempt = job
    return solution, attempt, solution.grade(sandbox, attempt)


@main.command()
@names_argument
@click.option("--seeds", default=50)
@first_seed_option
@jobs_option
def right(names, seeds, first_seed, jobs):
    """Every right solution, or those named, must keep every point. `reference` is a name too."""
    reference = answers_in(ROOT / "reference") if "reference" in names else []
    solutions = select([*right_solutions(), *reference], names)
    work = [(solution, first_seed + n) for solution in solutions for n in range(seeds)]
    failures = 0
    with Sandbox() as sandbox:
        for solution, attempt, result in run_all(partial(grade, sandbox), work, jobs):
            if lost := [check for check in result.checks if check.status != "passed"]:
                failures += 1
                print(f"{solution.name}, attempt {attempt}: {lost[0].message}\n", flush=True)
    print(f"{len(work)} gradings of an exercise, {failures} lost a point")
    raise SystemExit(bool(failures))


def compare(sandbox, attempts, solution):
    """Return the planned gradings, how the expectation is refuted, and then a revised one."""
    results = {}

    def regrade(attempt):
        if attempt not in results:
            results[attempt] = solution.grade(sandbox, attempt)
        return results[attempt]

    def retry(number):
        return regrade(attempts[-1] + number)

    planned = [regrade(attempt) for attempt in attempts]
    expected = read_expected(solution.path.parent).get(solution.path.stem)
    if expected is None:
        difference = "has no expectation"
    else:
        difference = expected.refutation(next(filter(expected.misses, planned), planned[0]), retry)
    if not difference:
        return solution, planned, "", None
    for number in range(1, REVISION_SEEDS):
        retry(number)
    return solution, planned, difference, (expected or Expected()).revised(list(results.values()))


@main.command()
@names_argument
@click.option("--seeds", type=click.IntRange(1), default=1)
@first_seed_option
@jobs_option
@click.option("--write", is_flag=True, help="Rewrite the expectations that differ.")
def wrong(names, seeds, first_seed, jobs, write):
    """List the wrong solutions, of all or of those named, that differ from their expectation."""
    solutions, attempts = select(wrong_solutions(), names), range(first_seed, first_seed + seeds)
    counts = defaultdict(Counter)
    differences = 0
    with Sandbox() as sandbox:
        rows = run_all(partial(compare, sandbox, attempts), solutions, jobs)
        for solution, planned, difference, revised in rows:
            for result in planned:
                caught, named = result.status == "failed", bool(mistakes_in(result))
                counts[solution.label.partition(":")[0]].update(all=1, caught=caught, named=named)
            if not difference:
                continue
            differences += 1
            print(f"{solution.name} {difference}\n  {solution.label}\n  now {revised}", flush=True)
            if write:
                folder = solution.path.parent
                write_expected(folder, read_expected(folder) | {solution.path.stem: revised})
    for kind, count in sorted(counts.items()):
        print(f"{kind}: {count['all']} gradings, {count['caught']} caught, {count['named']} named")
    print(f"{differences} of {len(solutions)} solutions differ from their expectation.")
    raise SystemExit(bool(differences) and not write)


if __name__ == "__main__":
    main()
