"""Tries a protection in a throwaway process, since the kernel's offering it proves little.

Landlock's rules have no effect on some file systems, such as 9p, and nothing there can be read.
File modes may hide a library from another user, or fail to hide the course.
"""

from __future__ import annotations

import errno
import gc
import os
import pwd
import subprocess
import sys
import tempfile

from .. import limits, scratch
from ..settings import PACKAGE, Settings, clean_environment
from . import paths
from .jail import Jail
from .kinds import USER

assert sys.platform == "linux"


def holds(settings: Settings) -> bool:
    """Return whether a child under `settings.protection` can work, and reads nothing hidden."""
    folder = tempfile.mkdtemp(dir=settings.folder)
    try:
        if _has_one_thread():  # a fork is many times quicker, but is unsafe among threads
            return _exit_code_of_fork(settings, folder) == 0
        trial = subprocess.run(
            settings.command("confinement.trial", "run", folder, str(os.getpid())),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=settings.folder,
            env=clean_environment(),
        )
        return trial.returncode == 0
    finally:
        scratch.remove(folder)


def run(settings: Settings, folder: str, parent: str) -> None:
    """Confine this process, with `folder` to write in, and raise if the protection fails."""
    rules = paths.rules(settings)
    needed = paths.needed_samples(settings, rules)
    hidden = _hidden_samples(settings, rules)
    closed = _guarded_by_modes(settings) if settings.protection == USER else []
    os.chdir(folder)
    Jail(settings, folder, int(parent)).enter()
    for library in {os.path.dirname(file) for file in needed} - {PACKAGE}:
        os.listdir(library)  # as an import does
    if not all(map(paths.can_read, needed)):
        raise PermissionError("a library cannot be read")
    _use_scratch_folder(folder)
    if any(map(paths.can_read, hidden)) or any(map(_is_open, closed)):
        raise PermissionError("something that is hidden can be read")


def _has_one_thread() -> bool:
    try:
        return len(os.listdir("/proc/self/task")) == 1  # this counts a library's threads too
    except OSError:
        return False


def _exit_code_of_fork(settings: Settings, folder: str) -> int:
    parent = os.getpid()
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    code = 1
    try:
        gc.disable()  # the parent's garbage may have finalisers, such as one that deletes a folder
        os.closerange(3, limits.OPEN_FILES)  # or those inherited could use up a child's allowance
        run(settings, folder, str(parent))
        code = 0
    finally:
        os._exit(code)


def _hidden_samples(settings: Settings, rules: dict[str, bool]) -> list[str]:
    """Return a file from each hidden place. File modes hide only the places that were named."""
    hidden = [path for path, readable in rules.items() if not readable]
    places = settings.hidden if settings.protection == USER else hidden
    return [file for place in places if (file := paths.sample_file(place, rules))]


def _guarded_by_modes(settings: Settings) -> list[str]:
    """Return the paths that other users must be shut out of, whatever is put there later."""
    hidden = [*settings.hidden, pwd.getpwuid(0).pw_dir]
    # A folder that is yet to be made is only as private as the one it will be made in.
    return [
        paths.nearest_existing(path)
        for path in hidden
        if os.path.exists(path) or not path.endswith("/grader/builtin")
    ]


def _is_open(path: str) -> bool:
    return os.access(path, os.X_OK if os.path.isdir(path) else os.R_OK)


def _use_scratch_folder(folder: str) -> None:
    inner = os.path.join(folder, "inner")
    try:
        os.mkdir(inner)
        with open(os.path.join(inner, "file"), "w+b") as file:
            file.write(b"x")
        os.listdir(inner)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):  # no reason to go without protection
            raise
