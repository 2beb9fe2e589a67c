"""Plans the parts of an audit, and runs all their tasks in one pool."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from functools import partial

from ..course import assignments_of
from ..engine.pool import run_all
from .bands import plan_bands, update_bands
from .bench import Bench
from .cache import AuditCache
from .mutants import plan_mutants
from .report import AuditRecord, PartPlan, Report, Task
from .statistics import plan_calibration, plan_levels, plan_power
from .stubs import plan_stubs
from .variants import plan_mistakes, plan_right_code

# Given a number of steps and a label, it opens a display and gives what advances that.
Progress = Callable[[int, str], AbstractContextManager[Callable[[], None]]]
# A part's name, the number of one of its tasks, and that task.
Pending = tuple[str, int, Callable[[], AuditRecord]]


def run_audit(
    bench: Bench,
    cache: AuditCache,
    parts: Collection[str],
    jobs: int | None,
    progress: Progress,
    measure_bands: bool = False,
) -> Report:
    """Run the named parts, less the tasks whose records the cache still holds."""
    measured = _settle_bands(bench, jobs, progress, measure_bands)
    planners: dict[str, Callable[[Bench], PartPlan]] = {
        "reference": plan_right_code,
        "stubs": plan_stubs,
        "mistakes": plan_mistakes,
        "mutants": plan_mutants,
        "levels": plan_levels,
        "bands": partial(plan_bands, measured=measured),
        "calibration": plan_calibration,
        "power": plan_power,
    }
    plans = {name: planner(bench) for name, planner in planners.items() if name in parts}
    records: dict[tuple[str, int], AuditRecord] = {}
    pending: list[Pending] = []
    reused = 0
    for name, plan in plans.items():
        for index, task in enumerate(plan.tasks):
            if isinstance(task, AuditRecord):
                records[name, index] = task
            elif isinstance(task, Task) and (stored := cache.find(name, task, bench.budget)):
                records[name, index] = stored
                reused += 1
            else:
                pending.append((name, index, task))
    try:
        with progress(len(pending), "Auditing") as advance:
            # Tasks go to the workers by number, since a sandbox is shared by forking.
            for number, record in run_all(partial(_perform, pending), range(len(pending)), jobs):
                name, index, task = pending[number]
                records[name, index] = record
                if isinstance(task, Task):
                    cache.add(name, task, bench.budget, record)
                advance()
    finally:  # an audit that was interrupted goes on from here
        cache.save()
    finished = [
        plan.finish(name, [records[name, index] for index in range(len(plan.tasks))])
        for name, plan in plans.items()
    ]
    return Report(bench.seed, [exercise.name for exercise in bench.exercises], finished, reused)


def _settle_bands(bench: Bench, jobs: int | None, progress: Progress, anew: bool) -> list[str]:
    """Measure the stale bands and return their keys. No convergence check runs without one."""
    assignments = assignments_of(bench.exercises)
    measured = []
    with progress(len(assignments), "Measuring bands") as advance:
        for assignment in assignments:
            measured += update_bands(assignment, jobs, anew)
            advance()
    return measured


def _perform(tasks: list[Pending], number: int) -> tuple[int, AuditRecord]:
    return number, tasks[number][2]()
