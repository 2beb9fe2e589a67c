"""The sandbox as the engine sees it. Importing this loads no numerical library."""

from __future__ import annotations

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from .. import system
from . import confinement, limits, scratch
from .judge.processes import Forked, LauncherConnection, Process, Spawned
from .settings import LOAD_TORCH, PACKAGE, SandboxError, Settings, clean_environment, library_path

if TYPE_CHECKING:
    from .judge.runner import ChildRunner, Fatal
    from .program import Program
    from .served import Function

__all__ = ["Sandbox", "SandboxError"]

REMEMBERED = 64  # submissions whose fatal statements are kept


class Sandbox:
    """Runs student code. Processes forked after its creation may all use it.

    `hidden` are paths that stay unreadable even inside Python's libraries.
    """

    def __init__(
        self,
        hidden: Sequence[Path] = (),
        *,
        start_method: Literal["fork", "spawn"] | None = None,
        confine: bool = True,
    ) -> None:
        self._owner: int | None = os.getpid()
        # By the id of the judge's process, and whether the children have PyTorch.
        self._launchers: dict[tuple[int, bool], LauncherConnection] = {}
        self._spare: Spawned | None = None  # loads PyTorch for the next child, where none forks
        self._fatal: dict[int, Fatal] = {}
        self._control: socket.socket | None = None
        self._server: subprocess.Popen[bytes] | None = None
        folder = os.path.realpath(tempfile.mkdtemp(prefix="grade-"))
        os.chmod(folder, 0o711)  # a child that has dropped root must reach its own part
        path = library_path()
        paths = [os.path.realpath(each) for each in (*map(str, hidden), *_builtin_course(path))]
        self._settings = Settings(folder, path, paths, limits.memory_allowance(), None)
        if confine:
            self._settings = self._settings._replace(protection=confinement.choose(self._settings))
        if sys.platform == "linux" and (start_method or system.start_method()) == "fork":
            self._start_server()

    @property
    def protection(self) -> str | None:
        """The name of the confinement in force, or None if there is none."""
        return self._settings.protection

    @contextlib.contextmanager
    def open(
        self, program: Program, helpers: Mapping[str, Function] | None = None
    ) -> Iterator[ChildRunner]:
        """Load the program in a child of its own, so that no exercise can change another's mark.

        `helpers` are the right versions of `program.served`.
        """
        from .judge.runner import ChildRunner

        start = partial(self._start_child, program.uses_torch)
        runner = ChildRunner(program, start, self._settings.memory, helpers or {})
        with contextlib.closing(runner):
            runner.load(self._fatal_in(program))
            yield runner

    def expect_torch(self) -> None:
        """Have PyTorch loaded for the next child now, while the caller does other work."""
        if self._control:
            with contextlib.suppress(OSError):  # the first child reports a server that has gone
                self._control.send(LOAD_TORCH)
        elif not self._spare and self._owner == os.getpid():
            self._spare = Spawned(self._settings._replace(with_torch=True))

    def close(self) -> None:
        """End this process's children, and in the process that made it the sandbox itself."""
        for with_torch in (False, True):
            if launcher := self._launchers.pop((os.getpid(), with_torch), None):
                launcher.close()
        if self._owner != os.getpid():
            return
        self._owner = None
        if self._spare:
            self._spare.end()
        if self._control and self._server:
            self._control.shutdown(socket.SHUT_RDWR)  # closing is not enough: our forks hold it too
            self._control.close()
            self._server.wait()
        scratch.remove(self._settings.folder)

    def __enter__(self) -> Sandbox:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        if self._server:
            raise TypeError("A sandbox that forks is shared by forking, and cannot be pickled.")
        return vars(self) | {"_owner": None, "_spare": None}

    def _fatal_in(self, program: Program) -> Fatal:
        """Return the statements of these files that have ended a child, for any exercise."""
        texts = [(name, *lines) for name, lines in program.sources.items()]
        if len(self._fatal) > REMEMBERED:
            self._fatal.clear()
        return self._fatal.setdefault(hash((*texts, *program.files.items())), {})

    def _start_server(self) -> None:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._server = subprocess.Popen(
                self._settings.command(
                    "child.server", "serve", str(theirs.fileno()), str(os.getpid())
                ),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                cwd=self._settings.folder,
                env=clean_environment(),
                **system.away_from_ctrl_c(),
            )

    def _start_child(self, with_torch: bool) -> Process:
        if with_torch and self._spare and self._owner == os.getpid():
            child, self._spare = self._spare, None
            self.expect_torch()
            return child
        if not self._control:
            return Spawned(self._settings._replace(with_torch=with_torch))
        key = os.getpid(), with_torch
        if key not in self._launchers:
            self._launchers[key] = LauncherConnection(self._control, with_torch)
        return Forked(self._launchers[key])


def _builtin_course(path: list[str]) -> list[str]:
    """Return the places where the built-in course may be: in a wheel, or around a checkout."""
    root = os.path.dirname(PACKAGE)
    copies = [os.path.join(entry, "grader", "builtin") for entry in (root, *path)]
    is_checkout = root not in path and os.path.exists(os.path.join(root, "course.toml"))
    return [*copies, root] if is_checkout else copies
