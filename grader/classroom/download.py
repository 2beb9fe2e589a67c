"""Opens a class's download, zipped or not, and reads one student's files at a time."""

from __future__ import annotations

import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError, UngradableError
from ..reports.text import one_line
from ..submission.files import leads_outside, read_files, read_members
from .layouts import Entry, Names, detect_layout, find_entries

_SYSTEM_FILES = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}


class _Folder:
    def __init__(self, path: Path, ignored: Collection[Path]) -> None:
        self.path, self.ignored = path, ignored
        self.refused: list[str] = []
        self.names: Names = {
            child.name: child.is_dir()
            for child in sorted(path.iterdir())
            if _counts(child.name) and child not in ignored
        }

    def inside(self, name: str) -> _Folder:
        return _Folder(self.path / name, self.ignored)

    def read(self, parts: dict[str, str]) -> dict[str, bytes]:
        return read_files({name: self.path / source for name, source in parts.items()})


class _Zip:
    def __init__(self, archive: zipfile.ZipFile, depth: int = 0) -> None:
        self.archive, self.depth = archive, depth
        self.refused: list[str] = []
        self.names: Names = {}
        self.members: dict[str, list[tuple[str, zipfile.ZipInfo]]] = defaultdict(list)
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            path = re.sub(r"^(\./)+", "", member.filename.replace("\\", "/"))
            steps = path.split("/")
            if leads_outside(f"{steps[0]}/") and path:
                self.refused.append(path)
            elif steps[depth:] and all(map(_counts, steps[: depth + 1])):
                top, *rest = steps[depth:]
                self.names[top] = bool(rest)
                self.members[top].append(("/".join(rest), member))

    def inside(self, name: str) -> _Zip:
        return _Zip(self.archive, self.depth + 1)

    def read(self, parts: dict[str, str]) -> dict[str, bytes]:
        members = []
        for name, source in parts.items():
            prefix = f"{name}/" if len(parts) > 1 else ""
            members += [
                (prefix + rest if self.names[source] else name, member)
                for rest, member in self.members[source]
            ]
        return read_members(self.archive, members)


class Download:
    def __init__(self, top: _Folder | _Zip, layout: str | None, modules: Collection[str]) -> None:
        self._top = _unwrap(top, modules)
        if not self._top.names:
            raise InputError("The download is empty.")
        self.layout = layout or detect_layout(self._top.names)
        self.entries, unmatched = find_entries(self._top.names, self.layout)
        self.unmatched = [one_line(name) for name in (*unmatched, *top.refused)]
        if self.layout == "blackboard":
            self._read_receipts()

    def read(self, entry: Entry) -> dict[str, bytes]:
        if not entry.parts:
            raise UngradableError("Only a comment, a text or a link was handed in, and no file.")
        return self._top.read(entry.parts)

    def _read_receipts(self) -> None:
        """They alone give the student's name, and they settle where the username starts."""
        for entry in self.entries:
            source = next(iter(entry.parts.values()), "")
            stem = re.match(r"(.+?)_attempt_[\d-]+", source)
            if stem and f"{stem[0]}.txt" in self._top.names:
                try:
                    receipt = b"".join(self._top.read({"receipt.txt": f"{stem[0]}.txt"}).values())
                except UngradableError:
                    continue
                found = re.match(r"[^:\n]+: *(.+) \((.+)\)", receipt.decode("utf-8", "replace"))
                if found and stem[1].endswith(f"_{found[2]}"):
                    entry.name, entry.id = one_line(found[1]), one_line(found[2])


@contextmanager
def open_download(
    path: Path,
    layout: str | None = None,
    modules: Collection[str] = (),
    ignored: Collection[Path] = (),
) -> Iterator[Download]:
    """`modules` are the exercise files' stems, and `ignored` the instructor's own paths."""
    try:
        if path.is_dir():
            folder = _Folder(path.resolve(), [each.resolve() for each in ignored])
        else:
            archive = zipfile.ZipFile(path)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError(
            f"{path} is neither a folder nor a whole zip. If it was cut short, download it again."
        ) from error
    if path.is_dir():
        yield Download(folder, layout, modules)
    else:
        with archive:
            yield Download(_Zip(archive), layout, modules)


def _unwrap(top: _Folder | _Zip, modules: Collection[str]) -> _Folder | _Zip:
    """Steps into a lone folder that holds the class, but not into that of a class of one."""
    if list(top.names.values()) != [True] or detect_layout(top.names) in ("moodle", "brightspace"):
        return top
    inner = _unwrap(top.inside(*top.names), modules)
    if detect_layout(inner.names) != "plain":
        return inner
    one_student = any(Path(name).stem.lower() in (*modules, "exercises") for name in inner.names)
    return inner if isinstance(top, _Zip) and len(inner.names) > 1 and not one_student else top


def _counts(name: str) -> bool:
    return bool(name) and not name.startswith(".") and name.lower() not in _SYSTEM_FILES
