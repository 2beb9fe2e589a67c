"""`grade audit`."""

from __future__ import annotations

import json
import sys

import click

from . import options
from .grading import open_sandbox

PARTS = ("reference", "stubs", "mistakes", "mutants", "levels", "bands", "calibration", "power")


@click.command()
@options.assignment
@options.only
@click.option("--quick", is_flag=True, help="Few seeds, and a sample of mistakes and mutants.")
@click.option(
    "--seeds",
    type=click.IntRange(1, 100_000),
    metavar="N",
    help="Seeds for each right solution, known mistake and statistical test.",
)
@click.option(
    "--part",
    "parts",
    type=click.Choice(PARTS),
    metavar="NAME",
    multiple=True,
    help=f"One part: {', '.join(PARTS)}. May be repeated.",
)
@click.option("--again", is_flag=True, help="Repeat also what an earlier audit has passed.")
@click.option("--measure-bands", is_flag=True, help="Measure stored convergence bands anew.")
@click.option("--write-stubs", is_flag=True, help="First renew exercises/. Work in it is kept.")
@options.seed
@options.jobs
@options.as_json
def audit(
    assignment: str | None,
    only: tuple[str, ...],
    quick: bool,
    seeds: int | None,
    parts: tuple[str, ...],
    again: bool,
    measure_bands: bool,
    write_stubs: bool,
    seed: int | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Prove a course's checks fair and sharp. Exits 1 if not.

    Right code must get full marks, stubs none, and each known mistake and mechanical mutant of
    the reference must fail. Convergence bands that are missing are measured and written.
    A second audit keeps the seed of the first, and repeats only what has changed or failed.
    """
    from ..course import find_course

    course = find_course()
    exercises = options.runnable(course.select(assignment, only))
    with open_sandbox(course) as sandbox:
        from ..audit import stubs
        from ..audit.bench import Bench
        from ..audit.budget import FULL, QUICK
        from ..audit.cache import AuditCache
        from ..audit.running import run_audit
        from ..audit.terminal import render
        from ..authoring.proofreading import ignored_skeletons, missing_texts, proofread

        proofread(exercises, sandbox)
        for line in [*missing_texts(exercises), *ignored_skeletons(exercises)]:
            click.echo(line, err=True)
        for line in stubs.write_stubs(course, exercises) if write_stubs else ():
            click.echo(line, err=True)
        budget = QUICK if quick else FULL
        budget = budget.with_seeds(seeds) if seeds else budget
        cache = AuditCache(course)
        seed = options.seed_or_fresh(cache.seed if seed is None and not again else seed)
        if again or seed != cache.seed:
            cache.start_anew(seed)
        bench = Bench(course, exercises, sandbox, seed, budget)
        report = run_audit(bench, cache, parts or PARTS, jobs, options.progress, measure_bands)
    click.echo(json.dumps(report.to_json(), allow_nan=False) if as_json else render(report))
    sys.exit(int(not report.passed))
