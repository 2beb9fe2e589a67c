"""The Python and the packages of a machine that grades, on which marks also depend."""

from __future__ import annotations

import os
import platform
import re
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from ..course.fingerprint import digest
from ..course.packages import ALWAYS_ALLOWED, Packages
from ..sandbox.settings import library_path

PYTHON = "Python"  # no distribution's normalised name has a capital
# These load an answer and carry its arguments, so their versions matter to every course.
ENGINE_PACKAGES = ("cloudpickle", "parso")
NAMED_CHANGES = 3

_METADATA = re.compile(r"(?P<name>[^-]+)(-(?P<version>[^-]+).*)?\.(dist|egg)-info")


@dataclass(frozen=True)
class Installation:
    """Everything installed counts, since an answer may import, or fail to import, any of it."""

    versions: dict[str, str]  # of Python, and of each distribution by its normalised name
    contents: str  # a digest of the names in the library folders, for modules with no metadata

    @cached_property
    def digest(self) -> str:
        return digest(sorted(self.versions.items()), self.contents)

    def essentials(self, packages: Packages) -> dict[str, str]:
        """Return the versions that machines must share to give an allowed answer the same mark."""
        # A package with a marker is for some platforms only, and "+cpu" names only a build.
        declared = [each.name for each in packages.declared if not each.requirement.marker]
        names = [*ALWAYS_ALLOWED, *ENGINE_PACKAGES, *declared]
        shared = {name: self.versions.get(name, "missing").partition("+")[0] for name in names}
        # Python's patch releases only mend bugs, and often differ between a cluster's machines.
        return {PYTHON: self.versions[PYTHON].rpartition(".")[0], **shared}


def find_installation() -> Installation:
    """Return this machine's. It reads folders' names, which is far quicker than their metadata."""
    versions = {PYTHON: platform.python_version()}
    for folder in sys.path:
        for match in filter(None, map(_METADATA.fullmatch, _names_in(folder))):
            name = re.sub(r"[_.]+", "-", match["name"]).lower()
            versions.setdefault(name, match["version"] or _version_in(folder, match[0]))
    return Installation(versions, digest(*map(_names_in, library_path())))


def describe_changes(
    before: Mapping[str, str], after: Mapping[str, str], first: Collection[str] = ()
) -> str:
    """Return how two sets of versions differ, naming Python and the packages in `first` first."""
    names = [name for name in {*before, *after} if before.get(name) != after.get(name)]
    names.sort(key=lambda name: (name != PYTHON, name not in first, name))
    changes = []
    for name in names[:NAMED_CHANGES]:
        if name not in after:
            changes.append(f"{name} removed")
        elif name not in before:
            changes.append(f"{name} {after[name]} installed")
        else:
            changes.append(f"{name} {before[name]} to {after[name]}")
    if others := names[NAMED_CHANGES:]:
        changes.append(f"and {len(others)} more")
    return ", ".join(changes)


def _names_in(folder: str) -> list[str]:
    try:
        return sorted(name for name in os.listdir(folder) if name != "__pycache__")
    except OSError:  # `sys.path` may name a zip, or a folder that does not exist
        return []


def _version_in(folder: str, name: str) -> str:
    from importlib.metadata import Distribution

    return Distribution.at(os.path.join(folder, name)).version
