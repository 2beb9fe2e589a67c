"""Shuts a child in, on Linux. docs/security.md says what each kind of protection promises."""

from __future__ import annotations

import os
import sys

from .. import limits
from ..settings import Settings, clean_environment

LANDLOCK = "Landlock and seccomp"
NAMESPACE = "mount namespace and seccomp"
USER = "unprivileged user and seccomp"
KINDS = {"landlock": LANDLOCK, "namespace": NAMESPACE, "user": USER}


def choose(settings: Settings) -> str | None:
    """The strongest protection that holds here, among those that GRADE_CONFINEMENT lists."""
    if sys.platform != "linux":
        return None
    from . import landlock, seccomp

    if not seccomp.is_available():
        return None
    wanted = os.environ.get("GRADE_CONFINEMENT", ",".join(KINDS)).split(",")
    for name, kind in KINDS.items():
        if name in wanted and (
            landlock.version() if kind == LANDLOCK else _holds(settings._replace(protection=kind))
        ):
            return kind
    return None


class Cell:
    """A scratch folder and its walls. It is built once, and holds one child after another."""

    def __init__(self, settings: Settings, scratch: str, parent: int) -> None:
        self.scratch = scratch
        self.descriptors: list[int] = []  # that `enter` needs
        self._parent = parent
        self._limits = limits.kernel_limits(settings.memory)
        self._failure: OSError | None = None
        if sys.platform == "linux":
            from .walls import Walls

            try:
                self._walls = Walls(settings, scratch)
                self.descriptors = self._walls.descriptors
            except OSError as error:
                self._failure = error

    def enter(self) -> None:
        """Limits and confines the calling process for good, or raises."""
        if self._failure:
            raise self._failure
        limits.limit_self(self._limits)
        if sys.platform == "linux":
            self._walls.close_in(self._parent)
        for name in ("HOME", "USERPROFILE", "TMPDIR"):
            os.environ[name] = self.scratch


def _holds(settings: Settings) -> bool:
    import subprocess

    trial = subprocess.run(
        settings.command("confinement", "try_out", str(os.getpid())),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        cwd=settings.folder,
        env=clean_environment(),
    )
    return trial.returncode == 0


def try_out(settings: Settings, parent: str) -> None:
    """Exits with 0 if, once confined, it can read the libraries and nothing that is hidden."""
    from . import paths

    scratch = os.path.join(settings.folder, f"trial-{os.getpid()}")
    os.mkdir(scratch, 0o700)
    libraries = [entry for entry in settings.path if os.path.isdir(entry)]
    secrets = []
    if settings.protection == USER:  # only file modes guard these
        import pwd

        hidden = [*settings.hidden, pwd.getpwuid(0).pw_dir]
        # A folder that is yet to be made is only as private as the one it will be made in.
        secrets = [
            paths.nearest_existing(path)
            for path in hidden
            if os.path.exists(path) or not path.endswith("/grader/builtin")
        ]
    Cell(settings, scratch, int(parent)).enter()
    for folder in (*libraries, scratch, os.path.dirname(__file__)):
        os.listdir(folder)
    sys.exit(any(os.access(p, os.X_OK if os.path.isdir(p) else os.R_OK) for p in secrets))
