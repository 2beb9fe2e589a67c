"""Shuts a child in, on Linux. docs/security.md says what each kind of protection promises."""

from __future__ import annotations

import os
import sys

from ..settings import Settings
from .jail import Jail
from .kinds import KINDS, LANDLOCK, NAMESPACE, USER

__all__ = ["KINDS", "LANDLOCK", "NAMESPACE", "USER", "Jail", "choose"]


def choose(settings: Settings) -> str | None:
    """The strongest protection that passes a trial, of those that GRADE_CONFINEMENT lists."""
    if sys.platform != "linux":
        return None
    from . import landlock, seccomp, trial

    if not seccomp.is_available():
        return None
    wanted = os.environ.get("GRADE_CONFINEMENT", ",".join(KINDS)).split(",")
    for name, kind in KINDS.items():
        is_offered = kind != LANDLOCK or landlock.version()
        if name in wanted and is_offered and trial.holds(settings._replace(protection=kind)):
            return kind
    return None
