"""The class at a glance: how it did, what to teach again, and whom to look at."""

from __future__ import annotations

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple, Protocol
from urllib.parse import quote

from jinja2 import Template

from .templating import template

ROUNDING = 1e-9  # so that a share of 0.7, as a float, still falls in the seventh tenth


class PartStanding(NamedTuple):
    """How one student did on one exercise or question."""

    score: float | None
    status: str  # a key of STATUS_WORDS, or "" where there is nothing to mark
    checked: str = ""  # the checks' own status, which a manual mark does not change
    mistakes: Sequence[str] = ()
    behaviour: str = ""


@dataclass(eq=False)
class Standing:
    """One student, as the page shows them."""

    id: str
    name: str
    report: str | None  # a path from the page
    status: str
    score: float | None
    parts: dict[str, PartStanding]
    attention: list[str]
    final: float | None = None  # after the late penalty
    lateness: str = ""
    extension: str = ""
    comments: Sequence[str] = ()
    _drawn: dict[Hashable, str] = field(default_factory=dict, repr=False)

    def drawn_once(self, key: Hashable, caller: Callable[[], str]) -> str:
        """Return a piece of a template, which a server need not draw again for every request."""
        if key not in self._drawn:
            self._drawn[key] = caller()
        return self._drawn[key]

    @property
    def label(self) -> str:
        """The name and the id, or the id alone."""
        return f"{self.name} ({self.id})" if self.name not in ("", self.id) else self.id


@dataclass
class Topic:
    """A mistake, or a way of failing that has no name, with those who failed so."""

    title: str
    explanation: str
    students: dict[Standing, str] = field(default_factory=dict)  # each with an exercise it shows in
    exercises: set[str] = field(default_factory=set)
    mistake: str = ""
    behaviour: str = ""


@dataclass
class SimilarPair:
    """Two submissions that are worth a look side by side, or one and the reference."""

    first: str  # a student's id
    second: str  # another's, or "" for the reference
    exercises: list[str]  # those that are alike, the most telling first
    share: float  # of the shorter code in those exercises, what the other has too
    lines: float  # about how many lines of rare code they share, weighted by rarity
    mistakes: list[str]  # the exercises in which they share a rare mistake


class Links(Protocol):
    """Where the class page's links lead."""

    def student(self, student: Standing, exercise: str = "") -> str | None:
        """Return the address of a student's work on an exercise, or on them all."""


class ReportLinks:
    """Links from the static class page to the students' reports."""

    def student(self, student: Standing, exercise: str = "") -> str | None:
        """Return the address of a student's report, if they have one."""
        anchor = f"#exercise-{exercise}" if exercise else ""
        return student.report and quote(student.report) + anchor


@dataclass
class Overview:
    """All that the class page shows."""

    title: str
    exercises: dict[str, float]  # the points of each
    students: Sequence[Standing]
    mistakes: Mapping[str, Sequence[str]]  # the title and the explanation of each
    unmatched: Sequence[str] = ()  # files that belong to nobody
    similar: Sequence[SimilarPair] = ()

    @cached_property
    def by_id(self) -> dict[str, Standing]:
        """Each student, by their id."""
        return {student.id: student for student in self.students}

    @property
    def max_score(self) -> float:
        """The points of the whole assignment."""
        return sum(self.exercises.values())

    @cached_property
    def scores(self) -> list[float]:
        """The scores of the students who have one."""
        return [student.score for student in self.students if student.score is not None]

    @property
    def median(self) -> float:
        """The median score."""
        return statistics.median(self.scores)

    @property
    def spread(self) -> list[int]:
        """The number of students in each tenth of the points, and with all of them."""
        shares = (score / (self.max_score or 1) for score in self.scores)
        tenths = Counter(min(int(10 * share + ROUNDING), 10) for share in shares)
        return [tenths[tenth] for tenth in range(11)]

    def status_counts(self, exercise: str) -> Counter[str]:
        """Count the checks' verdicts or, for a written question, what is marked and what is not."""
        parts = (student.parts[exercise] for student in self.students)
        return Counter(filter(None, (part.checked or part.status for part in parts)))

    def title_of(self, mistake: str) -> str:
        """Return a mistake's title, or its name in words if the course no longer has it."""
        known = self.mistakes.get(mistake)
        return known[0] if known else mistake.replace("-", " ").capitalize()

    @cached_property
    def groups(self) -> dict[tuple[str, str], list[Standing]]:
        """The failures that no mistake accounts for, by exercise and behaviour, largest first."""
        groups = defaultdict(list)
        for student in self.students:
            for name, part in student.parts.items():
                if part.checked == "failed" and (part.behaviour or not part.mistakes):
                    groups[name, part.behaviour].append(student)
        return dict(sorted(groups.items(), key=lambda group: -len(group[1])))

    @property
    def topics(self) -> list[Topic]:
        """What to teach again, commonest first.

        Every failure is in one topic, and a student counts once in each.
        """
        named: dict[str, Topic] = {}
        for student in self.students:
            for name, part in student.parts.items():
                for mistake in part.mistakes:
                    if mistake not in named:
                        explanation = self.mistakes.get(mistake, ("", ""))[1]
                        named[mistake] = Topic(self.title_of(mistake), explanation)
                        named[mistake].mistake = mistake
                    named[mistake].students.setdefault(student, name)
                    named[mistake].exercises.add(name)
        topics = [named[mistake] for mistake in sorted(named)]
        rest = Topic("Other failures with no name", "No two of these are known to be alike.")
        for (name, behaviour), students in self.groups.items():
            topic = rest
            if behaviour and len(students) > 1:
                topic = Topic("A failure with no name", "These go wrong in the same way.")
                topic.behaviour = behaviour
                topics.append(topic)
            topic.students |= dict.fromkeys(students, name)
            topic.exercises.add(name)
        topics.sort(key=lambda topic: -len(topic.students))
        return [*topics, rest] if rest.students else topics


def natural_order(id: str) -> list[str | int]:
    """Return a key by which s2 comes before s10."""
    pieces = re.split(r"([0-9]{1,100})", id.casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def render_class_page(
    overview: Overview, links: Links | None = None, page: Template | None = None, **more: object
) -> str:
    """Return the class page as HTML.

    `page` is a template that extends the class page's, and `more` is what it needs.
    """
    return (page or template("class.html")).render(
        overview=overview,
        links=links or ReportLinks(),
        now=datetime.now().astimezone().isoformat(" ", "seconds"),
        **more,
    )
