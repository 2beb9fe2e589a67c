"""Packs the reports into a zip, named so that the LMS hands each one to its student."""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..gradebook.book import Gradebook
from ..gradebook.finals import FinalMark
from ..gradebook.students import Student
from .presenting import has_report
from .publishing import report_for_group

REPORT = "feedback.html"


@dataclass
class Feedback:
    """The zip of reports, and who is not in it."""

    content: bytes
    lms: str  # "canvas" or "moodle" if it takes the zip, or else ""
    count: int = 0
    left_out: list[tuple[str, str]] = field(default_factory=list)  # who, why


def pack_feedback(book: Gradebook, finals: Sequence[FinalMark], held_back: set[str]) -> Feedback:
    """Return the zip of the reports that are ready to send.

    The reports must be up to date. `held_back` are the ids whose marks are not being given.

    A report is sent if its mark is, or if it says why the work could not be graded.
    """
    layouts = {each.student.record.layout for each in finals if each.student.record}
    lms = next((each for each in ("canvas", "moodle") if each in layouts), "")
    feedback = Feedback(b"", lms)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for members in _recipients(finals, lms):
            ready = [final for final in members if _is_ready(final, held_back)]
            if not ready:
                continue
            first = ready[0].student
            name = _file_name(first, lms)
            shown = {(final.score, final.comment, final.student.status) for final in members}
            if not name:
                why = f"{lms.title()} has no submission to attach it to"
            elif len(shown) > 1 or len(ready) < len(members):
                why = "the group would all get it, and their marks or comments differ"
            else:
                archive.writestr(name, _page(book, members))
                feedback.count += 1
                continue
            feedback.left_out += [(f.student.label, f"{why}: {f.student.report}") for f in ready]
    feedback.content = buffer.getvalue()
    return feedback


def _recipients(finals: Sequence[FinalMark], lms: str) -> list[list[FinalMark]]:
    """Return the students who would get each file. An LMS gives a group's to every member."""
    groups, singles = defaultdict(list), []
    for final in finals:
        if lms and final.student.record:
            groups[final.student.record.entry.id].append(final)
        else:
            singles.append([final])
    return [*groups.values(), *singles]


def _is_ready(final: FinalMark, held_back: set[str]) -> bool:
    student = final.student
    has_mark = final.score is not None and student.id not in held_back
    return has_report(student) and (has_mark or student.status in ("ungradable", "excused"))


def _page(book: Gradebook, members: Sequence[FinalMark]) -> bytes:
    first = members[0].student
    if len(members) > 1 and first.person:
        return report_for_group(book, members[0], first.person.group)
    return (book.folder / first.report).read_bytes()


def _file_name(student: Student, lms: str) -> str:
    """Return the name of a student's report in the zip, or "" if the LMS could not place it."""
    if lms == "canvas":
        return _canvas_name(student)
    if lms == "moodle":
        return _moodle_name(student)
    return posixpath.basename(student.report)


def _canvas_name(student: Student) -> str:
    """Return a name whose first two numbers are the user's id and a file's, as Canvas expects."""
    if not student.record:
        return ""
    entry = student.record.entry
    owner = re.compile(rf"(?:^|_)({re.escape(entry.id)}_\d+)_")
    ids = next(filter(None, map(owner.search, entry.parts.values())), None)
    if not ids:
        return ""
    name = re.sub(r"[\W_]+", "", entry.name)
    name = f"group{name}" if name.isdigit() else name
    return "_".join(filter(None, (name, ids[1], REPORT)))


def _moodle_name(student: Student) -> str:
    """Return a name whose second part, between underscores, is the recipient's id in Moodle.

    In a group assignment that is a group's id, which a participant's number must not pass for.
    """
    if student.record:
        name, id = student.record.name, student.record.ids[0]
    elif student.person and student.person.lms == "moodle" and not student.person.group:
        name, id = student.name, student.person.ids[0]
    else:
        return ""
    name = re.sub(r"[\W_]+", " ", name).strip() or "Participant"
    return f"{name}_{id}_assignsubmission_file_{REPORT}" if id.isdigit() else ""
