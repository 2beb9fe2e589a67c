"""The limits on student code."""

from __future__ import annotations

import contextlib
import os
import sys
from pathlib import Path

MB = 2**20
MEMORY = 1024 * MB
FILE_SIZE = 16 * MB
SCRATCH_SIZE = 64 * MB
SCRATCH_ENTRIES = 20_000  # beyond the submission's own; code may save one in every episode
OPEN_FILES = 64
RECURSION = 4_000  # so that code may recurse over the longest episode, a few calls a step
OUTPUT_KEPT = 2_000  # bytes at the start, and as many at the end
REPLY_SIZE = 8 * MB  # of one call
REPLIES_SIZE = 64 * MB  # of one run

# An allowance of CPU time starts again whenever code answers a call or takes steps, since slow code
# is right code. All the calls of one batch may take this many allowances.
RENEWALS = 10
PROGRESS_SECONDS = 0.05  # between two reports of steps

# CPU time for one top-level statement, under the plans of engine/loading.py.
QUICK_STATEMENT_SECONDS = 0.25
STATEMENT_SECONDS = 2.0
DEMO_SECONDS = 0.25
PATIENT_SECONDS = 30.0
UNHURRIED_SECONDS = 20.0  # of loading, after which each statement gets only the quick limit
GRACE_SECONDS = 1.0  # for a statement to end once it is told to
IMPORT_SECONDS = 20.0
LOAD_SECONDS = 90.0
MAX_SKIPPED = 8
ASLEEP_SECONDS = 3.0
STALLED_SECONDS = 60.0  # without any CPU time, where the system does not say who is asleep


def wall_seconds(cpu_seconds: float) -> float:
    """Return the timeout on the clock, which only a child with under 1% of a core meets."""
    return 120 + 100 * cpu_seconds


def memory_allowance() -> int:
    """Return the bytes that a child may allocate: `MEMORY`, or half the machine if that is less.

    The machine's size is used, and not what is free, which would vary.
    """
    if sys.platform != "linux":
        return MEMORY
    sizes = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    groups = []
    with contextlib.suppress(OSError):
        groups = Path("/proc/self/cgroup").read_text(encoding="utf-8").splitlines()
    for line in groups:
        _, controller, group = line.split(":", 2)
        name = {"": "memory.max", "memory": "memory.limit_in_bytes"}.get(controller)
        for folder in (Path(group), *Path(group).parents) if name else ():
            with contextlib.suppress(OSError, ValueError):
                sizes.append(int(Path(f"/sys/fs/cgroup/{controller}/{folder}/{name}").read_bytes()))
    return min(MEMORY, min(sizes) // 2)


def kernel_limits(memory: int) -> dict[int, int]:
    """Return the resource limits for a child, on what the judge would notice too late."""
    if sys.platform == "win32":
        return {}
    import resource

    limits = {
        resource.RLIMIT_FSIZE: FILE_SIZE,
        resource.RLIMIT_NOFILE: OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    if sys.platform == "linux":
        mapped_pages = int(Path("/proc/self/statm").read_bytes().split()[0])
        limits[resource.RLIMIT_AS] = mapped_pages * resource.getpagesize() + memory
    return limits


def limit_self(limits: dict[int, int]) -> None:
    """Set these resource limits on the calling process, for good."""
    if sys.platform == "win32":
        return
    import resource

    for kind, value in limits.items():
        with contextlib.suppress(ValueError):  # the limit is lower already
            resource.setrlimit(kind, (value, value))
