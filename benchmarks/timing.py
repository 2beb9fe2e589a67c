"""What the benchmarks share. A command's CPU time includes every process that it waited for."""

import compileall
import os
import resource
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from grader.system import ONE_THREAD

ROOT = Path(__file__).resolve().parent.parent
SOLUTIONS = ROOT / "tests" / "solutions"
GRADE = [str(Path(sys.executable).with_name("grade"))]
ONE_BLAS_THREAD = os.environ | ONE_THREAD

# An installed package has its bytecode, and a checkout may not have been allowed to write it.
compileall.compile_dir(ROOT / "grader", quiet=1)


@dataclass
class Cost:
    cpu: float = 0.0
    wall: float = 0.0


@contextmanager
def measured():
    """The cost of the commands that finish inside the block."""
    cost, cpu, wall = Cost(), _children_cpu(), time.perf_counter()
    yield cost
    cost.cpu, cost.wall = _children_cpu() - cpu, time.perf_counter() - wall


@contextmanager
def one_core():
    """For the commands that start inside the block. With one job alone they would still use two."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def run(*command, check=True, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    if check and done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def _children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
