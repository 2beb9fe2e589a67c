"""Opens a class's download, a folder or an archive, and reads one student's files at a time."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ...errors import InputError, UngradableError
from ...reports.text import one_line
from ...submission.archives import DAMAGE, Budget, Member, TooLargeError, open_archive
from ...submission.files import MAX_NAME_LENGTH, kind_of, leads_outside, read_files, read_members
from .layouts import Entry, Names, detect_layout, find_entries

MAX_TAR_GIGABYTES = 20
MAX_TAR_MEMBERS = 2_000_000
# What an instructor keeps beside the folder of submissions.
_PAPERWORK = re.compile(r"\.(csv|tsv|xlsx?|ods|txt|md|html|toml)$", re.IGNORECASE)
_SYSTEM_FILES = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}


class _Folder:
    """A download, or one level of it, that is a folder."""

    def __init__(self, path: Path, ignored: Collection[Path]) -> None:
        self.path, self.ignored = path, ignored
        self.refused: list[str] = []
        self.names: Names = {
            child.name: child.is_dir()
            for child in sorted(path.iterdir())
            if _counts(child.name) and child not in ignored
        }

    def inside(self, name: str) -> _Folder:
        """Return the level below, in the folder of this name."""
        return _Folder(self.path / name, self.ignored)

    def read(self, parts: dict[str, str], documents: bool = False) -> dict[str, bytes]:
        """Return the files under an entry's names, as `read_files` does."""
        return read_files({name: self.path / source for name, source in parts.items()}, documents)


class _Archive:
    """A download, or one level of it, that is a zip or a tar."""

    def __init__(self, archive: list[Member], depth: int = 0) -> None:
        self.archive, self.depth = archive, depth
        self.refused: list[str] = []
        self.names: Names = {}
        self.members: dict[str, list[tuple[str, Member]]] = defaultdict(list)
        for member in sorted(archive, key=lambda member: member.name):
            path = re.sub(r"^(\./)+", "", member.name.replace("\\", "/"))
            steps = path.split("/")
            if len(path) > MAX_NAME_LENGTH or (path and leads_outside(f"{steps[0]}/")):
                self.refused.append(path[:MAX_NAME_LENGTH])
            elif steps[depth:] and all(map(_counts, steps[: depth + 1])):
                top, *rest = steps[depth:]
                self.names[top] = bool(rest)
                self.members[top].append(("/".join(rest), member))

    def inside(self, name: str) -> _Archive:
        """Return the level below, in the folder of this name."""
        return _Archive(self.archive, self.depth + 1)

    def read(self, parts: dict[str, str], documents: bool = False) -> dict[str, bytes]:
        """Return the files under an entry's names, as `read_members` does."""
        members = []
        for name, source in parts.items():
            prefix = f"{name}/" if len(parts) > 1 else ""
            members += [
                (prefix + rest if self.names[source] else name, member)
                for rest, member in self.members[source]
            ]
        return read_members(members, documents)


class Download:
    """An open download: its layout, each student's entry, and the names that are nobody's."""

    def __init__(
        self, top: _Folder | _Archive, layout: str | None, modules: Collection[str]
    ) -> None:
        self._top, beside = _unwrap(top, modules)
        if not self._top.names:
            raise InputError("The download is empty.")
        self.layout = layout or detect_layout(self._top.names)
        self.entries, unmatched = find_entries(self._top.names, self.layout)
        self.unmatched = [one_line(name) for name in (*unmatched, *beside, *top.refused)]
        if self.layout == "blackboard":
            self._read_receipts()

    def read(self, entry: Entry, documents: bool = False) -> dict[str, bytes]:
        """Return an entry's files. With `documents`, those that may answer a question too."""
        if not entry.parts:
            raise UngradableError("Only a comment, a text or a link was handed in, and no file.")
        return self._top.read(entry.parts, documents)

    def _read_receipts(self) -> None:
        """Take names from Blackboard's receipts, which also settle where a username starts."""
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
    """Open a folder or an archive, or raise InputError.

    `modules` are the exercise files' stems, and `ignored` the instructor's own paths.
    """
    with ExitStack() as stack:
        top: _Folder | _Archive
        try:
            if path.is_dir():
                top = _Folder(path.resolve(), [each.resolve() for each in ignored])
            else:
                stream = stack.enter_context(path.open("rb"))
                budget = Budget(MAX_TAR_GIGABYTES * 2**30, MAX_TAR_MEMBERS)
                top = _Archive(stack.enter_context(open_archive(stream, budget)))
        except TooLargeError:
            raise InputError(f"{path} is too large. Unpack it, and give the folder.") from None
        except DAMAGE as error:
            if isinstance(error, OSError) and error.strerror:
                raise InputError(f"{path} cannot be read: {error.strerror}.") from error
            raise InputError(
                f"{path} is neither a folder nor a whole zip or tar. If it was cut short, "
                "download it again."
            ) from error
        yield Download(top, layout, modules)


def _unwrap(
    top: _Folder | _Archive, modules: Collection[str]
) -> tuple[_Folder | _Archive, list[str]]:
    """Step into a lone folder that holds the class, but not into that of a class of one.

    Also return the names of the spreadsheets and notes that were left beside it.
    """
    beside = [name for name, is_folder in top.names.items() if _is_paperwork(name, is_folder)]
    rest = {name: is_folder for name, is_folder in top.names.items() if name not in beside}
    if list(rest.values()) != [True] or detect_layout(rest) in ("moodle", "brightspace"):
        return top, []
    (folder,) = rest
    inner, deeper = _unwrap(top.inside(folder), modules)
    is_wrapper = isinstance(top, _Archive) and not beside
    if _holds_class(folder, inner.names, modules, is_wrapper, bool(beside)):
        return inner, [*beside, *deeper]
    return top, []


def _is_paperwork(name: str, is_folder: bool) -> bool:
    return not is_folder and kind_of(name) in (None, "data") and bool(_PAPERWORK.search(name))


def _holds_class(
    folder: str, names: Names, modules: Collection[str], is_wrapper: bool, has_paperwork: bool
) -> bool:
    """Return whether a folder's entries are students, and not one student's files."""
    if detect_layout(names) != "plain":
        return True
    if len(names) < 2 or any(Path(name).stem.lower() in (*modules, "exercises") for name in names):
        return False
    if is_wrapper or "submissions" in folder.lower():
        return True
    bundles = sum(is_folder or kind_of(name) == "archive" for name, is_folder in names.items())
    has_code = any(kind_of(name) in ("py", "ipynb") for name in names)
    # One student may well have two folders, such as src and notebooks.
    return not has_code and bundles >= (2 if has_paperwork else 3)


def _counts(name: str) -> bool:
    return bool(name) and not name.startswith(".") and name.lower() not in _SYSTEM_FILES
