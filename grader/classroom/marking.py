"""Grades a download into a gradebook, doing only what the gradebook lacks."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Collection, Iterator
from functools import cache

from ..course import Assignment
from ..course.fingerprint import USES_UNDECLARED, Fingerprint
from ..errors import InputError, UngradableError
from ..questions import Question, course_questions
from ..results import Result
from ..seeds import derive
from .download import Download
from .gradebook import Gradebook, Reading, Record
from .jobs import Grader, Job, Outcome, failed
from .publishing import write_reports
from .selection import Selection
from .stale import withdraw_exports, withdraw_stale_exports
from .stored_files import store_files
from .students import Student, load_students


def digest_of(files: dict[str, bytes]) -> str:
    digests = [(name, hashlib.sha256(content).digest()) for name, content in files.items()]
    return hashlib.sha256(ascii(digests).encode()).hexdigest()


class Marking:
    def __init__(
        self, book: Gradebook, selection: Selection, download: Download, grader: Grader
    ) -> None:
        self.book, self.selection, self.download, self.grader = book, selection, download, grader
        self.graded = 0
        self._secret = book.get("secret")
        self._earlier_versions = book.get("versions", {})  # by the installation's digest
        self._is_alike = cache(self._has_installation_like)

    def run(self, advance: Callable[[], None] = lambda: None) -> list[Student]:
        """`advance` is called once for each entry of the download, as it is dealt with."""
        self.book.register(self.download.entries)
        versions = {each.digest: each.versions for each in self.grader.installations}
        self.book.set(
            unmatched=self.download.unmatched, versions=self.book.get("versions", {}) | versions
        )
        students = load_students(self.book)
        withdraw_stale_exports(self.book, students)
        owners = {s.record.entry.id: (s, s.record) for s in students if s.record}

        def finish(outcome: Outcome) -> None:
            self._save(outcome, *owners[outcome.id])
            advance()

        def jobs() -> Iterator[Job]:
            for entry in self.download.entries:
                _, record = owners[entry.id]
                try:
                    job = self._job(record, self._read(record))
                except UngradableError as error:
                    finish(self._unread(record, error))
                    continue
                store_files(self.book.folder, job.reading.digest, job.files)
                if self._reuse_results(job, record):
                    advance()
                else:
                    yield job

        for outcome in self.grader.grade(jobs()):
            finish(outcome)
        return load_students(self.book)  # markers may have been at work meanwhile

    def repeat(self, student: Student) -> Result:
        """Grades one student afresh, with the same seed, and saves nothing."""
        entries = {entry.id: entry for entry in self.download.entries}
        if not student.record or student.record.entry.id not in entries:
            raise InputError(f"This download has nothing from {student.label}.")
        record = student.record
        record.entry = entries[record.entry.id]
        job = self._job(record, self._read(record))
        if job.reading.digest != record.digest:
            raise InputError(f"These are not the files of {student.label} that were graded.")
        (outcome,) = self.grader.grade(iter([job]))
        reading = outcome.reading
        if reading.problem:
            raise UngradableError(reading.problem)
        flags = [*reading.flags, *(flag for found in outcome.flags.values() for flag in found)]
        return Result(job.seed, outcome.results, reading.notes, list(dict.fromkeys(flags)))

    def _read(self, record: Record) -> dict[str, bytes]:
        """Read documents only for questions: elsewhere they would change stored digests."""
        return self.download.read(record.entry, documents=self.selection.reads_documents)

    def _fingerprints(self, installation: str, undeclared: Collection[str]) -> dict[str, str]:
        stored = {}
        for name, fingerprint in self.selection.fingerprints.items():
            tag = USES_UNDECLARED if name in undeclared else ""
            stored[name] = str(fingerprint._replace(installation=installation, undeclared=tag))
        return stored

    def _still_holds(self, name: str, stored: Fingerprint) -> bool:
        """Return whether a mark with this fingerprint would come out the same now."""
        if stored._replace(installation="", undeclared="") != self.selection.fingerprints.get(name):
            return False
        if any(stored.installation == each.digest for each in self.grader.installations):
            return True
        course = self.selection.course
        part = course.exercises.get(name) or course_questions(course)[name]
        assignment = (
            course.assignment(part.assignment) if isinstance(part, Question) else part.assignment
        )
        return not stored.undeclared and self._is_alike(stored.installation, assignment)

    def _has_installation_like(self, digest: str, assignment: Assignment) -> bool:
        """Return whether a machine of this run is, for the assignment, like an earlier one."""
        versions = self._earlier_versions.get(digest, {})
        machines = self.grader.installations
        return any(each.serves_as(digest, versions, assignment) for each in machines)

    def _job(self, record: Record, files: dict[str, bytes]) -> Job:
        id = record.entry.id
        reading = Reading(digest_of(files))
        exercises = dict.fromkeys(self.selection.fingerprints)
        seed = derive(self._secret, id)
        return Job(id, files, reading, seed, exercises)

    def _unread(self, record: Record, error: UngradableError) -> Outcome:
        """Return the outcome for files that could not be taken out of the download."""
        if not error.is_machines_fault:
            return Outcome(record.entry.id, Reading(problem=str(error)))
        job = self._job(record, {})
        job.reading = Reading(record.digest)  # nothing says that the files have changed
        return failed(job, self.selection.course, str(error))

    def _reuse_results(self, job: Job, record: Record) -> bool:
        """Gives the job the results that still hold, and says whether nothing is left to do.

        A refused submission is always read again, since a slow machine may have been the cause.
        """
        if not record.reading or record.reading.problem or job.reading.digest != record.digest:
            return False
        current = [
            name
            for name, mark in record.marks.items()
            if mark.status != "error"
            and self._still_holds(name, Fingerprint.parse(mark.fingerprint))
        ]
        if len(current) == len(job.exercises):
            return True
        stored = self.book.results(job.id)
        job.reading = record.reading
        job.exercises |= {name: stored[name] for name in current}
        return False

    def _save(self, outcome: Outcome, student: Student, record: Record) -> None:
        if outcome.reading.problem and outcome.reading == record.reading:
            return  # refused again, for the same reason
        fingerprints = self._fingerprints(outcome.installation, outcome.undeclared)
        withdraw_exports(self.book)  # first, so that no kill leaves a stale one
        self.book.save(record, outcome.reading, outcome.results, fingerprints, outcome.flags)
        write_reports(self.book, [student])
        self.graded += 1
