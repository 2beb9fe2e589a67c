"""What an audit finds: one record for each thing tried, summed up part by part."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from ..course import Exercise

FORMAT = 1


@dataclass
class AuditRecord:
    """What came of trying one thing, such as a mutant or a form of a mistake."""

    subject: str
    counts: dict[str, int] = field(default_factory=dict)  # added up over the part
    failure: str = ""
    note: str = ""  # worth a look, and no failure
    figures: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Task:
    """Work whose record can be kept for as long as these exercises stay as they are."""

    name: object  # tells it from the part's other tasks, and holds all else that decides it
    exercises: Sequence[Exercise]
    work: Callable[[], AuditRecord]

    def __call__(self) -> AuditRecord:
        return self.work()


@dataclass
class AuditPart:
    """One finished part of an audit, such as "mutants"."""

    name: str
    summary: str
    records: list[AuditRecord]
    advice: str  # shown after its failures

    @property
    def failures(self) -> list[AuditRecord]:
        """The records that fail the audit."""
        return [record for record in self.records if record.failure]

    def to_json(self) -> dict[str, Any]:
        """Return the part as `--json` writes it."""
        return {
            "name": self.name,
            "passed": not self.failures,
            "summary": self.summary,
            "counts": dict(totals(self.records)),
            "records": [asdict(record) for record in self.records],
        }


@dataclass
class Report:
    """A whole audit's parts."""

    seed: int
    exercises: list[str]
    parts: list[AuditPart]
    reused: int = 0  # the number of records that an earlier audit made

    @property
    def passed(self) -> bool:
        """Whether no record failed."""
        return not any(part.failures for part in self.parts)

    def to_json(self) -> dict[str, Any]:
        """Return the report as `--json` writes it."""
        return {
            "format": FORMAT,
            "seed": self.seed,
            "passed": self.passed,
            "exercises": self.exercises,
            "reused": self.reused,
            "parts": [part.to_json() for part in self.parts],
        }


@dataclass
class PartPlan:
    """A part before it has run. A task that is a record already needs no work."""

    tasks: Sequence[Callable[[], AuditRecord] | AuditRecord]
    summary: str  # with the names of counts in braces
    advice: str = ""
    # Judges what shows only in all the records together.
    overall: Callable[[Counter[str]], list[AuditRecord]] = lambda counts: []

    def finish(self, name: str, records: list[AuditRecord]) -> AuditPart:
        """Return the finished part, given the records of its tasks."""
        counts = totals(records)
        return AuditPart(
            name, self.summary.format_map(counts), records + self.overall(counts), self.advice
        )


def totals(records: Sequence[AuditRecord]) -> Counter[str]:
    """Return the sum of each count over the records."""
    counts: Counter[str] = Counter()
    for record in records:
        counts.update(record.counts)
    return counts
