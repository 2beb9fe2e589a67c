"""Grades on this machine's cores."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from functools import partial
from itertools import chain, islice

from ...course import Course
from ...sandbox.host import Sandbox
from ..gradebook.selection import Selection
from .installation import find_installation
from .jobs import Grader, Job, JobResult, failed_job, grade_job


def local_grader(selection: Selection, sandbox: Sandbox, workers: int | None) -> Grader:
    """Return a grader that uses `workers` processes, or by default one for each core."""
    installation = find_installation()

    def grade(jobs: Iterator[Job]) -> Iterator[JobResult]:
        for job_result in _grade_here(selection, sandbox, workers, jobs):
            job_result.installation = installation.digest
            yield job_result

    return Grader([installation], grade)


def _grade_here(
    selection: Selection, sandbox: Sandbox, workers: int | None, jobs: Iterator[Job]
) -> Iterator[JobResult]:
    from ...engine.preloading import preload_torch, workers_are_forked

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
    work: Callable[..., JobResult], jobs: Iterator[Job], workers: int | None, course: Course
) -> Generator[JobResult, None, list[Job]]:
    """Grade until a worker meets an answer that needs PyTorch, and return the jobs handed back.

    Only a worker reads a submission, and only workers forked after the import can share it.
    """
    taken: dict[str, Job] = {}
    waiting: list[Job] = []

    def take() -> Iterator[Job]:
        while not waiting and (job := next(jobs, None)):
            yield taken.setdefault(job.id, job)

    for job_result in _outlast_crashes(
        partial(work, may_load_torch=False), take(), workers, course
    ):
        job = taken.pop(job_result.id)
        if job_result.awaits_torch:
            waiting.append(job)
        else:
            yield job_result
    return waiting


def _outlast_crashes(
    work: Callable[[Job], JobResult], jobs: Iterator[Job], workers: int | None, course: Course
) -> Iterator[JobResult]:
    """Yield each job's result, even if a worker dies.

    A worker's death ends its pool. Each job that was under way then gets a pool to itself.
    """
    from concurrent.futures import BrokenExecutor

    from ...engine.pool import run_all

    running: dict[str, Job] = {}
    while True:
        try:
            for job_result in run_all(work, (running.setdefault(j.id, j) for j in jobs), workers):
                del running[job_result.id]
                yield job_result
            return
        except BrokenExecutor:
            while running:
                job = running.popitem()[1]
                try:
                    yield from run_all(work, iter([job]), 2)
                except BrokenExecutor:
                    yield failed_job(job, course, "the process that judged it died")
