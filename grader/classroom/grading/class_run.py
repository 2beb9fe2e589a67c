"""Grades a download into a gradebook, doing only what the gradebook lacks."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Collection, Iterator
from functools import cache

from ...course import Assignment
from ...course.fingerprint import USES_UNDECLARED, Fingerprint
from ...errors import InputError, UngradableError
from ...questions import Question, course_questions
from ...results import Result
from ...seeds import derive
from ..gradebook.book import Gradebook
from ..gradebook.enrolment import load_students
from ..gradebook.records import Intake, SubmissionRecord
from ..gradebook.selection import Selection
from ..gradebook.stale import withdraw_exports, withdraw_stale_exports
from ..gradebook.stored_files import store_files
from ..gradebook.students import Student
from ..lms.download import Download
from ..output.publishing import write_reports
from .jobs import Grader, Job, JobResult, failed_job


def digest_of(files: dict[str, bytes]) -> str:
    """Return a digest of a submission's file names and contents."""
    digests = [(name, hashlib.sha256(content).digest()) for name, content in files.items()]
    return hashlib.sha256(ascii(digests).encode()).hexdigest()


class ClassRun:
    """One run of `grade class`."""

    def __init__(
        self, book: Gradebook, selection: Selection, download: Download, grader: Grader
    ) -> None:
        self.book, self.selection, self.download, self.grader = book, selection, download, grader
        self.graded = 0
        self._secret = book.get("secret")
        self._earlier_versions = book.get("versions", {})  # by the installation's digest
        self._is_alike = cache(self._has_installation_like)

    def grade(self, advance: Callable[[], None] = lambda: None) -> list[Student]:
        """Grade and store what the gradebook lacks, and return the whole class.

        `advance` is called once for each entry of the download, as it is dealt with.
        """
        self.book.register(self.download.entries)
        versions = {each.digest: each.versions for each in self.grader.installations}
        self.book.set(
            unmatched=self.download.unmatched, versions=self.book.get("versions", {}) | versions
        )
        students = load_students(self.book)
        withdraw_stale_exports(self.book, students)
        owners = {s.record.entry.id: (s, s.record) for s in students if s.record}

        def finish(job_result: JobResult) -> None:
            self._save(job_result, *owners[job_result.id])
            advance()

        def jobs() -> Iterator[Job]:
            for entry in self.download.entries:
                _, record = owners[entry.id]
                try:
                    job = self._job(record, self._read(record))
                except UngradableError as error:
                    finish(self._unread(record, error))
                    continue
                store_files(self.book.folder, job.intake.digest, job.files)
                if self._reuse_results(job, record):
                    advance()
                else:
                    yield job

        for job_result in self.grader.grade(jobs()):
            finish(job_result)
        return load_students(self.book)  # markers may have been at work meanwhile

    def repeat(self, student: Student) -> Result:
        """Grade one student afresh, with the same seed, and save nothing."""
        entries = {entry.id: entry for entry in self.download.entries}
        if not student.record or student.record.entry.id not in entries:
            raise InputError(f"This download has nothing from {student.label}.")
        record = student.record
        record.entry = entries[record.entry.id]
        job = self._job(record, self._read(record))
        if job.intake.digest != record.digest:
            raise InputError(f"These are not the files of {student.label} that were graded.")
        (job_result,) = self.grader.grade(iter([job]))
        intake = job_result.intake
        if intake.problem:
            raise UngradableError(intake.problem)
        flags = [*intake.flags, *(flag for found in job_result.flags.values() for flag in found)]
        return Result(job.seed, job_result.results, intake.notes, list(dict.fromkeys(flags)))

    def _read(self, record: SubmissionRecord) -> dict[str, bytes]:
        """Return a student's files.

        Documents are read only for questions: elsewhere they would change the stored digests.
        """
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

    def _job(self, record: SubmissionRecord, files: dict[str, bytes]) -> Job:
        id = record.entry.id
        intake = Intake(digest_of(files))
        exercises = dict.fromkeys(self.selection.fingerprints)
        seed = derive(self._secret, id)
        return Job(id, files, intake, seed, exercises)

    def _unread(self, record: SubmissionRecord, error: UngradableError) -> JobResult:
        """Return the job's result for files that could not be taken out of the download."""
        if not error.is_machines_fault:
            return JobResult(record.entry.id, Intake(problem=str(error)))
        job = self._job(record, {})
        job.intake = Intake(record.digest)  # nothing says that the files have changed
        return failed_job(job, self.selection.course, str(error))

    def _reuse_results(self, job: Job, record: SubmissionRecord) -> bool:
        """Give the job the results that still hold, and return whether nothing is left to do.

        A refused submission is always read again, since a slow machine may have been the cause.
        """
        if not record.intake or record.intake.problem or job.intake.digest != record.digest:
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
        job.intake = record.intake
        job.exercises |= {name: stored[name] for name in current}
        return False

    def _save(self, job_result: JobResult, student: Student, record: SubmissionRecord) -> None:
        if job_result.intake.problem and job_result.intake == record.intake:
            return  # refused again, for the same reason
        fingerprints = self._fingerprints(job_result.installation, job_result.undeclared)
        withdraw_exports(self.book)  # first, so that no kill leaves a stale one
        self.book.save(
            record, job_result.intake, job_result.results, fingerprints, job_result.flags
        )
        write_reports(self.book, [student])
        self.graded += 1
