"""One student's grading, the same on this machine and on a cluster."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..course import Course
from ..errors import InputError, UngradableError
from ..results import ExerciseResult
from ..sandbox.host import Sandbox
from ..submission import Submission
from .gradebook import Reading
from .publishing import report_page


@dataclass
class Job:
    id: str
    label: str
    title: str
    files: dict[str, bytes]
    digest: str
    seed: int  # the student's own, which tells nothing of the secret
    exercises: dict[str, ExerciseResult | None]  # each with its result, where that still holds


@dataclass
class Outcome:
    id: str
    reading: Reading
    results: list[ExerciseResult] = field(default_factory=list)  # the new ones
    page: bytes | None = None  # the report


def require_confinement(sandbox: Sandbox, unconfined: bool, place: str = "This machine") -> None:
    if sandbox.protection is None and not unconfined:
        raise InputError(
            f"{place} cannot confine student code, which could then read or change your files and "
            "the marks. docs/security.md says what that takes, on Linux. "
            "Add --unconfined only if you trust every submission."
        )


def grade_job(job: Job, course: Course, sandbox: Sandbox) -> Outcome:
    from ..engine import grade_exercise

    try:
        submission = Submission(job.files, course.modules)
        for name in job.exercises:  # all of them, so that the notes are whole on a regrade too
            submission.find(name)
        results = [
            kept or grade_exercise(course.exercises[name], submission, sandbox, job.seed)
            for name, kept in job.exercises.items()
        ]
    except UngradableError as error:
        return Outcome(job.id, Reading(job.digest, str(error)))
    except Exception as error:
        return failed(job, course, repr(error))
    reading = Reading(job.digest, notes=submission.notes, flags=submission.flags)
    new = [result for result in results if not job.exercises[result.name]]
    return Outcome(job.id, reading, new, report_page(job.title, job.label, reading, results))


def failed(job: Job, course: Course, cause: str) -> Outcome:
    """Our fault, so it is no zero, and the next run tries again."""
    results = [
        ExerciseResult.of_error(name, course.exercises[name].points, cause)
        for name, kept in job.exercises.items()
        if not kept
    ]
    return Outcome(job.id, Reading(job.digest), results)
