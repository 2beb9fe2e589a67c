"""The folder in which student code runs, with a copy of the files that were handed in."""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR
# Python's audit events that reach outside the process, and those that change the named files.
_OUTSIDE = frozenset(
    {"os.system", "os.exec", "os.fork", "os.posix_spawn", "os.spawn", "os.startfile", "os.kill"}
    | {"subprocess.Popen", "_winapi.CreateProcess", "socket.__new__", "socket.getaddrinfo"}
)
_CHANGING = {"os.remove": 1, "os.rmdir": 1, "shutil.rmtree": 1, "os.rename": 2}

_in_use: WorkingFolder | None = None
_is_hooked = False


class WorkingFolder:
    """A folder with the submission's files, which can keep code from writing outside it."""

    def __init__(self, root: str, files: Mapping[str, bytes]) -> None:
        self.root = os.path.realpath(root)
        self._is_guarded = False
        for name, content in files.items():
            with contextlib.suppress(OSError, ValueError):  # code that needs it will say so
                if not self.holds(self.path_of(name)):
                    continue  # on Windows, `D:notes.txt` and `aux.py` name other places
                if "/" in name:
                    os.makedirs(os.path.dirname(self.path_of(name)), exist_ok=True)
                with open(self.path_of(name), "wb") as file:
                    file.write(content)

    def path_of(self, name: str) -> str:
        """Return the path here of a file that was handed in."""
        return os.path.join(self.root, *name.split("/"))

    def holds(self, path: Any) -> bool:
        """Return whether the path leads into this folder."""
        if isinstance(path, int):
            return True  # a descriptor, which was looked at when it was opened
        real = os.path.realpath(os.fsdecode(path))
        return os.path.join(real, "").startswith(os.path.join(self.root, ""))

    def enter(self) -> None:
        """Make it the current folder, from which files can be imported by any means."""
        global _in_use, _is_hooked
        if not _is_hooked:  # Python cannot remove a hook, so one serves every folder
            sys.addaudithook(_audit)
        _in_use, _is_hooked = self, True
        os.chdir(self.root)
        sys.path.append(self.root)

    def leave(self, destination: str) -> None:
        """Undo `enter`, and go to `destination`."""
        global _in_use
        _in_use = None
        os.chdir(destination)
        with contextlib.suppress(ValueError):
            sys.path.remove(self.root)

    def remove(self) -> None:
        """Delete the folder. The garbage collector may call this while another one is guarded."""
        global _in_use
        other, _in_use = _in_use, None
        try:
            shutil.rmtree(self.root, ignore_errors=True)
        finally:
            _in_use = other

    def return_if_outside(self) -> None:
        """Come back after a call such as `os.chdir("..")`, which suited the student's machine."""
        with contextlib.suppress(OSError):
            if (here := os.getcwd()) == self.root or self.holds(here):
                return
        os.chdir(self.root)

    @contextlib.contextmanager
    def guarded(self) -> Iterator[None]:
        """Refuse what confinement would, also where there is none.

        Top-level code runs at every check, and must not install packages or overwrite a student's
        saved results each time. This guards against accidents only.
        """
        self._is_guarded = True
        try:
            yield
        finally:
            self._is_guarded = False

    def allow_copying(self) -> None:
        """Ignore changes of modes and times here: `shutil.copy` makes them, and seccomp refuses."""

        def ignored_here(change: Callable[..., None]) -> Callable[..., None]:
            def call(path: Any, *arguments: Any, **options: Any) -> None:
                if isinstance(path, int) or not self.holds(path):
                    change(path, *arguments, **options)

            return call

        vars(os).update(chmod=ignored_here(os.chmod), utime=ignored_here(os.utime))

    def _before_writing(self, path: Any) -> None:
        if not self.holds(path):
            if self._is_guarded and path != os.devnull:
                raise _refusal()
        elif not isinstance(path, int):
            # A folder of plots or results was there for the student, but is seldom handed in.
            os.makedirs(os.path.dirname(os.path.abspath(path)), exist_ok=True)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    folder = _in_use
    if folder is None:
        return
    if event == "open":
        if arguments[2] & _WRITING:
            folder._before_writing(arguments[0])
    elif folder._is_guarded:
        paths = arguments[: _CHANGING.get(event, 0)]
        if event in _OUTSIDE or not all(map(folder.holds, paths)):
            raise _refusal()


def _refusal() -> PermissionError:
    return PermissionError(errno.EPERM, os.strerror(errno.EPERM))
