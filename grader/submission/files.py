"""Collects the files of one submission from folders and archives, within limits."""

from __future__ import annotations

import io
import os
import posixpath
import re
import stat
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING

from ..errors import UngradableError

if TYPE_CHECKING:
    from .archives import Budget, Member

    Members = list[tuple[str, Member]]

MB = 2**20
MAX_BYTES = {"py": 1 * MB, "ipynb": 50 * MB, "archive": 100 * MB}
MAX_TOTAL_BYTES = 200 * MB
MAX_CODE_FILES = 500
MAX_ENTRIES = 20_000
MAX_FOLDER_DEPTH = 20
MAX_PATH_LENGTH = 255  # of a string in code that is taken for a path
MAX_NAME_LENGTH = 1024  # with its folders, as on macOS. A tar allows any length
MAX_ZIP_DEPTH = 3
MAX_TAR_MEMBERS = 100_000  # junk counts here, since a tar has no index by which to skip it
# Data past these limits is left out and not refused: graded functions hardly ever need any.
MAX_DATA_BYTES = 1 * MB
MAX_TOTAL_DATA_BYTES = 8 * MB
# A document past these limits stays in the result, empty, so that it can be reported.
MAX_DOCUMENT_BYTES = 25 * MB
MAX_TOTAL_DOCUMENT_BYTES = 60 * MB

_CODE = re.compile(r"\.(py|ipynb)(\.txt|\.json)?$", re.IGNORECASE)  # browsers add the second part
_DATA = re.compile(r"\.(csv|tsv|txt|dat|json|toml|ya?ml|ini|cfg|np[yz]|pkl|pickle)$", re.IGNORECASE)
_DOCUMENT = re.compile(
    r"\.(md|markdown|pdf|png|jpe?g|gif|webp|svg|hei[cf]|bmp|tiff?|docx?|odt|rtf)$", re.IGNORECASE
)
# A browser or Canvas may number a second copy before the last suffix, as in hw.tar-1.gz.
_ARCHIVE = re.compile(
    r"\.(zip|tar|tgz|tbz2?|txz|tar(-[\w-]+| ?\(\d+\))?\.(gz|bz2|xz))$", re.IGNORECASE
)
_JUNK = {"__macosx", "__pycache__", "site-packages", "dist-packages", "node_modules"}
_ENVIRONMENT = {"bin", "scripts", "lib", "lib64", "library", "include", "share", "etc", "ssl"}
# Folders that are not the student's work when the marker lies beside them.
_JUNK_BESIDE = {
    "pyvenv.cfg": _ENVIRONMENT,
    "conda-meta": _ENVIRONMENT | {"conda-meta"},
    "course.toml": {"reference", "grader", "tests", "examples", "benchmarks"},
}


def read_files(
    paths: Sequence[Path] | Mapping[str, Path], documents: bool = False
) -> dict[str, bytes]:
    """Return the code and small data files of one submission, by relative name, in order.

    A mapping gives each path the name that the student gave it. An archive that cannot be opened
    stays in the result, empty, so that `Submission` can report it. With `documents`, the
    files that may answer a question are read too.
    """
    named = paths.items() if isinstance(paths, Mapping) else [(path.name, path) for path in paths]
    collector = _Collector(documents)
    for name, path in sorted(named):
        try:
            collector.add_path(_inside(name) or path.resolve().name, path, alone=len(named) == 1)
        except OSError as error:
            culprit = os.path.basename(error.filename or name)
            raise UngradableError(f"{culprit} cannot be read: {error.strerror}.") from error
    return dict(sorted(collector.files.items()))


def read_members(members: Members, documents: bool = False) -> dict[str, bytes]:
    """Return what `read_files` would, for one student's part of a whole class's archive."""
    from .archives import DAMAGE

    collector = _Collector(documents)
    try:
        collector.add_members(members, "", depth=0)
    except DAMAGE as error:
        raise UngradableError(f"The download is damaged here: {error}.") from error
    return dict(sorted(collector.files.items()))


def kind_of(name: str) -> str | None:
    """Return "py", "ipynb", "archive" or "data", or None for a file that plays no part."""
    if code := _CODE.search(name):
        return code[1].lower()
    if _ARCHIVE.search(name):
        return "archive"
    return "data" if _DATA.search(name) else None


def is_document(name: str) -> bool:
    """Return whether it is a text, a picture or a PDF, which matters only to questions."""
    return bool(_DOCUMENT.search(name))


def stem_of(name: str) -> str:
    """Return the name of a file of code or an archive, less its folder and its suffixes."""
    suffix = _ARCHIVE if kind_of(name) == "archive" else _CODE
    return suffix.sub("", posixpath.basename(name))


def leads_outside(name: str) -> bool:
    """Return whether the path is absolute, or climbs above its starting folder."""
    return bool(re.match(r"/|[A-Za-z]:/", name)) or posixpath.normpath(name).split("/")[0] == ".."


def _inside(name: str) -> str:
    name = name.replace("\\", "/")
    if leads_outside(name):
        raise _outside(name)
    return "" if (normal := posixpath.normpath(name)) == "." else normal


def _outside(name: str) -> UngradableError:
    return UngradableError(f"{name!r} leads outside the submission. Hand in the files themselves.")


def _past_limit(what: str) -> UngradableError:
    return UngradableError(f"{what}. Hand in only the exercise files or notebooks.")


def _is_junk(name: str, markers: Sequence[str]) -> bool:
    name = name.lower()
    return name.startswith(".") or name in _JUNK or any(name in _JUNK_BESIDE[m] for m in markers)


class _Collector:
    """Gathers files from folders and archives, and counts them against the limits."""

    def __init__(self, documents: bool) -> None:
        self.files: dict[str, bytes] = {}
        self._documents, self._document_bytes = documents, 0
        self._entries = self._code_files = self._bytes = self._data_bytes = 0
        self._tar_budget: Budget | None = None

    def add_path(self, name: str, path: Path, alone: bool) -> None:
        if path.is_symlink() and not path.resolve().is_relative_to(path.parent.resolve()):
            raise _outside(name)
        status = path.stat()
        prefix = "" if alone else f"{name}/"
        if stat.S_ISDIR(status.st_mode):
            self._add_folder(path, prefix, path.resolve())
        elif not stat.S_ISREG(status.st_mode):
            raise UngradableError(f"{name} is neither a file nor a folder.")
        elif kind_of(name) == "archive":
            with path.open("rb") as stream:
                self._add_archive(name, stream, prefix, depth=1)
        else:
            self._add_file(name, status.st_size, partial(io.FileIO, path), depth=0)

    def _add_folder(self, folder: Path, prefix: str, root: Path) -> None:
        with os.scandir(folder) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
        markers = [entry.name for entry in entries if entry.name in _JUNK_BESIDE]
        for entry in entries:
            if _is_junk(entry.name, markers):
                continue
            name, path = prefix + entry.name, Path(entry.path)
            self._count(name)
            # Resolving each folder also catches Windows junctions, which are not symlinks.
            if entry.is_symlink() or entry.is_dir():
                target = Path(os.path.realpath(path))
                if not target.is_relative_to(root):
                    raise _outside(name)
                if not target.exists():
                    continue
            if entry.is_dir(follow_symlinks=False):
                self._add_folder(path, f"{name}/", root)
            elif entry.is_file():
                self._add_file(name, entry.stat().st_size, partial(io.FileIO, path), depth=0)

    def _add_archive(self, name: str, stream: IO[bytes], prefix: str, depth: int) -> None:
        from . import archives  # most commands open none, and its libraries are slow to import

        if depth > MAX_ZIP_DEPTH:
            raise _past_limit(f"Zips are nested more than {MAX_ZIP_DEPTH} deep")
        self._tar_budget = self._tar_budget or archives.Budget(MAX_TOTAL_BYTES, MAX_TAR_MEMBERS)
        try:
            with archives.open_archive(stream, self._tar_budget) as members:
                self.add_members([(member.name, member) for member in members], prefix, depth)
        except archives.TooLargeError:
            limits = f"{MAX_TOTAL_BYTES // MB} MB or {MAX_TAR_MEMBERS:,} files"
            raise _past_limit(f"{name!r} unpacks to more than {limits}") from None
        except archives.DAMAGE as error:
            if archives.is_disks_fault(error):
                raise
            self._keep(name, b"")

    def add_members(self, members: Members, prefix: str, depth: int) -> None:
        for inner, member in _wanted(members):
            self._count(prefix + inner)
            if not member.link:
                self._add_file(prefix + inner, member.size, member.open, depth)
            elif leads_outside(posixpath.join(posixpath.dirname(inner), member.link())):
                raise _outside(inner)

    def _add_file(self, name: str, size: int, opener: Callable[[], IO[bytes]], depth: int) -> None:
        kind = kind_of(name)
        if kind is None:
            if not (self._documents and is_document(name)):
                return
            if size > min(MAX_DOCUMENT_BYTES, MAX_TOTAL_DOCUMENT_BYTES - self._document_bytes):
                return self._keep(name, b"")
            self._document_bytes += size
        elif kind == "data":
            if size > MAX_DATA_BYTES or self._data_bytes + size > MAX_TOTAL_DATA_BYTES:
                return
            self._data_bytes += size
        else:
            self._code_files += 1
            self._bytes += size
            if size > MAX_BYTES[kind]:
                raise _past_limit(f"{name!r} is larger than {MAX_BYTES[kind] // MB} MB")
            if self._bytes > MAX_TOTAL_BYTES:
                raise _past_limit(f"The submission is larger than {MAX_TOTAL_BYTES // MB} MB")
            if self._code_files > MAX_CODE_FILES:
                raise _past_limit(f"The submission has more than {MAX_CODE_FILES} files of code")
        with opener() as stream:
            content = stream.read(size + 1)  # bounded, since a zip may understate a size
        if kind == "archive":
            self._add_archive(name, io.BytesIO(content), f"{name}/", depth + 1)
        else:
            self._keep(name, content)

    def _count(self, name: str) -> None:
        self._entries += 1
        if self._entries > MAX_ENTRIES:
            raise _past_limit(f"The submission has more than {MAX_ENTRIES:,} files and folders")
        if len(name) > MAX_NAME_LENGTH:
            raise _past_limit(f"A file's name has more than {MAX_NAME_LENGTH:,} characters")
        if name.count("/") > MAX_FOLDER_DEPTH:
            raise _past_limit(f"Folders are nested more than {MAX_FOLDER_DEPTH} deep")

    def _keep(self, name: str, content: bytes) -> None:
        name = name.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
        name = name.replace("\0", "\ufffd")  # a tar may hold it, and no zip or file system can
        stem, suffix = posixpath.splitext(name)
        copy = 1
        while self.files.setdefault(name, content) != content:  # two files of one name: keep both
            copy += 1
            name = f"{stem} ({copy}){suffix}"


def _wanted(named: Members) -> Members:
    """Return the files that are not junk, with their clean names."""
    members = [(_inside(name).split("/"), member) for name, member in named]
    markers: dict[tuple[str, ...], set[str]] = {}
    for parts, _ in members:
        for level, part in enumerate(parts[: MAX_FOLDER_DEPTH + 1]):
            if part in _JUNK_BESIDE:
                markers.setdefault(tuple(parts[:level]), set()).add(part)
    wanted = [
        ("/".join(parts), member)
        for parts, member in members
        if not member.name.endswith(("/", "\\"))
        and not any(
            _is_junk(part, list(markers.get(tuple(parts[:level]), ())))
            for level, part in enumerate(parts[: MAX_FOLDER_DEPTH + 1])
        )
    ]
    return sorted(wanted, key=lambda pair: pair[0])
