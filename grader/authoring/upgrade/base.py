"""The base of a copy: the built-in course as it was when the copy was made or last upgraded."""

from __future__ import annotations

import io
import json
import re
import zipfile
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path, PurePosixPath

from ...course import Course
from ...course.discovery import builtin_root
from ...disk import write_whole
from ...errors import InputError

FORMAT = 1
BASE_FILE = Path(".grade", "course-base.zip")
INDEX = "index.json"
# Copies made by the first release have no record, so their base ships with the package.
FIRST_RELEASE = Path(__file__).with_name("first-release.zip")


@dataclass(frozen=True)
class Snapshot:
    """A release's course: the content of each file, by its place in the course."""

    version: str
    files: dict[str, bytes]

    def is_newer_than(self, other: Snapshot) -> bool:
        """Return whether this is a later release than the other."""
        return _numbers(self.version) > _numbers(other.version)


def installed_release() -> Snapshot:
    """Return the built-in course of the installed package."""
    course = Course(builtin_root())
    return Snapshot(metadata.version("rlgrade"), course.files(course.assignments))


def read_base(root: Path) -> Snapshot | None:
    """Return the base of the course in `root`, or None if it was written from nothing."""
    if (root / BASE_FILE).exists():
        base = read_snapshot(root / BASE_FILE)
        return base if base.files else None
    first = read_snapshot(FIRST_RELEASE)
    solutions = [name for name in first.files if re.fullmatch(r"reference/[a-z]\w*\.py", name)]
    return first if any((root / name).exists() for name in solutions) else None


def record_copy(source: Path, copy: Path, written: Collection[str]) -> None:
    """Record the base of the files that `grade init --course` has just written."""
    # The edits in a copy are still edits in a copy of that copy, so it passes its own base on.
    is_builtin = source.resolve() == builtin_root().resolve()
    base = installed_release() if is_builtin else read_base(source)
    if base is None or not written:
        return
    # Files that were already there keep the base that they had.
    if "course.toml" not in written and (earlier := read_base(copy)):
        added = {name: base.files[name] for name in written if name in base.files}
        base = Snapshot(earlier.version, earlier.files | added)
    write_snapshot(copy / BASE_FILE, base)


def record_no_base(root: Path) -> None:
    """Record that a course was written from nothing, whatever its files come to be called."""
    write_snapshot(root / BASE_FILE, Snapshot(metadata.version("rlgrade"), {}))


def read_snapshot(path: Path) -> Snapshot:
    """Return a stored snapshot, or raise InputError if it is damaged or of a later format."""
    try:
        with zipfile.ZipFile(path) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        index = json.loads(files.pop(INDEX))
        if index["format"] != FORMAT:
            raise InputError(
                f"{path} has format {index['format']!r}, and this grade reads format {FORMAT}. "
                "Install the release that wrote it, or a later one."
            )
        for name in files:
            if not _is_course_file(name):
                raise ValueError(f"{name!r} is no file of a course")
        return Snapshot(str(index["version"]), files)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(
            f"{path} is damaged ({error}). Restore it, or delete it: the course is then compared "
            "with the first release, which may leave more for you to merge."
        ) from error


def write_snapshot(path: Path, snapshot: Snapshot) -> None:
    """Store a snapshot. The same one always gives the same bytes, which suits version control."""
    index = json.dumps({"format": FORMAT, "version": snapshot.version}).encode()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted({INDEX: index, **snapshot.files}.items()):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    write_whole(path, buffer.getvalue())


def _is_course_file(name: str) -> bool:
    inside = name.startswith(("reference/", "assignments/")) and "\\" not in name
    return name == "course.toml" or (inside and ".." not in PurePosixPath(name).parts)


def _numbers(version: str) -> list[int]:
    """Return the major, minor and patch numbers."""
    return [int(number) for number in re.findall(r"\d+", version)[:3]]
