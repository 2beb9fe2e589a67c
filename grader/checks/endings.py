"""The end-of-episode check, which also looks for a cap on the steps of an episode."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from random import Random

from ..sandbox.calls import RESET
from . import horizon
from .base import Finding, Trial
from .cases import Case, Scenario
from .conduct import examine_conduct
from .replay import Replay

# A cap of n steps may be written so that it allows a few more.
PROBED_STEPS = horizon.EPISODE_STEPS + 5
# Stepping takes a small part of this. The rest lets capped code finish learning, and so return.
PROBE_SECONDS = 20.0


class Endings(Replay):
    """Compares results on `scenarios`, and then has the code play an episode past the horizon.

    `one_episode(rng, steps, ending)` yields that case. The environment interrupts the call at the
    last step, so right code never has to learn from the episode, however slowly it would.
    """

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
            Scenario("the longest episode", partial(_longest, one_episode), PROBE_SECONDS)
        ]

    def probe(self, trial: Trial) -> Finding | None:
        """Return a finding if the code leaves the episode, or raises, before its last step."""
        run = next(trial.all_runs(self.probes), None)
        if run is None:  # it shows a mistake that is already named
            return None
        if fault := run.outcome.fault:
            # Our limits on time, memory and recursion are no part of the task.
            excused = fault.kind in ("stopped", "interrupted")
        else:  # the code may have caught the interruption
            excused = sum(action != RESET for action in run.outcome.log) >= PROBED_STEPS
        return None if excused else examine_conduct(trial, run)


def _longest(one_episode: Callable[..., Iterable[Case]], rng: Random) -> Iterable[Case]:
    return one_episode(rng, PROBED_STEPS, "interrupted")
