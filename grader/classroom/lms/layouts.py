"""Tells from the names in a download whose files they are, and which attempt counts."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from ...errors import InputError
from ...reports.text import one_line
from ...submission.files import kind_of, stem_of
from .dates import parse_time

GROUP_NUMBER_DIGITS = 2  # at most, in a group's name such as lab_12
ANONYMOUS = (
    "Canvas hid whose work this is, so its mark cannot be uploaded. Turn anonymous grading off, "
    "then download and grade again."
)


@dataclass
class Entry:
    """What one student, or one group, handed in."""

    id: str
    name: str
    layout: str
    submitted: str = ""  # the time in ISO form, where the download gives one
    marked_late: bool = False
    flags: list[str] = field(default_factory=list)
    parts: dict[str, str] = field(default_factory=dict)  # student's name for it -> download's

    @property
    def is_anonymous(self) -> bool:
        """Whether Canvas hid whose work it is."""
        return self.layout == "canvas" and self.id.startswith("anon_")


@dataclass
class DownloadItem:
    """One file or folder at the top of a download."""

    source: str
    id: str
    name: str
    original: str | None  # None for what the platform wrote, such as a receipt
    submitted: str = ""
    marked_late: bool = False
    is_time_unreadable: bool = False  # `submitted` is then as the name has it

    @property
    def attempt(self) -> tuple[bool, str, bool]:
        """The key by which attempts are ordered and told apart.

        Where names give no time, a late file still comes after one that was on time.
        """
        return self.is_time_unreadable, self.submitted, self.marked_late


Names = dict[str, bool]  # each name at the top of a download, and whether it is a folder

_CANVAS = re.compile(
    r"(?:^|_)(?=(?P<id>\d+|anon_[A-Za-z0-9]+)_"
    r"(?:(?P<number>\d+)_(?P<file>.+)|(?:text|link)\.html$))"
)
_MOODLE = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d*))?_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?"
)
_BLACKBOARD = re.compile(
    r"(?P<who>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
# Sites differ in the spaces around a hyphen, and some put the student's id before the name.
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- "
    r"(?P<time>(?:[^-]*\b\d{4}|\d{4}-\d\d-\d\d),? \d{1,2}(?:[:_.]| ?h ?)?\d\d(?:\s?[AP]\.?M\.?)?)"
    r"(?: ?- (?P<file>.+))?",
    re.IGNORECASE,
)
_UNDATED_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>(?:\w*\d\w* - (?![^-]*\.\w+$))?.+?)(?P<time>)(?: - (?P<file>.+))?"
)


def _canvas(names: Names) -> Iterator[DownloadItem]:
    """Yield the items that have Canvas's names.

    Canvas takes the first two numbers of a name for the user's id and the file's. But a group's
    name may end in a number, as in lab_2_4521_998877_hw.py. So a match is passed over where the
    rest of the download speaks against it.
    """
    matches = [found for source in names if (found := list(_canvas_matches(source)))]
    firsts = [found[0] for found in matches]
    owners, ids = defaultdict(set), defaultdict(set)
    for first in firsts:
        owners[first["id"]].add(_canvas_owner(first)[0])
        ids[_canvas_owner(first)[0]].add(first["id"])
    # Files are numbered as they are uploaded, so those of one assignment are about as long.
    certain = [len(found[0]["number"] or "") for found in matches if len(found) == 1]
    shortest = min(filter(None, certain), default=0) - 1

    def is_plausible(match: re.Match[str]) -> bool:
        is_group_number = (
            len(match["id"]) <= GROUP_NUMBER_DIGITS and len(ids[_canvas_owner(match)[0]]) > 1
        )
        is_short = match["number"] and len(match["number"]) < shortest
        return len(owners[match["id"]]) <= 1 and not is_group_number and not is_short

    for found in matches:
        best = next(filter(is_plausible, found), found[0])
        name, late = _canvas_owner(best)
        yield DownloadItem(best.string, best["id"], name, best["file"], marked_late=late)


def _canvas_owner(match: re.Match[str]) -> tuple[str, bool]:
    """Return the name before the id, and whether the late marker follows it."""
    start = match.string[: match.start()]
    name, _, last = start.rpartition("_")
    late = last in ("LATE", "late") and bool(name or "anon_" in match["id"])
    return name if late else start, late


def _canvas_matches(source: str) -> Iterator[re.Match[str]]:
    for found in _CANVAS.finditer(source):
        if " " not in source[: found.start()] and (found.start() or "anon_" in found["id"]):
            yield found


def _moodle(names: Names) -> Iterator[DownloadItem]:
    matches = [found for source in names if (found := _MOODLE.fullmatch(source))]
    # Blind marking calls everyone "Participant", in the site's language.
    blind = len({found["name"] for found in matches}) == 1 < len({found["id"] for found in matches})
    for found in matches:
        original = (found["file"] or "files") if found["kind"] == "file" else None
        yield DownloadItem(
            found[0], found["id"] or found["name"], "" if blind else found["name"], original
        )


def _blackboard(names: Names) -> Iterator[DownloadItem]:
    matches = [found for source in names if (found := _BLACKBOARD.fullmatch(source))]
    # The title and the username may both hold underscores. The title is what all names share.
    title = os.path.commonprefix([found["who"] for found in matches]).rpartition("_")[0]
    for found in matches:
        student = found["who"].removeprefix(f"{title}_")
        time = "{}-{}-{}T{}:{}:{}".format(*found["time"].split("-"))
        yield DownloadItem(found[0], student, "", found["file"], time)


def _brightspace(names: Names) -> Iterator[DownloadItem]:
    for source in names:
        if found := _BRIGHTSPACE.fullmatch(source) or _UNDATED_BRIGHTSPACE.fullmatch(source):
            item = DownloadItem(source, found["id"], found["name"], found["file"] or "files")
            try:
                item.submitted = _brightspace_time(found["time"]) if found["time"] else ""
            except ValueError:  # the text still tells one attempt from another
                item.submitted, item.is_time_unreadable = found["time"], True
            yield item


def _brightspace_time(text: str) -> str:
    with_colon = re.sub(r"(\d)(?:[:_.]| ?h ?)?(\d\d\D*)$", r"\1:\2", text)
    return parse_time(with_colon).isoformat()


def _plain(names: Names) -> Iterator[DownloadItem]:
    for source, is_folder in names.items():
        is_work = kind_of(source) in ("py", "ipynb", "archive")
        stem = stem_of(source) if is_work else os.path.splitext(source)[0]
        yield DownloadItem(source, source if is_folder else stem, "", source)


LAYOUTS: dict[str, Callable[[Names], Iterator[DownloadItem]]] = {
    "moodle": _moodle,
    "blackboard": _blackboard,
    "brightspace": _brightspace,
    "canvas": _canvas,
    "plain": _plain,
}


def detect_layout(names: Names) -> str:
    """Return the LMS whose names at least half of the download has, or "plain"."""
    for layout, read in LAYOUTS.items():
        items = list(read(names))
        if not items or 2 * len(items) < len(names):
            continue
        # Plain names such as ana_2027_03_hw.py look like Canvas's, but there an id has one name.
        owners = {(item.id, item.name) for item in items}
        if layout != "canvas" or len(owners) == len({item.id for item in items}):
            return layout
    return "plain"


def find_entries(names: Names, layout: str) -> tuple[list[Entry], list[str]]:
    """Return each student's entry, and the names that belong to nobody."""
    by_student: dict[str, list[DownloadItem]] = defaultdict(list)
    for item in LAYOUTS[layout](names):
        by_student[one_line(item.id)].append(item)
    if not by_student:
        raise InputError(f"The download holds no submissions in the {layout} layout.")
    taken = {item.source for items in by_student.values() for item in items}
    entries = [_entry(id, items, layout) for id, items in sorted(by_student.items())]
    return entries, [name for name in names if name not in taken and name != "index.html"]


def _entry(id: str, items: Collection[DownloadItem], layout: str) -> Entry:
    """Return the entry for a student's last attempt that has files. Attempts are never mixed."""
    work = [item for item in items if item.original is not None]
    last = max(work or items, key=lambda item: item.attempt)
    entry = Entry(id, one_line(last.name), layout, last.submitted, last.marked_late)
    for item in work:
        if item.attempt == last.attempt:
            name = str(item.original)
            entry.parts[f"{len(entry.parts)}/{name}" if name in entry.parts else name] = item.source
    left = [item for item in work if item.attempt != last.attempt]
    if last.is_time_unreadable:
        if left:
            entry.flags.append("The times of the attempts cannot be read; one of them was used.")
    elif unused := sorted({str(item.original) for item in left} - entry.parts.keys()):
        entry.flags.append(f"The last attempt was used. An earlier one has {', '.join(unused)}.")
    if entry.is_anonymous:
        entry.flags.append(ANONYMOUS)
    if layout == "plain" and len(entry.parts) > 1:
        entry.flags.append(f"{' and '.join(entry.parts)} were taken as one student's.")
    return entry
