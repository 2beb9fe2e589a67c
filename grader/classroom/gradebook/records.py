"""What the gradebook stores of each submission, and of each manual change."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..lms.layouts import Entry


@dataclass
class Intake:
    """What was found in taking in a student's files, apart from the exercises' results."""

    digest: str = ""
    problem: str = ""  # why they could not be graded
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


@dataclass
class Mark:
    """An exercise's result, less the messages, so that a whole class's fit in memory."""

    fingerprint: str
    status: str
    score: float
    mistakes: list[str]
    flags: list[str]  # for the instructor, found while this exercise was graded
    error_cause: str = ""
    behaviour: str = ""  # the same for failures that go wrong in the same way
    why: str = ""


@dataclass
class SubmissionRecord:
    """All that is known of one submission."""

    entry: Entry
    present: bool  # in the latest download
    intake: Intake | None = None
    marks: dict[str, Mark] = field(default_factory=dict)

    @property
    def ids(self) -> list[str]:
        """The one id that the download gives."""
        return [self.entry.id]

    @property
    def name(self) -> str:
        """The name that the download gives."""
        return self.entry.name

    @property
    def layout(self) -> str:
        """The layout of the download that it came in."""
        return self.entry.layout

    @property
    def digest(self) -> str:
        """The digest of the files that were last graded, or "" if none were."""
        return self.intake.digest if self.intake else ""


@dataclass
class Change:
    """One manual change. None is ever rewritten: a later one, perhaps of no value, replaces it."""

    id: str
    field: str
    exercise: str  # empty for the whole submission
    value: float | str | None
    digest: str  # of the submission at the time
    author: str
    time: str
    max_score: float | None = None  # what a score was out of at the time
    number: int | None = None  # its place in the history, once it is stored
