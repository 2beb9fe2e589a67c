"""The Python and the packages of a machine that grades, on which marks also depend."""

from __future__ import annotations

import os
import platform
import re
import sys
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from ...course import Assignment
from ...course.fingerprint import digest
from ...course.packages import ALWAYS_ALLOWED, Packages, applies
from ...sandbox.settings import library_path

PYTHON = "Python"  # no distribution's normalised name has a capital
# These load an answer and carry its arguments, so their versions matter to every course.
ENGINE_PACKAGES = ("cloudpickle", "parso")
NAMED_CHANGES = 3

_METADATA = re.compile(r"(?P<name>[^-]+)(-(?P<version>[^-]+).*)?\.(dist|egg)-info")
_REQUIRES = re.compile(r"^Requires-Dist: (.+)$", re.MULTILINE)
_TOP_NAME = re.compile(r"^[^/,\n]+", re.MULTILINE)  # of each path in a RECORD


@dataclass(frozen=True)
class Installation:
    """The Python and the packages that one machine has.

    Everything installed counts, since an answer may import, or fail to import, any of it.
    """

    versions: dict[str, str]  # of Python, and of each distribution by its normalised name
    contents: str  # a digest of the names in the library folders that no distribution owns
    requires: dict[str, list[str]]  # each distribution's requirements, as its metadata has them

    @cached_property
    def digest(self) -> str:
        """A digest of the versions, and of the modules that have no metadata."""
        return digest(sorted(self.versions.items()), self.contents)

    def serves_as(self, old_digest: str, old: dict[str, str], assignment: Assignment) -> bool:
        """Return whether it differs from an earlier installation only for other assignments.

        So installing PyTorch, with all that it brings, leaves the marks of tabular exercises.
        """
        if replace(self, versions=old).digest != old_digest:
            return False  # the modules with no metadata have changed
        theirs = Packages.joined(each.own_packages for each in assignment.course.assignments)
        ours = [*ALWAYS_ALLOWED, *ENGINE_PACKAGES, *assignment.packages.requirements]
        unrelated = self._with_dependencies(theirs.requirements) - self._with_dependencies(ours)
        return unrelated.issuperset(_changed(old, self.versions))

    def _with_dependencies(self, requirements: Iterable[str]) -> set[str]:
        """Return the names of these distributions, and of all that they require in turn."""
        seen: set[tuple[str, str]] = set()  # each name, with each extra that is asked of it
        waiting = [(text, "") for text in requirements]
        while waiting:
            text, extra = waiting.pop()
            with suppress(InvalidRequirement):
                if applies(needed := Requirement(text), extra):
                    name = canonicalize_name(needed.name)
                    new = {(name, each) for each in ("", *needed.extras)} - seen
                    seen |= new
                    lines = self.requires.get(name, [])
                    waiting += [(line, each) for _, each in new for line in lines]
        return {name for name, _ in seen}

    def essentials(self, packages: Packages) -> dict[str, str]:
        """Return the versions that machines must share to give an allowed answer the same mark."""
        # A package with a marker is for some platforms only, and "+cpu" names only a build.
        declared = [each.name for each in packages.declared if not each.requirement.marker]
        names = [*ALWAYS_ALLOWED, *ENGINE_PACKAGES, *declared]
        shared = {name: self.versions.get(name, "missing").partition("+")[0] for name in names}
        # Python's patch releases only mend bugs, and often differ between a cluster's machines.
        return {PYTHON: self.versions[PYTHON].rpartition(".")[0], **shared}


def find_installation() -> Installation:
    """Return this machine's installation. Scanning the metadata is far quicker than parsing it."""
    versions = {PYTHON: platform.python_version()}
    requires: dict[str, list[str]] = {}
    for folder in sys.path:
        for match in filter(None, map(_METADATA.fullmatch, _names_in(folder))):
            name = re.sub(r"[_.]+", "-", match["name"]).lower()
            versions.setdefault(name, match["version"] or _version_in(folder, match[0]))
            requires.setdefault(name, _REQUIRES.findall(_read(folder, match[0], "METADATA")))
    return Installation(versions, digest(*map(_unowned_names, library_path())), requires)


def describe_changes(
    before: Mapping[str, str], after: Mapping[str, str], first: Collection[str] = ()
) -> str:
    """Return how two sets of versions differ, naming Python and the packages in `first` first."""
    names = _changed(before, after)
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


def _changed(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    return [name for name in {*before, *after} if before.get(name) != after.get(name)]


def _unowned_names(folder: str) -> list[str]:
    """Return the names in a library folder for which no distribution's version stands."""
    names = _names_in(folder)
    metadata = [name for name in names if _METADATA.fullmatch(name)]
    owned = {top for name in metadata for top in _TOP_NAME.findall(_read(folder, name, "RECORD"))}
    return sorted(set(names).difference(metadata, owned))


def _read(*path: str) -> str:
    try:
        with open(os.path.join(*path), encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def _names_in(folder: str) -> list[str]:
    try:
        return sorted(name for name in os.listdir(folder) if name != "__pycache__")
    except OSError:  # `sys.path` may name a zip, or a folder that does not exist
        return []


def _version_in(folder: str, name: str) -> str:
    from importlib.metadata import Distribution

    return Distribution.at(os.path.join(folder, name)).version
