"""What the server keeps between requests. The gradebook alone is the record of the marks."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from ..classroom.gradebook.book import Gradebook, open_gradebook
from ..classroom.gradebook.enrolment import Enrolment, load_enrolment
from ..classroom.gradebook.finals import FinalMark, final_marks
from ..classroom.gradebook.records import Change
from ..classroom.gradebook.rubrics import EVERYONE
from ..classroom.gradebook.students import Student
from ..classroom.output.presenting import overview_of, standing_of
from ..classroom.output.publishing import publish
from ..errors import InputError
from ..reports.class_page import Overview, Standing

PUBLISHING_DELAY = 3  # seconds, so that a burst of marks rewrites the static pages once
VISIT_LENGTH = 180  # seconds for which an opened answer counts as being marked


@dataclass
class Snapshot:
    """The class at one moment. Requests share it, and none may change it."""

    revision: int
    last_change: int
    enrolment: Enrolment
    finals: dict[str, FinalMark]  # by id
    standings: dict[str, Standing]
    overview: Overview
    rubric_history: list[Change]

    @property
    def students(self) -> list[Student]:
        """Every student, in the order of their ids."""
        return [final.student for final in self.finals.values()]


@dataclass
class _Visit:
    """The last answer that one browser opened."""

    marker: str
    place: tuple[str, str]  # a student's id and an exercise
    time: float


class Classroom:
    """One gradebook as the server holds it: its latest snapshot, and who is marking what."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._snapshot: Snapshot | None = None
        self._lock = threading.Lock()
        self._visits: dict[str, _Visit] = {}  # the latest of each browser
        self._changed = threading.Event()

    def open(self) -> AbstractContextManager[Gradebook]:
        """Open the gradebook for one request."""
        return open_gradebook(self.folder, check=False)

    def check(self) -> None:
        """Refuse a folder that cannot be served, and load one that can."""
        with open_gradebook(self.folder) as book:
            if not self.snapshot(book).finals:
                raise InputError(f"{self.folder} holds no students yet. Run `grade class` first.")

    def snapshot(self, book: Gradebook) -> Snapshot:
        """Return the class as it stands, reading again only what has changed."""
        with self._lock:
            old = self._snapshot
            with book.reading():
                revision, last_change = book.revision, book.last_change
                if old and (old.revision, old.last_change) == (revision, last_change):
                    return old
                is_current = old and old.revision == revision
                enrolment = old.enrolment if old and is_current else load_enrolment(book)
                changes = book.changes()
            self._snapshot = _take_snapshot(book, (revision, last_change), enrolment, changes, old)
            return self._snapshot

    def note_visit(self, browser: str, marker: str, id: str, exercise: str) -> None:
        """Record that a marker has opened a student's exercise."""
        self._visits[browser] = _Visit(marker, (id, exercise), time.monotonic())

    def others_at(self, browser: str, exercise: str) -> dict[str, str]:
        """Return the students whose exercise another marker has open, with that marker's name."""
        since = time.monotonic() - VISIT_LENGTH
        return {
            visit.place[0]: visit.marker
            for other, visit in self._visits.copy().items()
            if other != browser and visit.place[1] == exercise and visit.time > since
        }

    def note_change(self) -> None:
        """Have the static pages written again soon."""
        self._changed.set()

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """Keep the tables, the class page and the reports up to date while the block runs."""
        stopping = threading.Event()

        def keep_up() -> None:
            while self._changed.wait() and not stopping.wait(PUBLISHING_DELAY):
                self._changed.clear()
                self._publish()

        self._changed.set()  # a server that was killed may have left them behind
        thread = threading.Thread(target=keep_up, daemon=True)
        thread.start()
        with suppress(KeyboardInterrupt):
            yield
        stopping.set()
        self._changed.set()
        thread.join()
        self._publish()

    def _publish(self) -> None:
        try:
            with self.open() as book:
                publish(book)
        except InputError as error:
            logging.getLogger(__name__).warning("The marks are saved, but not the pages. %s", error)


def _take_snapshot(
    book: Gradebook,
    version: tuple[int, int],
    enrolment: Enrolment,
    changes: dict[str, list[Change]],
    old: Snapshot | None,
) -> Snapshot:
    """Return a new snapshot, reusing from `old` each student whose marks have not changed."""
    students, rubric_history = enrolment.with_changes(changes), changes.get(EVERYONE, [])
    finals, standings = {}, {}
    if old and old.enrolment is enrolment and old.rubric_history == rubric_history:
        for student in students:
            before = old.finals.get(student.id)
            if before and len(before.student.history) == len(student.history):
                finals[student.id], standings[student.id] = before, old.standings[student.id]
    for final in final_marks(book, [each for each in students if each.id not in finals]):
        finals[final.student.id], standings[final.student.id] = final, standing_of(final)
    finals = {student.id: finals[student.id] for student in students}
    overview = overview_of(book, enrolment.exercises, standings.values())
    return Snapshot(*version, enrolment, finals, standings, overview, rubric_history)
