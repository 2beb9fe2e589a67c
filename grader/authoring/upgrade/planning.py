"""Decides what an upgrade does with each file of a copy. Nothing is written here."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import tomli

from ...course.model import aliases_of
from ...course.settings import read_settings, require
from ...disk import visible_files
from ...questions.model import FILE as QUESTIONS_FILE
from .lines import ConflictError, normalised, styled_like
from .merging import merge
from .migrations import without_only_for

Files = Mapping[str, bytes]
Action = Literal["updated", "merged", "added", "removed", "unmerged", "left deleted"]


@dataclass
class FileChange:
    """What becomes of a file that the release has changed. None stands for no file."""

    action: Action
    base: bytes | None
    new: bytes | None
    result: bytes | None = None
    reason: str = ""  # why it is unmerged

    @property
    def is_written(self) -> bool:
        """Whether the upgrade writes or removes the file."""
        return self.action not in ("unmerged", "left deleted")


@dataclass
class UpgradePlan:
    """What an upgrade will do with every file of a copy."""

    files: dict[str, bytes]  # the copy as it is
    migrated: dict[str, bytes] = field(default_factory=dict)  # files that had `only_for`
    scenarios: dict[str, list[str]] = field(default_factory=dict)  # the ones that had it there
    changes: dict[str, FileChange] = field(default_factory=dict)
    not_added: list[str] = field(default_factory=list)  # assignments that are new in the release

    def contents(self, names: list[str] | None = None) -> dict[str, bytes]:
        """Return the migrated copy's files after the changes to those named, or to all."""
        files: dict[str, bytes | None] = {**self.files, **self.migrated}
        for name in self.changes if names is None else names:
            if self.changes[name].is_written:
                files[name] = self.changes[name].result
        return {name: content for name, content in files.items() if content is not None}

    def hold_back(self, name: str, reason: str) -> None:
        """Leave a file as it is, for the instructor to merge."""
        self.changes[name].action, self.changes[name].reason = "unmerged", reason


def make_plan(root: Path, base: Files, release: Files) -> UpgradePlan:
    """Return the plan that brings the copy in `root` from its base to the release."""
    plan = UpgradePlan(_course_files(root))
    for name, content in plan.files.items():
        migrated, scenarios = _migrate(name, content)
        if scenarios:
            plan.migrated[name], plan.scenarios[name] = migrated, scenarios

    origins = _origins(root, base, release)
    before, after = _assignments(base), _assignments(release)
    arrivals = sorted(after.keys() - before.keys() - set(origins.values()))
    # Whoever has left assignments out has chosen theirs, and would not expect more.
    is_whole = before.keys() <= set(origins.values())
    # `--assignment 14`, in a command or a gradebook, must go on meaning the instructor's own.
    folders = (path.parent.name for path in root.glob("assignments/*/assignment.toml"))
    taken = {alias for folder in folders for alias in aliases_of(folder)}
    for folder in arrivals:
        if is_whole and taken.isdisjoint(aliases_of(folder)):
            origins[folder] = folder
        else:
            plan.not_added.append(folder)

    own = plan.contents()
    placed = set()
    for name, origin in sorted(_places(sorted({*base, *release}), origins)):
        # No two questions may share a name, so only one part of a split assignment gains them.
        if origin.endswith(f"/{QUESTIONS_FILE}") and origin in placed and name not in own:
            continue
        placed.add(origin)
        if change := _change(name, base.get(origin), own.get(name), release.get(origin)):
            plan.changes[name] = change
    return plan


def _course_files(root: Path) -> dict[str, bytes]:
    # Each assignment is listed by itself, so that one whose folder is a link is found too.
    folders = [root / "reference", *sorted(root.glob("assignments/[!.]*"))]
    paths = [root / "course.toml", *(path for each in folders for path in visible_files(each))]
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def _migrate(name: str, content: bytes) -> tuple[bytes, list[str]]:
    if name.startswith("assignments/") and name.endswith(".py"):
        return without_only_for(content)
    return content, []


def _assignments(files: Files) -> dict[str, set[str]]:
    """Return the exercises of each of a release's assignments, by folder."""
    return {
        name.split("/")[1]: set(tomli.loads(normalised(content).decode())["exercises"])
        for name, content in files.items()
        if name.endswith("/assignment.toml")
    }


def _origins(root: Path, base: Files, release: Files) -> dict[str, str]:
    """Return the release's folder that each of the copy's assignments comes from.

    A folder may have been renamed or split, so its exercises count for more than its name.
    """
    after = _assignments(release)
    shipped = after | {name: each for name, each in _assignments(base).items() if name in after}
    origins = {}
    for path in sorted(root.glob("assignments/*/assignment.toml")):
        folder = path.parent.name
        exercises = set(require(read_settings(path), "exercises", dict, path))
        shares = {name: len(exercises & each) for name, each in shipped.items()}
        most = [name for name, share in shares.items() if 2 * share > len(exercises)]
        if folder in shipped and (shares[folder] or not most):
            origins[folder] = folder
        elif most:
            origins[folder] = most[0]
    return origins


def _places(names: list[str], origins: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yield each place in the copy that a release's file belongs in, with that file's name."""
    for name in names:
        if not name.startswith("assignments/"):
            yield name, name
            continue
        _, shipped, rest = name.split("/", 2)
        for folder, origin in origins.items():
            if origin == shipped:
                yield f"assignments/{folder}/{rest}", name


def _change(
    name: str, base: bytes | None, own: bytes | None, new: bytes | None
) -> FileChange | None:
    """Return what to do with one file, or None if it needs nothing from the release."""
    # The base is migrated too, so that a migration does not pass for the instructor's edit.
    base = base and _migrate(name, base)[0]
    base, mine, new = (each and normalised(each) for each in (base, own, new))
    if new in (base, mine):
        return None
    if own is None or mine is None:
        return (
            FileChange("added", base, new, new)
            if base is None
            else FileChange("left deleted", base, new)
        )
    if mine == base:
        if new is None:
            return FileChange("removed", base, new)
        return FileChange("updated", base, new, styled_like(own, new))
    if new is None:
        return FileChange(
            "unmerged", base, new, reason="you edited it, and the release has removed it"
        )
    if base is None:
        return FileChange(
            "unmerged", base, new, reason="the release has a new file of the same name"
        )
    try:
        merged = merge(name, base, mine, new)
    except ConflictError as conflict:
        return FileChange("unmerged", base, new, reason=str(conflict))
    return None if merged == mine else FileChange("merged", base, new, styled_like(own, merged))
