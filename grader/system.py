"""What differs between Linux, macOS and Windows outside the sandbox, and how workers behave."""

import contextlib
import os
import sys
from typing import Literal

# The arrays are tiny, so BLAS threads would only cost start-up time and make forking unsafe.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
MAX_WORKERS_ON_WINDOWS = 61


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def pool_size(jobs: int | None) -> int:
    """As many workers as were asked for, or else one for each core."""
    size = jobs or usable_cores()
    return min(size, MAX_WORKERS_ON_WINDOWS) if sys.platform == "win32" else size


def start_method() -> Literal["fork", "spawn"]:
    """Fork is missing on Windows and unsafe on macOS. The variable lets Linux test their path."""
    forced = os.environ.get("GRADE_START_METHOD") == "spawn"
    return "fork" if sys.platform == "linux" and not forced else "spawn"


def wake_gently() -> None:
    """Keeps this process from interrupting its child, on a full machine, at each line it sends."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def follow_parent() -> None:
    """Makes a pool's worker leave Ctrl-C to the main process, and end when that ends."""
    import multiprocessing
    import signal
    import threading

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
