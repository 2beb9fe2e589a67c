"""The one result record that the terminal, JSON, HTML and the gradebook are all written from."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

FORMAT = 1
WHOLE_EXERCISE = "grading"  # the name of the one check of a result that lists no real ones
NOT_JUDGED = "The grader could not judge this, so it has no mark: "

# Only a question can be "unmarked": it has no mark until a person gives one.
Status = Literal["passed", "failed", "not_started", "blocked", "error", "unmarked"]


@dataclass
class Chart:
    """Numbers worth a picture: what the student got beside what was expected."""

    kind: Literal["estimates", "frequencies"]
    labels: list[str]
    actual: list[float]
    expected: list[float]
    margin: list[float]  # how far right code may stray from `expected`, either way


@dataclass(frozen=True, order=True)
class Place:
    """A line of the student's code."""

    file: str  # a file, or a notebook's cell
    line: int


@dataclass
class Excerpt:
    """One top-level statement of the student's, such as a function."""

    file: str
    line: int  # of the first line of `code`
    code: str


@dataclass
class CheckResult:
    """One check's status, points and message."""

    name: str
    status: Status
    score: float
    max_score: float
    # Paragraphs of plain text, the most telling first. Indented lines are code or a table.
    message: str = ""
    mistake: str | None = None
    reproduce: str = ""  # lines to paste into Python
    chart: Chart | None = None
    same_cause_as: str | None = None  # the earlier check whose message already tells the cause


@dataclass
class ExerciseResult:
    """One exercise's status and checks, with the code that was graded."""

    name: str
    status: Status
    checks: list[CheckResult]
    file: str = ""  # where the graded definition stands: a file, or a notebook's cell
    line: int = 0
    code: str = ""  # the student's own definition
    output: str = ""  # what it printed, capped
    notes: list[str] = field(default_factory=list)
    mistakes: list[str] = field(default_factory=list)  # the names of all that were recognised
    # Where a failure is likeliest to come from, likeliest first. Each lies in one of `excerpts`.
    look_at: list[Place] = field(default_factory=list)
    helpers: list[Excerpt] = field(default_factory=list)  # the student's other code that it uses
    why: str = ""  # one line that says why a failed exercise has the mark that it has
    # For a failure that `mistakes` do not account for, a short signature of what the code does.
    # Answers with the same fault have the same one, whatever the seed.
    behaviour: str = ""
    waits_for: str = ""  # the unwritten exercise that it calls, if it is blocked by one
    misnamed_as: str = ""  # if it was not found, a definition whose name is close to its own
    explaining_error: str = ""  # an error of the grader's, by which the mark may be too low

    @property
    def score(self) -> float:
        """The points of all its checks."""
        return _total([check.score for check in self.checks])

    @property
    def max_score(self) -> float:
        """The points that it could have earned."""
        return _total([check.max_score for check in self.checks])

    @property
    def error_cause(self) -> str:
        """Why the grader could not judge it, if its status is "error"."""
        messages = (check.message for check in self.checks if check.status == "error")
        return next(messages, "").removeprefix(NOT_JUDGED)

    @property
    def excerpts(self) -> list[Excerpt]:
        """The student's definition, and then their helpers."""
        own = [Excerpt(self.file, self.line, self.code)] if self.code else []
        return [*own, *self.helpers]

    def text_at(self, place: Place) -> str:
        """Return that line of the student's code, or "" if no excerpt holds it."""
        for excerpt in self.excerpts:
            lines = excerpt.code.split("\n")
            if excerpt.file == place.file and 0 <= place.line - excerpt.line < len(lines):
                return lines[place.line - excerpt.line]
        return ""

    def to_json(self) -> dict[str, Any]:
        """Return it as it is stored. With no mark, the score is None."""
        checks = [
            {**vars(check), "chart": check.chart and vars(check.chart)} for check in self.checks
        ]
        score = None if self.status in ("error", "unmarked") else self.score
        totals = {"score": score, "max_score": self.max_score}
        nested = {
            "checks": checks,
            "look_at": [asdict(place) for place in self.look_at],
            "helpers": [asdict(helper) for helper in self.helpers],
        }
        return {"name": self.name, "status": self.status, **totals, **vars(self), **nested}

    @classmethod
    def of_error(cls, name: str, points: float, cause: str) -> ExerciseResult:
        """Return the result of the grader's own failure, which is never a zero."""
        check = CheckResult(WHOLE_EXERCISE, "error", 0.0, float(points), NOT_JUDGED + cause)
        return cls(name, "error", [check])

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> ExerciseResult:
        """Read a stored result, of this release or an earlier one."""
        checks = [
            CheckResult(**{**check, "chart": check["chart"] and Chart(**check["chart"])})
            for check in record["checks"]
        ]
        stored = {key: record[key] for key in record.keys() - {"score", "max_score"}}
        stored["look_at"] = [Place(**place) for place in record.get("look_at", [])]
        stored["helpers"] = [Excerpt(**helper) for helper in record.get("helpers", [])]
        named = list(dict.fromkeys(check.mistake for check in checks if check.mistake))
        return cls(**{"mistakes": named, **stored, "checks": checks})


@dataclass
class Result:
    """One submission's results, and the seed that they were graded with."""

    seed: int
    exercises: list[ExerciseResult]
    notes: list[str] = field(default_factory=list)  # for the student
    flags: list[str] = field(default_factory=list)  # what an instructor should look at

    @property
    def score(self) -> float:
        """The points of all its exercises. See `has_error`."""
        return _total([exercise.score for exercise in self.exercises])

    @property
    def max_score(self) -> float:
        """The points that it could have earned."""
        return _total([exercise.max_score for exercise in self.exercises])

    @property
    def passed(self) -> bool:
        """Whether every exercise passed."""
        return all(exercise.status == "passed" for exercise in self.exercises)

    @property
    def has_error(self) -> bool:
        """Whether the grader itself failed somewhere, so that `score` is not a mark."""
        return any(exercise.status == "error" for exercise in self.exercises)

    def to_json(self) -> dict[str, Any]:
        """Return it as `--json` writes it."""
        return {
            "format": FORMAT,
            "seed": self.seed,
            "score": None if self.has_error else self.score,
            "max_score": self.max_score,
            "exercises": [exercise.to_json() for exercise in self.exercises],
            "notes": self.notes,
            "flags": self.flags,
        }


def _total(points: list[float]) -> float:
    return round(float(sum(points)), 6)
