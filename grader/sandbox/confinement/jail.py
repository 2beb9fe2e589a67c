"""The place in which children run: a scratch folder, with its limits and confinement."""

from __future__ import annotations

import os
import sys

from .. import limits
from ..settings import Settings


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
