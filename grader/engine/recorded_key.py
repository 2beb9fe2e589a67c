"""The answer key of a student's kit: a cache of the live key's answers on some small cases."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy

from ..checks.solution import CarriedSolution, Solution
from ..recorded.record import Record
from .answer_key import AnswerKey, Hypothesis


class RecordedKey(AnswerKey):
    """An answer key that reads a record. It knows each mistake alone, and holds no code."""

    answers_every_case = False
    combines_mistakes = False
    has_code = False

    def __init__(self, record: Record) -> None:
        self._record = record
        self.right: Solution = record.right()
        self.carried: tuple[str, ...] = ()
        self._other_forms: list[CarriedSolution] = []  # of the mistake that is carried
        self._hypotheses: dict[str | None, list[Hypothesis]] = {}

    def carrying(self, fitting: Sequence[Hypothesis]) -> AnswerKey:
        key = copy(self)
        key.carried, key._hypotheses = (*self.carried, *fitting[0].names), {}
        key.right, *key._other_forms = (CarriedSolution(each.solution) for each in fitting)
        return key

    def tolerant(self) -> AnswerKey:
        return copy(self)  # recorded answers already pass over the runs that they lack

    def other_readings(self, sign: str | None) -> Iterator[Solution]:
        yield from self._other_forms if self.carried else self._record.readings(sign)

    def mistakes(self, sign: str | None) -> list[Hypothesis]:
        if sign not in self._hypotheses:
            self._hypotheses[sign] = [
                Hypothesis((name,), solution)
                for name, solution in self._record.mistakes(sign)
                if name not in self.carried
            ]
        return self._hypotheses[sign]

    def combine(self, first: Hypothesis, second: Hypothesis) -> Hypothesis | None:
        return None

    def sources(self) -> list[str]:
        return []
