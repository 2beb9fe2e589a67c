"""The end-of-episode check, which also looks for a step cap beyond its longest episode."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from random import Random

from .base import Finding, Trial
from .cases import Case, Scenario
from .conduct import misconduct
from .replay import Replay

CAPS = (2_500, 5_000, 10_000, 25_000, 100_000)
_ABOUT_LENGTH = re.compile(
    r"^.*(?:range\(|step|max|limit|cap|horizon|len|while|if ).*$", re.M | re.I
)
_LARGE_NUMBER = re.compile(r"(?<![\w.])(?:10 ?\*\* ?([3-5])\b|(\d[\d_]{3,6}|\de[345])\b)")


class Endings(Replay):
    """An episode of 100,000 steps for everyone would be slow. So it is played only by code that
    holds a number which could be such a cap, and only an abandoned episode counts against it."""

    def __init__(
        self,
        name: str,
        scenarios: Sequence[Scenario],
        one_episode: Callable[..., Iterable[Case]],
        *,
        needs: Sequence[str] = (),
    ) -> None:
        super().__init__(name, scenarios, needs=needs)
        self.probes = [
            Scenario(f"over {cap} steps", partial(_past, one_episode, cap)) for cap in CAPS
        ]

    def probe(self, trial: Trial) -> Finding | None:
        numbers = [
            10 ** int(power) if power else float(digits.replace("_", ""))
            for line in _ABOUT_LENGTH.findall(trial.source)
            for power, digits in _LARGE_NUMBER.findall(line)
        ]
        largest = max((number for number in numbers if 1000 < number <= CAPS[-1]), default=None)
        if largest is None:
            return None
        scenario = self.probes[sum(cap < largest for cap in CAPS)]
        run = trial.runs(scenario)[0]
        return misconduct(trial, run) if not run.outcome.fault and run.tape.abandoned else None


def _past(one_episode: Callable[..., Iterable[Case]], cap: int, rng: Random) -> Iterable[Case]:
    return one_episode(rng, cap + 5)
