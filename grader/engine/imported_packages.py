"""Holds what a submission imports against the packages that its course allows."""

from __future__ import annotations

from collections.abc import Iterable

from ..course import Exercise
from ..sandbox.calls import Fault
from ..sandbox.settings import SandboxError
from ..submission import Submission


def warn_of_packages(exercises: Iterable[Exercise], submission: Submission) -> None:
    """Tell the student of each other package, and flag those that an answer seems to use."""
    users: dict[str, list[str]] = {}
    for exercise in exercises:
        for library, is_used in undeclared_imports(exercise, submission).items():
            # One notebook may hold several assignments, and import what any of them allows.
            if is_used or not any(a.packages.allows(library) for a in exercise.course.assignments):
                users.setdefault(library, []).extend([exercise.name] if is_used else [])
    for library, names in sorted(users.items()):
        if names:
            _flag(library, names, submission)
    if unused := [f"`{library}`" for library, names in sorted(users.items()) if not names]:
        submission.note(
            f"Your code imports {', '.join(unused)}, which the course does not declare and "
            "marking may lack. That costs nothing unless a graded function needs it."
        )


def undeclared_imports(exercise: Exercise, submission: Submission) -> dict[str, bool]:
    """Return the packages that the answer may not import, and whether it seems to use each."""
    answer = submission.find(exercise.name)
    if not answer or not answer.started or answer.problem:
        return {}
    allows = exercise.assignment.packages.allows
    return {name: is_used for name, is_used in answer.build.libraries.items() if not allows(name)}


def account_for_missing(exercise: Exercise, fault: Fault | None, submission: Submission) -> None:
    """Raise SandboxError if the code failed for want of a package that it may use."""
    library = fault.missing_module if fault else None
    if library is None:
        return
    if exercise.assignment.packages.allows(library):
        raise SandboxError(
            f"The code needs `{library}`, which answers may use, and which is not installed "
            "where student code can import it. Install it beside grade, and grade again."
        )
    answer = submission.find(exercise.name)
    if not (answer and answer.build.libraries.get(library)):  # its text did not show that
        _flag(library, [exercise.name], submission)


def _flag(library: str, names: list[str], submission: Submission) -> None:
    submission.note(
        f"`{library}` is imported for {', '.join(names)}, but is neither a file of the submission "
        "nor a package that the course declares. Where it is not installed, as may be so at "
        "marking, code that needs it fails.",
        flag=True,
    )
