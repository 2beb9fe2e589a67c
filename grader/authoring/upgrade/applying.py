"""Carries out an upgrade: the backup first, then the course's files, and last the new base."""

from __future__ import annotations

import difflib
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ...audit.bands import update_bands
from ...audit.stubs import write_stubs
from ...course import load_course
from ...disk import visible_files, write_whole
from ...errors import InputError
from .base import BASE_FILE, Snapshot, read_base, write_snapshot
from .lines import is_text
from .planning import FileChange, UpgradePlan, make_plan
from .validation import WHOLE_COURSE, hold_back_breakage, load_errors

BACKUPS = Path(".grade", "backups")
UNMERGED = Path("unmerged")


@dataclass
class Upgrade:
    """What an upgrade did, or in a dry run would do. Paths are relative to the course."""

    version: str
    plan: UpgradePlan
    is_copy: bool  # False for a course that was written from nothing
    backup: Path | None = None
    regenerated: list[str] = field(default_factory=list)  # stubs and bands
    errors: list[str] = field(default_factory=list)  # what only the instructor can mend
    left_from_before: list[str] = field(default_factory=list)  # in UNMERGED


def upgrade(root: Path, release: Snapshot, dry_run: bool = False) -> Upgrade:
    """Upgrade the copy in `root` to the release, and return what was done."""
    base = read_base(root)
    if base and base.is_newer_than(release):
        raise InputError(
            f"This course comes from grade {base.version}, and {release.version} is installed. "
            "Install the newer one."
        )
    plan = make_plan(root, base.files, release.files) if base else make_plan(root, {}, {})
    hold_back_breakage(plan)
    done = Upgrade(release.version, plan, is_copy=base is not None)
    waiting = (path.relative_to(root / UNMERGED) for path in visible_files(root / UNMERGED))
    done.left_from_before = [path.as_posix() for path in waiting]
    if dry_run:
        return done

    backup = next(
        path for n in itertools.count(1) if not (root / (path := BACKUPS / str(n))).exists()
    )
    wanted = plan.contents() | dict(_files_to_merge(plan.changes))
    writes: dict[str, bytes | None] = dict.fromkeys(plan.files.keys() - wanted.keys())
    writes |= {name: content for name, content in wanted.items() if content != _read(root / name)}
    _back_up(root / backup, {name: _read(root / name) for name in writes})
    for name, content in writes.items():
        _write(root / name, content)

    errors = load_errors(root)
    done.errors = list(errors.values())
    if WHOLE_COURSE not in errors:
        _regenerate(root, root / backup, done, errors)
    if base and (base != release or not (root / BASE_FILE).exists()):
        if writes:
            write_snapshot(root / backup / BASE_FILE, base)  # so that restoring undoes all
        write_snapshot(root / BASE_FILE, release)
    done.backup = backup if (root / backup).exists() else None
    return done


def _files_to_merge(changes: Mapping[str, FileChange]) -> Iterator[tuple[str, bytes]]:
    """Yield the release's version of each unmerged file, and what the release changed in it."""
    for name, change in changes.items():
        if change.action != "unmerged" or change.new is None:
            continue
        place = (UNMERGED / name).as_posix()
        yield place, change.new
        if change.base is not None and is_text(change.base) and is_text(change.new):
            old, new = (each.decode().splitlines(True) for each in (change.base, change.new))
            difference = difflib.unified_diff(old, new, f"before/{name}", f"release/{name}")
            yield f"{place}.diff", "".join(difference).encode()


def _regenerate(root: Path, backup: Path, done: Upgrade, errors: Mapping[str, str]) -> None:
    """Measure the bands that are out of date, and renew the stubs if the copy keeps any."""

    def generated() -> dict[str, bytes]:
        paths = [*root.glob("assignments/*/bands.json"), *root.glob("exercises/*.py")]
        return {path.relative_to(root).as_posix(): path.read_bytes() for path in sorted(paths)}

    before = generated()
    load_course.cache_clear()
    course = load_course(root)
    try:
        if (root / "exercises").is_dir():
            list(write_stubs(course, list(course.exercises.values())))
        for assignment in course.assignments:
            folder = f"assignments/{assignment.name}/"
            changed = any(name.startswith(folder) for name in done.plan.changes)
            if changed and assignment.name not in errors and not assignment.missing_packages():
                update_bands(assignment, jobs=1)
    except InputError as error:
        done.errors.append(f"{error}\nOnce that is mended, run `grade audit --write-stubs`.")
    finally:
        done.regenerated = [name for name, now in generated().items() if now != before.get(name)]
        _back_up(backup, {name: before.get(name) for name in done.regenerated})


def _back_up(folder: Path, files: Mapping[str, bytes | None]) -> None:
    """Save these contents in a folder. A file that changes twice keeps its first backup."""
    for name, content in files.items():
        if content is not None and not (folder / name).exists():
            write_whole(folder / name, content)


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _write(path: Path, content: bytes | None) -> None:
    """Write or delete a file. It keeps its permissions, and a link stays a link."""
    if content is None:
        path.unlink()
        return
    mode = path.stat().st_mode if path.exists() else None
    write_whole(path.resolve(), content)
    if mode is not None:
        path.chmod(mode)
