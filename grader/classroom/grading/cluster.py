"""Grades on a Dask cluster. The course travels to the workers, and the secret seed does not."""

from __future__ import annotations

import ipaddress
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from urllib.parse import urlsplit

from distributed import Client, Future, Worker, WorkerPlugin, get_worker

from ...course import Course
from ...course.packages import Packages
from ...disk import write_new
from ...errors import InputError
from ...sandbox.host import Sandbox
from ..gradebook.selection import Selection, fingerprint_of
from .installation import Installation, find_installation
from .jobs import (
    Grader,
    Job,
    JobResult,
    failed_job,
    grade_job,
    require_confinement,
    require_packages,
)

WORKER_WAIT_SECONDS = 60
QUEUED_PER_WORKER = 4
INSTALL_ALIKE = "Install the same versions everywhere, and restart the workers."
SETTINGS = ("course.toml", "reference/**/*.py", "reference/**/*.toml", "assignments/*/*.toml")


class GradingPlugin(WorkerPlugin):
    """A Dask plugin that holds one run's course and sandbox on a worker.

    Dask also sets it up on workers that join later.
    """

    def __init__(self, selection: Selection, unconfined: bool) -> None:
        self.name = f"grade-{uuid.uuid4().hex}"
        self.files = _course_files(selection.course)
        self.fingerprints = selection.fingerprints
        self.essentials = find_installation().essentials(selection.course.packages)
        self.unconfined = unconfined

    def setup(self, worker: Worker) -> None:
        """Start on a worker. The course and the sandbox wait for the first job."""
        self._lock = threading.Lock()  # the engine grades one submission at a time in a process
        self._resources = ExitStack()
        self._ready: tuple[Course, Sandbox, Installation] | None = None

    def teardown(self, worker: Worker) -> None:
        """Close the sandbox, and remove the course's files."""
        self._resources.close()

    def grade(self, job: Job, worker: Worker) -> JobResult:
        """Grade one job on this worker."""
        with self._lock:
            self._ready = self._ready or self._prepare(worker)
            course, sandbox, installation = self._ready
            job_result = grade_job(job, course, sandbox)
        job_result.installation = installation.digest
        return job_result

    def _prepare(self, worker: Worker) -> tuple[Course, Sandbox, Installation]:
        place = f"The worker at {worker.address}"
        with ExitStack() as resources:
            # Dask clears a dead worker's folder, and may spill other students' jobs into it.
            home = Path(worker.local_directory)
            root = Path(resources.enter_context(tempfile.TemporaryDirectory(dir=home)))
            sandbox = resources.enter_context(Sandbox([home]))
            require_confinement(sandbox, self.unconfined, place)
            write_new(root, self.files)
            course = Course(root)
            for name, expected in self.fingerprints.items():
                if fingerprint_of(course, name) != expected:
                    raise InputError(f"{place} has another version of grade. {INSTALL_ALIKE}")
            installation = _check_installation(course.packages, self.essentials, worker)
            self._resources = resources.pop_all()
        return course, sandbox, installation


@contextmanager
def cluster_grader(
    selection: Selection, address: str, unconfined: bool, unencrypted: bool = False
) -> Iterator[Grader]:
    """Yield a grader that sends jobs to the Dask scheduler at `address`.

    It asks the workers what they have installed, which decides whether stored marks still hold.
    """
    if not unencrypted:
        require_encryption(address)
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"--scheduler: no Dask scheduler answers at {address}: {error}") from error
    plugin = GradingPlugin(selection, unconfined)
    with client:
        _count_workers(client)
        for worker in [] if unencrypted else client.nthreads():
            require_encryption(worker)
        installations = _survey(client, selection.course.packages, plugin.essentials)
        client.register_plugin(plugin)
        try:
            yield Grader(installations, partial(_stream, client, plugin.name, selection.course))
        finally:
            with suppress(Exception):  # the scheduler may be gone
                client.unregister_worker_plugin(plugin.name)


def require_encryption(address: str) -> None:
    """Raise unless what is sent to a Dask address is encrypted, or stays on this machine."""
    try:
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
        if parts.scheme in ("tls", "wss", "inproc") or parts.hostname == "localhost":
            return
        if ipaddress.ip_address(parts.hostname or "").is_loopback:
            return
    except ValueError:  # a host's name, or no address at all
        pass
    raise InputError(
        f"--scheduler: the solutions, the students' work and their marks would travel to {address} "
        "unencrypted, and anyone who reaches it could forge marks. Use a tls:// address (see "
        "docs/instructors.md), or add --unencrypted if only staff can reach that network."
    )


def _survey(client: Client, packages: Packages, essentials: dict[str, str]) -> list[Installation]:
    """Return the workers' distinct installations, or raise if one of them cannot grade."""
    found = {}
    answers = client.run(_check_installation, packages, essentials, on_error="return")
    for address, answer in answers.items():
        if isinstance(answer, Installation):
            found[answer.digest] = answer
        elif isinstance(answer, InputError):
            raise answer
        elif not isinstance(answer, OSError):  # a worker that has just died is no obstacle
            raise InputError(
                f"The worker at {address} cannot run this version of grade ({answer!r}). "
                f"{INSTALL_ALIKE}"
            )
    return list(found.values())


def _check_installation(
    packages: Packages, essentials: dict[str, str], dask_worker: Worker
) -> Installation:
    """Return this worker's installation, or raise if it could change an allowed answer's mark."""
    place = f"The worker at {dask_worker.address}"
    require_packages(packages.missing(), place)
    installation = find_installation()
    own = installation.essentials(packages)
    differences = [
        f"{name} {own.get(name)} (here {version})"
        for name, version in essentials.items()
        if own.get(name) != version
    ]
    if differences:
        raise InputError(f"{place} has {', '.join(differences)}. {INSTALL_ALIKE}")
    return installation


def _stream(
    client: Client, plugin_name: str, course: Course, jobs: Iterator[Job]
) -> Iterator[JobResult]:
    """Yield each job's result. Few are in flight at once, which bounds the memory on every side."""
    running: dict[Future, Job] = {}
    finished: SimpleQueue[Future] = SimpleQueue()
    workers, counted = _count_workers(client), time.monotonic()
    while True:
        for job in islice(jobs, max(workers * QUEUED_PER_WORKER - len(running), 0)):
            future = client.submit(_grade, plugin_name, job, pure=False)
            running[future] = job
            future.add_done_callback(finished.put)
        if not running:
            return
        with suppress(Empty):
            future = finished.get(timeout=1)
            job = running.pop(future)
            try:
                job_result = future.result()
            except InputError:
                raise
            except Exception as error:
                _count_workers(client)
                job_result = failed_job(job, course, f"{type(error).__name__} on the cluster")
            yield job_result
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


def _grade(plugin_name: str, job: Job) -> JobResult:
    worker = get_worker()
    plugin = worker.plugins[plugin_name]
    assert isinstance(plugin, GradingPlugin)
    return plugin.grade(job, worker)


def _course_files(course: Course) -> dict[str, bytes]:
    """Return the files that grading reads. Marks and downloads in the same folder stay here."""
    paths = [path for pattern in SETTINGS for path in course.root.glob(pattern)]
    paths += [path for assignment in course.assignments for path in assignment.marking_files()]
    files = {path.relative_to(course.root).as_posix(): path.read_bytes() for path in paths}
    return files | course.overlay.files
