"""Shuts a child in, on Linux. docs/security.md says what each kind of protection promises."""

from __future__ import annotations

import os
import sys

from .. import limits
from ..settings import Settings

LANDLOCK = "Landlock and seccomp"
NAMESPACE = "mount namespace and seccomp"
USER = "unprivileged user and seccomp"
KINDS = {"landlock": LANDLOCK, "namespace": NAMESPACE, "user": USER}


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


class Jail:
    """A scratch folder with its limits and confinement, built once for one child after another."""

    def __init__(self, settings: Settings, scratch: str, parent: int) -> None:
        self.scratch = scratch
        self.descriptors: list[int] = []  # that `enter` needs
        self._parent = parent
        self._limits = limits.kernel_limits(settings.memory)
        self._failure: OSError | None = None
        if sys.platform == "linux":
            from .restrictions import Restrictions

            try:
                self._restrictions = Restrictions(settings, scratch)
                self.descriptors = self._restrictions.descriptors
            except OSError as error:
                self._failure = error

    def enter(self) -> None:
        """Limits and confines the calling process for good, or raises."""
        if self._failure:
            raise self._failure
        limits.limit_self(self._limits)
        if sys.platform == "linux":
            self._restrictions.apply(self._parent)
        for name in ("HOME", "USERPROFILE", "TMPDIR"):
            os.environ[name] = self.scratch
