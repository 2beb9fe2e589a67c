"""Which paths a child may read."""

from __future__ import annotations

import glob
import os
import sys

from ..settings import PACKAGE, Settings

DEVICES = ("/dev/null", "/dev/zero", "/dev/urandom")
SYSTEM = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share/zoneinfo")
SYSTEM_FILES = ("/etc/ld.so.cache", "/etc/localtime")
NEEDED_PARTS = ("environments", "sandbox", "__init__.py", "errors.py", "seeds.py")


def rules(settings: Settings) -> dict[str, bool]:
    """Whether each path is readable, outermost first. The innermost rule for a file decides."""
    folders = [*SYSTEM, os.path.join(sys.base_prefix, "lib")]
    readable = [*folders, *SYSTEM_FILES, *settings.path]
    readable += [os.path.join(PACKAGE, part) for part in NEEDED_PARTS]
    hidden = [*settings.hidden, PACKAGE, settings.folder]
    # Another Python on this machine may have its own copy of the course.
    hidden += [os.path.join(entry, "grader") for entry in settings.path]
    for folder in folders:
        hidden += glob.glob(os.path.join(glob.escape(folder), "python*", "*-packages", "grader"))
    verdicts = {os.path.realpath(path): True for path in readable if os.path.exists(path)}
    verdicts |= {os.path.realpath(path): False for path in hidden}
    return dict(sorted(verdicts.items()))


def readable_trees(verdicts: dict[str, bool]) -> list[str]:
    """The rules as paths with nothing hidden inside, for a mechanism that can only allow."""
    hidden = [path for path, readable in verdicts.items() if not readable]
    pending = [path for path, readable in verdicts.items() if readable]
    trees = set()
    while pending:
        path = pending.pop()
        if not any(other.startswith(path + "/") for other in hidden):
            trees.add(path)
        elif os.access(path, os.R_OK):
            # A link is read through the rule for its target.
            pending += [e.path for e in os.scandir(path) if not e.is_symlink()]
            pending = [each for each in pending if each not in hidden]
    return sorted(trees)


def is_public(path: str) -> bool:
    """Whether any user can reach and read it."""
    if not os.stat(path).st_mode & 0o004:
        return False
    while path != "/":
        path = os.path.dirname(path)
        if not os.stat(path).st_mode & 0o001:
            return False
    return True


def nearest_existing(path: str) -> str:
    while not os.path.exists(path):
        path = os.path.dirname(path)
    return path
