"""Grades on this machine's cores."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from functools import partial
from itertools import chain, islice

from ..course import Course
from ..sandbox.host import Sandbox
from .installation import find_installation
from .jobs import Grader, Job, Outcome, failed, grade_job
from .selection import Selection


def local_grader(selection: Selection, sandbox: Sandbox, workers: int | None) -> Grader:
    installation = find_installation()

    def grade(jobs: Iterator[Job]) -> Iterator[Outcome]:
        for outcome in _grade_here(selection, sandbox, workers, jobs):
            outcome.installation = installation.digest
            yield outcome

    return Grader([installation], grade)


def _grade_here(
    selection: Selection, sandbox: Sandbox, workers: int | None, jobs: Iterator[Job]
) -> Iterator[Outcome]:
    from ..engine.preloading import preload_torch, workers_are_forked

    first = list(islice(jobs, 2))
    if not first:
        return
    # Loaded once, before the workers fork. A fault in the checks stops the run here.
    for exercise in selection.exercises:
        if not exercise.assignment.has_own_packages:
            _ = exercise.checks
    course = selection.course
    _ = course.mistakes
    work = partial(grade_job, course=course, sandbox=sandbox)
    if len(first) == 1:
        yield work(first[0])
        return
    jobs = chain(first, jobs)
    if workers_are_forked(workers):
        waiting = yield from _until_torch_is_needed(work, jobs, workers, course)
        if not waiting:
            return
        preload_torch(sandbox, workers)
        jobs = chain(waiting, jobs)
    yield from _outlast_crashes(work, jobs, workers, course)


def _until_torch_is_needed(
    work: Callable[..., Outcome], jobs: Iterator[Job], workers: int | None, course: Course
) -> Generator[Outcome, None, list[Job]]:
    """Grade until a worker meets an answer that needs PyTorch, and return the jobs handed back.

    Only a worker reads a submission, and only workers forked after the import can share it.
    """
    taken: dict[str, Job] = {}
    waiting: list[Job] = []

    def take() -> Iterator[Job]:
        while not waiting and (job := next(jobs, None)):
            yield taken.setdefault(job.id, job)

    for outcome in _outlast_crashes(partial(work, may_load_torch=False), take(), workers, course):
        job = taken.pop(outcome.id)
        if outcome.awaits_torch:
            waiting.append(job)
        else:
            yield outcome
    return waiting


def _outlast_crashes(
    work: Callable[[Job], Outcome], jobs: Iterator[Job], workers: int | None, course: Course
) -> Iterator[Outcome]:
    """A worker's death ends its pool. Each job that was under way then gets a pool to itself."""
    from concurrent.futures import BrokenExecutor

    from ..engine.pool import run_all

    running: dict[str, Job] = {}
    while True:
        try:
            for outcome in run_all(work, (running.setdefault(j.id, j) for j in jobs), workers):
                del running[outcome.id]
                yield outcome
            return
        except BrokenExecutor:
            while running:
                job = running.popitem()[1]
                try:
                    yield from run_all(work, iter([job]), 2)
                except BrokenExecutor:
                    yield failed(job, course, "the process that judged it died")
