"""What differs between Linux, macOS and Windows outside the sandbox."""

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
