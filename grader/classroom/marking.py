"""Grades a download into a gradebook, doing only what the gradebook lacks."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..errors import InputError, UngradableError
from ..results import Result
from ..seeds import derive
from .download import Download
from .gradebook import Gradebook, Reading, Record
from .jobs import Job, Outcome
from .publishing import write_report
from .selection import Selection
from .students import Student, load_students

Grader = Callable[[Iterator[Job]], Iterator[Outcome]]
Scores = dict[str, tuple[float | None, str]]  # by exercise and student: the score, and of what


@dataclass
class Move:
    """A score from the checks that differs from the one that the last finished run gave."""

    id: str
    label: str
    exercise: str
    before: float
    after: float | None
    cause: str


class Marking:
    def __init__(self, book: Gradebook, selection: Selection, download: Download) -> None:
        self.book, self.selection, self.download = book, selection, download
        self.graded = 0
        self._secret = book.get("secret")
        self._grader = str(derive(*selection.fingerprints.values()))

    def run(self, grader: Grader, advance: Callable[[], None] = lambda: None) -> list[Student]:
        """`advance` is called once for each entry of the download, as it is dealt with."""
        self.book.register(self.download.entries)
        self.book.set(unmatched=self.download.unmatched)
        students = load_students(self.book)
        owners = {s.record.entry.id: (s, s.record) for s in students if s.record}

        def save(outcome: Outcome) -> None:
            student, record = owners[outcome.id]
            if outcome.reading.problem:
                outcome.reading.grader = self._grader
            self.book.save(record, outcome.reading, outcome.results, self.selection.fingerprints)
            if outcome.page and not student.remarks:
                write_report(self.book, student, self.selection.title, outcome.page)
            self.graded += 1
            advance()

        def jobs() -> Iterator[Job]:
            for entry in self.download.entries:
                student, record = owners[entry.id]
                try:
                    job = self._job(student, record)
                except UngradableError as error:
                    if record.reading and record.reading.problem == str(error):
                        advance()
                    else:
                        save(Outcome(entry.id, Reading(problem=str(error))))
                    continue
                if self._reuse_results(job, record):
                    advance()
                else:
                    yield job

        for outcome in grader(jobs()):
            save(outcome)
        return students

    def repeat(self, student: Student, grader: Grader) -> Result:
        """Grades one student afresh, with the same seed, and saves nothing."""
        entries = {entry.id: entry for entry in self.download.entries}
        if not student.record or student.record.entry.id not in entries:
            raise InputError(f"This download has nothing from {student.label}.")
        record = student.record
        record.entry = entries[record.entry.id]
        job = self._job(student, record)
        if job.digest != record.digest:
            raise InputError(f"These are not the files of {student.label} that were graded.")
        (outcome,) = grader(iter([job]))
        if outcome.reading.problem:
            raise UngradableError(outcome.reading.problem)
        return Result(job.seed, outcome.results, outcome.reading.notes, outcome.reading.flags)

    def _job(self, student: Student, record: Record) -> Job:
        id, files = record.entry.id, self.download.read(record.entry)
        digests = [(name, hashlib.sha256(content).digest()) for name, content in files.items()]
        digest = hashlib.sha256(ascii(digests).encode()).hexdigest()
        exercises = dict.fromkeys(self.selection.fingerprints)
        seed = derive(self._secret, id)
        return Job(id, student.label, self.selection.title, files, digest, seed, exercises)

    def _reuse_results(self, job: Job, record: Record) -> bool:
        """Gives the job the results that still hold, and says whether nothing is left to do."""
        if not record.reading or job.digest != record.digest:
            return False
        if record.reading.problem:
            return record.reading.grader == self._grader
        current = [
            name
            for name, mark in record.marks.items()
            if mark.fingerprint == self.selection.fingerprints.get(name) and mark.status != "error"
        ]
        if len(current) == len(job.exercises):
            return True
        stored = self.book.results(job.id)
        job.exercises |= {name: stored[name] for name in current}
        return False


def find_moves(announced: Scores, students: list[Student]) -> tuple[list[Move], Scores]:
    """Compares with the scores of the last run that finished, so that no kill can hide a move."""
    announced = dict(announced)
    moves = []
    for student in students:
        if not (record := student.record):
            continue
        for name in student.exercises:
            mark, key = record.marks.get(name), f"{name} {student.id}"
            if mark and mark.status == "error":
                continue
            score = mark.score if mark else None
            before, digest = announced.get(key, (None, ""))
            if before not in (None, score):
                cause = "checks changed" if digest == record.digest[:16] else "new submission"
                moves.append(Move(student.id, student.label, name, before, score, cause))
            announced[key] = score, record.digest[:16]
    return moves, announced
