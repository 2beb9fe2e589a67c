"""Grades on a Dask cluster. The course travels to the workers, and the secret seed does not."""

from __future__ import annotations

import tempfile
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import chain, islice
from pathlib import Path
from queue import Empty, SimpleQueue

from distributed import Client, Future, Worker, WorkerPlugin, get_worker

from ..course import Course
from ..course.fingerprint import fingerprint
from ..disk import write_new
from ..errors import InputError
from ..sandbox.host import Sandbox
from .jobs import Job, Outcome, failed, grade_job, require_confinement
from .selection import Selection

WORKER_WAIT_SECONDS = 60
QUEUED_PER_WORKER = 4
SETTINGS = ("course.toml", "reference/**/*.py", "reference/**/*.toml", "assignments/*/*.toml")


class Site(WorkerPlugin):
    """One run's course and sandbox on a worker. Dask also sets it up on those that join later."""

    def __init__(self, selection: Selection, unconfined: bool) -> None:
        self.name = f"grade-{uuid.uuid4().hex}"
        self.files = _course_files(selection.course)
        self.fingerprints = selection.fingerprints
        self.unconfined = unconfined

    def setup(self, worker: Worker) -> None:
        self._lock = threading.Lock()  # the engine grades one submission at a time in a process
        self._resources = ExitStack()
        self._ready: tuple[Course, Sandbox] | None = None

    def teardown(self, worker: Worker) -> None:
        self._resources.close()

    def grade(self, job: Job, worker: Worker) -> Outcome:
        with self._lock:
            self._ready = self._ready or self._prepare(worker)
            return grade_job(job, *self._ready)

    def _prepare(self, worker: Worker) -> tuple[Course, Sandbox]:
        with ExitStack() as resources:
            # Dask clears a dead worker's folder, and may spill other students' jobs into it.
            home = Path(worker.local_directory)
            root = Path(resources.enter_context(tempfile.TemporaryDirectory(dir=home)))
            sandbox = resources.enter_context(Sandbox([home]))
            require_confinement(sandbox, self.unconfined, f"The worker at {worker.address}")
            write_new(root, self.files)
            course = Course(root)
            for name, expected in self.fingerprints.items():
                if fingerprint(course.exercises[name]) != expected:
                    raise InputError(
                        f"The worker at {worker.address} has another version of grade. "
                        "Install the same one everywhere."
                    )
            self._resources = resources.pop_all()
        return course, sandbox


def grade_on_cluster(
    selection: Selection, address: str, unconfined: bool, jobs: Iterator[Job]
) -> Iterator[Outcome]:
    first = list(islice(jobs, 1))
    if not first:
        return
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"--scheduler: no Dask scheduler answers at {address}: {error}") from error
    site = Site(selection, unconfined)
    with client:
        client.register_plugin(site)
        try:
            yield from _stream(client, site.name, selection.course, chain(first, jobs))
        finally:
            with suppress(Exception):  # the scheduler may be gone
                client.unregister_worker_plugin(site.name)


def _stream(client: Client, site: str, course: Course, jobs: Iterator[Job]) -> Iterator[Outcome]:
    """Only a few jobs for each worker are in flight, which bounds the memory on every side."""
    running: dict[Future, Job] = {}
    finished: SimpleQueue[Future] = SimpleQueue()
    workers, counted = _count_workers(client), time.monotonic()
    while True:
        for job in islice(jobs, max(workers * QUEUED_PER_WORKER - len(running), 0)):
            future = client.submit(_grade, site, job, pure=False)
            running[future] = job
            future.add_done_callback(finished.put)
        if not running:
            return
        with suppress(Empty):
            future = finished.get(timeout=1)
            job = running.pop(future)
            try:
                outcome = future.result()
            except InputError:
                raise
            except Exception as error:
                _count_workers(client)
                outcome = failed(job, course, f"{type(error).__name__} on the cluster")
            yield outcome
        if time.monotonic() - counted > 1:
            workers, counted = _count_workers(client), time.monotonic()


def _count_workers(client: Client) -> int:
    try:
        client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
        return max(len(client.nthreads()), 1)
    except Exception as error:
        raise InputError(
            "The cluster has no workers, or its scheduler has gone. Finished marks are kept. "
            "Start `dask worker`, then run the same command again."
        ) from error


def _grade(site: str, job: Job) -> Outcome:
    worker = get_worker()
    plugin = worker.plugins[site]
    assert isinstance(plugin, Site)
    return plugin.grade(job, worker)


def _course_files(course: Course) -> dict[str, bytes]:
    """What grading reads. Marks and downloads that are kept in the course's folder stay at home."""
    paths = [path for pattern in SETTINGS for path in course.root.glob(pattern)]
    paths += [path for assignment in course.assignments for path in assignment.marking_files()]
    return {path.relative_to(course.root).as_posix(): path.read_bytes() for path in paths}
