"""One student's grading, the same on this machine and on a cluster."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from ...course import Course
from ...course.packages import pip_arguments
from ...errors import InputError, UngradableError
from ...questions import course_questions, questions_of
from ...questions.marking import mark_number, staff_flags
from ...questions.work import open_work
from ...results import ExerciseResult
from ...sandbox.host import Sandbox
from ..gradebook.records import Intake
from .installation import Installation


@dataclass
class Job:
    """One submission to grade. It is pickled for a worker."""

    id: str
    files: dict[str, bytes]
    intake: Intake  # the files' digest, and what an earlier run found in the same files
    seed: int  # the student's own, which tells nothing of the secret
    exercises: dict[str, ExerciseResult | None]  # each with its result, where that still holds

    @property
    def ungraded(self) -> list[str]:
        """The exercises that have no result to keep."""
        return [name for name, kept in self.exercises.items() if not kept]


@dataclass
class JobResult:
    """What came of a job. It is pickled by a worker."""

    id: str
    intake: Intake
    results: list[ExerciseResult] = field(default_factory=list)  # the new ones
    flags: dict[str, list[str]] = field(default_factory=dict)  # found in grading each new result
    installation: str = ""  # the digest of the one that graded it
    undeclared: list[str] = field(default_factory=list)  # answers that may use other packages
    awaits_torch: bool = False  # nothing was graded, since PyTorch must be loaded first


@dataclass
class Grader:
    """Where jobs are graded: on this machine, or on a cluster's workers."""

    installations: Sequence[Installation]  # of the machines, as the run starts
    grade: Callable[[Iterator[Job]], Iterator[JobResult]]


def require_packages(missing: Sequence[str], place: str = "This machine") -> None:
    """Raise InputError if any declared requirement is `missing` from a machine."""
    if missing:
        raise InputError(
            f"{place} lacks packages that course.toml lets answers use, or has other versions: "
            f"{', '.join(missing)}. Install them there, then run the same command again:\n"
            f"    python -m pip install {pip_arguments(missing)}"
        )


def require_confinement(sandbox: Sandbox, unconfined: bool, place: str = "This machine") -> None:
    """Raise InputError if student code cannot be confined, unless that was allowed."""
    if sandbox.protection is None and not unconfined:
        raise InputError(
            f"{place} cannot confine student code, which could then read or change your files and "
            "the marks. docs/security.md says what that takes, on Linux. "
            "Add --unconfined only if you trust every submission."
        )


def grade_job(job: Job, course: Course, sandbox: Sandbox, may_load_torch: bool = True) -> JobResult:
    """Grade a job's exercises and numeric questions. A fault of ours gives errors, not zeros."""
    from ...engine import grade_exercise
    from ...engine.imported_packages import undeclared_imports, warn_of_packages
    from ...engine.preloading import needs_torch

    new, flags = {}, {}
    try:
        exercises = [course.exercises[name] for name in job.exercises if name in course.exercises]
        submission, answers = open_work(job.files, course, questions_of(exercises))
        for exercise in exercises:  # all of them, so that the notes are whole on a regrade too
            submission.find(exercise.name)
        ungraded = [exercise for exercise in exercises if exercise.name in job.ungraded]
        if needs_torch(ungraded, submission):
            if not may_load_torch:
                return JobResult(job.id, job.intake, awaits_torch=True)
            sandbox.expect_torch()
        warn_of_packages(exercises, submission)
        intake_flags = list(submission.flags)
        for name in job.ungraded:
            if question := course_questions(course).get(name):
                new[name] = mark_number(question, answers)
                flags[name] = staff_flags(new[name], answers)
                continue
            new[name] = grade_exercise(course.exercises[name], submission, sandbox, job.seed)
            # A flag is stored with each result that raised it, and so lasts as long as they do.
            flags[name] = [flag for flag in submission.flags if flag not in intake_flags]
            submission.flags[:] = intake_flags
        # An import that the text does not show raises a flag when it fails.
        undeclared = [
            exercise.name
            for exercise in ungraded
            if flags[exercise.name] or any(undeclared_imports(exercise, submission).values())
        ]
    except UngradableError as error:
        return JobResult(job.id, Intake(job.intake.digest, str(error)))
    except Exception as error:
        return failed_job(job, course, repr(error))
    notes = submission.notes
    if any(job.exercises.values()):  # grading the results that are kept may have added some
        notes = list(dict.fromkeys([*job.intake.notes, *notes]))
    intake = Intake(job.intake.digest, notes=notes, flags=intake_flags)
    return JobResult(job.id, intake, list(new.values()), flags, undeclared=undeclared)


def failed_job(job: Job, course: Course, cause: str) -> JobResult:
    """Return errors for a job that we could not grade. They are no zeros, and are tried again."""
    parts = course.exercises | course_questions(course)
    results = [ExerciseResult.of_error(name, parts[name].points, cause) for name in job.ungraded]
    return JobResult(job.id, job.intake, results)
