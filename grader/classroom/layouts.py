"""Tells from the names in a download whose files they are, and which attempt counts."""

from __future__ import annotations

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from ..errors import InputError
from ..reports.text import one_line
from ..submission.files import kind_of, stem_of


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


@dataclass
class Part:
    """One file or folder at the top of a download."""

    source: str
    id: str
    name: str
    original: str | None  # None for what the platform wrote, such as a receipt
    submitted: str = ""
    marked_late: bool = False

    @property
    def attempt(self) -> tuple[str, bool]:
        """Where names give no time, a late file still comes after one that was on time."""
        return self.submitted, self.marked_late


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
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?)(?: - (?P<time>[^-]*\b\d{4},? \d{1,2}[:_]?\d\d(?:\s?[AP]M)?))?"
    r"(?: - (?P<file>.+))?"
)


def _canvas(names: Names) -> Iterator[Part]:
    """A group's name and a file's may hold numbers too, as in lab_2_4521_998877_1_hw.py.

    Files are numbered as they are uploaded, so the right reading has the usual length there.
    """
    readings = [found for source in names if (found := list(_canvas_readings(source)))]
    # Each file has a number of its own, so a repeated one, such as a year or a date, is not it.
    numbers = Counter(each["number"] for found in readings for each in found)
    lengths = Counter(len(number) for number, count in numbers.items() if number and count == 1)

    def likelihood(reading: re.Match[str]) -> tuple[int, int]:
        size = len(reading["number"] or "")
        return lengths[size], size

    for found in readings:
        best = max(found, key=likelihood)
        name, _, last = best.string[: best.start()].rpartition("_")
        late = last in ("LATE", "late") and bool(name or "anon_" in best["id"])
        name = name if late else best.string[: best.start()]
        yield Part(best.string, best["id"], name, best["file"], marked_late=late)


def _canvas_readings(source: str) -> Iterator[re.Match[str]]:
    for found in _CANVAS.finditer(source):
        if " " not in source[: found.start()] and (found.start() or "anon_" in found["id"]):
            yield found


def _moodle(names: Names) -> Iterator[Part]:
    matches = [found for source in names if (found := _MOODLE.fullmatch(source))]
    # Blind marking calls everyone "Participant", in the site's language.
    blind = len({found["name"] for found in matches}) == 1 < len({found["id"] for found in matches})
    for found in matches:
        original = (found["file"] or "files") if found["kind"] == "file" else None
        yield Part(found[0], found["id"] or found["name"], "" if blind else found["name"], original)


def _blackboard(names: Names) -> Iterator[Part]:
    matches = [found for source in names if (found := _BLACKBOARD.fullmatch(source))]
    # The title and the username may both hold underscores. The title is what all names share.
    title = os.path.commonprefix([found["who"] for found in matches]).rpartition("_")[0]
    for found in matches:
        student = found["who"].removeprefix(f"{title}_")
        time = "{}-{}-{}T{}:{}:{}".format(*found["time"].split("-"))
        yield Part(found[0], student, "", found["file"], time)


def _brightspace(names: Names) -> Iterator[Part]:
    for source in names:
        if found := _BRIGHTSPACE.fullmatch(source):
            time = _brightspace_time(found["time"]) if found["time"] else ""
            yield Part(source, found["id"], found["name"], found["file"] or "files", time)


def _brightspace_time(text: str) -> str:
    from .dates import parse_time

    with suppress(ValueError):
        return parse_time(re.sub(r"(\d)[:_]?(\d\d\s?(?:[AP]M)?)$", r"\1:\2", text)).isoformat()
    return f"? {text}"  # unreadable, yet it still tells one attempt from another


def _plain(names: Names) -> Iterator[Part]:
    for source, is_folder in names.items():
        is_work = kind_of(source) in ("py", "ipynb", "archive")
        stem = stem_of(source) if is_work else os.path.splitext(source)[0]
        yield Part(source, source if is_folder else stem, "", source)


LAYOUTS: dict[str, Callable[[Names], Iterator[Part]]] = {
    "moodle": _moodle,
    "blackboard": _blackboard,
    "brightspace": _brightspace,
    "canvas": _canvas,
    "plain": _plain,
}


def detect_layout(names: Names) -> str:
    """The platform whose names at least half of the download has."""
    for layout, read in LAYOUTS.items():
        parts = list(read(names))
        if not parts or 2 * len(parts) < len(names):
            continue
        # Plain names such as ana_2027_03_hw.py look like Canvas's, but there an id has one name.
        owners = {(part.id, part.name) for part in parts}
        if layout != "canvas" or len(owners) == len({part.id for part in parts}):
            return layout
    return "plain"


def find_entries(names: Names, layout: str) -> tuple[list[Entry], list[str]]:
    """Each student's entry, and the names that belong to nobody."""
    by_student: dict[str, list[Part]] = defaultdict(list)
    for part in LAYOUTS[layout](names):
        by_student[one_line(part.id)].append(part)
    if not by_student:
        raise InputError(f"The download holds no submissions in the {layout} layout.")
    taken = {part.source for parts in by_student.values() for part in parts}
    entries = [_entry(id, parts, layout) for id, parts in sorted(by_student.items())]
    return entries, [name for name in names if name not in taken and name != "index.html"]


def _entry(id: str, parts: Collection[Part], layout: str) -> Entry:
    """The last attempt that has files, whole: files of two attempts are never mixed."""
    work = [part for part in parts if part.original is not None]
    last = max(work or parts, key=lambda part: part.attempt)
    entry = Entry(id, one_line(last.name), layout, last.submitted, last.marked_late)
    for part in work:
        if part.attempt == last.attempt:
            name = str(part.original)
            entry.parts[f"{len(entry.parts)}/{name}" if name in entry.parts else name] = part.source
    left = [part for part in work if part.attempt != last.attempt]
    if last.submitted.startswith("?"):
        entry.submitted = ""
        if left:
            entry.flags.append("The times of the attempts cannot be read; one of them was used.")
    elif unused := sorted({str(part.original) for part in left} - entry.parts.keys()):
        entry.flags.append(f"The last attempt was used. An earlier one has {', '.join(unused)}.")
    if layout == "plain" and len(entry.parts) > 1:
        entry.flags.append(f"{' and '.join(entry.parts)} were taken as one student's.")
    return entry
