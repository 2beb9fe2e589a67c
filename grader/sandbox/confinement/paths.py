"""Which paths a child may read."""

from __future__ import annotations

import contextlib
import glob
import os
import sys
from itertools import islice

from ..settings import PACKAGE, Settings

DEVICES = ("/dev/null", "/dev/zero", "/dev/urandom")
SYSTEM = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share/zoneinfo")
SYSTEM_FILES = ("/etc/ld.so.cache", "/etc/localtime")
NEEDED_PARTS = (
    "drivers",
    "environments",
    "sandbox",
    "__init__.py",
    "errors.py",
    "general_mistakes.py",
    "seeds.py",
)
# Every child imports these, and parts of them only when first used, which is after confinement.
NEEDED_LIBRARIES = ("numpy", "gymnasium")
MAX_FOLDERS_SEARCHED = 50  # for a sample file, so that a huge tree with no files costs little


def rules(settings: Settings) -> dict[str, bool]:
    """Return whether each path is readable, outermost first. A file's innermost rule decides."""
    folders = [*SYSTEM, os.path.join(sys.base_prefix, "lib")]
    readable = [*folders, *SYSTEM_FILES, *settings.path]
    readable += [os.path.join(PACKAGE, part) for part in NEEDED_PARTS]
    hidden = [*settings.hidden, PACKAGE, settings.folder]
    # Another Python on this machine may have its own copy of the course.
    hidden += [os.path.join(entry, "grader") for entry in settings.path]
    for folder in folders:
        hidden += glob.glob(os.path.join(glob.escape(folder), "python*", "*-packages", "grader"))
    path_rules = {os.path.realpath(path): True for path in readable if os.path.exists(path)}
    path_rules |= {os.path.realpath(path): False for path in hidden}
    return dict(sorted(path_rules.items()))


def readable_trees(path_rules: dict[str, bool]) -> list[str]:
    """Return the rules as paths with nothing hidden inside, for a mechanism that only allows."""
    hidden = [path for path, readable in path_rules.items() if not readable]
    pending = [path for path, readable in path_rules.items() if readable]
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


def needed_samples(settings: Settings, path_rules: dict[str, bool]) -> list[str]:
    """Return a file from each library folder, and from each package that a child cannot lack."""
    places = [*settings.path, *(os.path.join(PACKAGE, part) for part in NEEDED_PARTS)]
    samples = [sample_file(os.path.realpath(place), path_rules) for place in places]
    for name in NEEDED_LIBRARIES:
        # Taken as Python finds it, even if it is a link to a place that no rule allows.
        copies = (os.path.join(entry, name, "__init__.py") for entry in settings.path)
        samples.append(next(filter(can_read, copies), None))
    return [file for file in samples if file]


def sample_file(path: str, path_rules: dict[str, bool]) -> str | None:
    """Return a file that can be read now, at or below the path, and under no rule further in."""
    if os.path.isfile(path):
        return path if can_read(path) else None
    folders = [path]
    for folder in islice(folders, MAX_FOLDERS_SEARCHED):  # breadth first: the list grows
        with contextlib.suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.path in path_rules or entry.name == "__pycache__":
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                elif entry.is_file(follow_symlinks=False) and can_read(entry.path):
                    return entry.path
    return None


def can_read(file: str) -> bool:
    """Return whether the file gives a byte. A mount namespace hides a file by an empty one."""
    try:
        with open(file, "rb", buffering=0) as stream:
            return bool(stream.read(1))
    except OSError:
        return False


def is_public(path: str) -> bool:
    """Return whether any user can reach and read the path."""
    if not os.stat(path).st_mode & 0o004:
        return False
    while path != "/":
        path = os.path.dirname(path)
        if not os.stat(path).st_mode & 0o001:
            return False
    return True


def nearest_existing(path: str) -> str:
    """Return the path, or else the nearest folder above it that exists."""
    while not os.path.exists(path):
        path = os.path.dirname(path)
    return path
