"""What differs between Linux, macOS and Windows outside the sandbox."""

import contextlib
import os
import sys
from typing import Literal


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def start_method() -> Literal["fork", "spawn"]:
    """Fork is missing on Windows and unsafe on macOS. The variable lets Linux test their path."""
    forced = os.environ.get("GRADE_START_METHOD") == "spawn"
    return "fork" if sys.platform == "linux" and not forced else "spawn"


def wake_gently() -> None:
    """Keeps this process from interrupting its child, on a full machine, at each line it sends."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
