"""The distribution check: actions must follow the probabilities that the reference gives them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from ..environments.problems import Scripted
from ..general_mistakes import SAME_RESET_SEED
from ..parameters import EPSILON
from .base import Check, Finding, Trial
from .betting import MAX_BATCHES, NO_BETS, Sample, allow_for_rounding, reaches, total_log_wealth
from .cases import Scenario
from .conduct import examine_conduct
from .continuous.report import misdrawn
from .continuous.sample import NormalSample
from .discrete.bets import History
from .discrete.report import impossible, improbable
from .discrete.sample import DiscreteSample
from .draws import Draws
from .repeats import examine_repeats, is_repeated
from .replay import compare
from .runs import Run
from .solution import Solution, TooManySequencesError, UnansweredError
from .tape import Tape
from .values import rounding

# More batches are drawn while some bet's log wealth is above this. That costs right code little,
# and gives slightly wrong code many times the draws.
SUSPICIOUS = 5.0
# The rest serve to name a mistake. Its draws must pass the test at level 0.001, and in no single
# run may a bet's log wealth reach `MISFIT`, which is about 4.7 standard deviations.
FIT_THRESHOLD = -math.log(1e-3)
MISFIT = 11.0


class Actions(Check):
    """Tests the actions of the scenarios' runs by betting, and for repeats under a new seed.

    With `ties`, equal highest probabilities are greedy actions, among which any tie-break is right.

    With `learned`, the probabilities depend on the estimates, so a run counts only where the
    student's estimates are the reference's. Such a check should need the update rule's.

    `diagnostic` scenarios are run only to name a mistake. They tell apart mistakes that look alike
    in the other scenarios.
    """

    statistical = True
    sign = "actions"

    def __init__(
        self,
        name: str,
        scenarios: Sequence[Scenario],
        *,
        weight: float = 1,
        needs: Sequence[str] = (),
        ties: bool = False,
        learned: bool = False,
        diagnostic: Sequence[Scenario] = (),
    ) -> None:
        super().__init__(name, scenarios, weight, needs)
        self.ties, self._learned, self._diagnostic = ties, learned, diagnostic

    def change_scenarios(self, change: Callable[[Scenario], Scenario]) -> None:
        """Replace each scenario that the check may run, the diagnostic ones too."""
        super().change_scenarios(change)
        self._diagnostic = list(map(change, self._diagnostic))

    def examine(self, trial: Trial, solution: Solution) -> Finding | None:
        """Test the short scenarios and then the long ones, each with a share of the level."""
        # A bet that wins in a long run, as on a slow decay, would lose it all again in short ones.
        usable = self._usable(trial)
        groups = [[s for s in usable if s.long == long] for long in (False, True)]
        groups = [group for group in groups if group]
        # Each group has an equal share of the level: half for its bets, and half for its repeats.
        threshold = -math.log(trial.exercise.level / 2 / len(groups))
        for group in groups:
            if finding := self._test(trial, solution, group, threshold):
                return finding
        return None

    def _test(
        self, trial: Trial, solution: Solution, scenarios: Sequence[Scenario], threshold: float
    ) -> Finding | None:
        """Bet on the draws of these scenarios, and reject at a log mean wealth of `threshold`."""
        # A long run is not made twice, where short ones would show the same.
        tests_repeats = not scenarios[0].long or all(each.long for each in self._usable(trial))
        samples: list[Sample] = []
        has_reached = False
        for batch in range(MAX_BATCHES):
            for scenario in scenarios:
                for run in trial.runs(scenario, batch):
                    sample = self._sample(trial, run, solution)
                    if isinstance(sample, Finding):
                        return sample
                    samples.append(sample)
                # Rounding is allowed for only before a rejection, since that takes more replays.
                has_reached = has_reached or reaches(total_log_wealth(samples), threshold)
                if has_reached:
                    allow_for_rounding(samples, solution)
                    if reaches(total_log_wealth(samples), threshold):
                        repeated = examine_repeats(trial, samples, threshold)
                        return repeated or self._rejection(samples, threshold)
            is_due = tests_repeats and batch == 0
            if is_due and (repeated := examine_repeats(trial, samples, threshold)):
                return repeated
            if total_log_wealth(samples).max() < SUSPICIOUS:
                break
        return None

    def _rejection(self, samples: Sequence[Sample], threshold: float) -> Finding:
        """Return the finding that words why the bets have rejected the samples."""
        if normal := [sample for sample in samples if isinstance(sample, NormalSample)]:
            return misdrawn(normal, threshold)
        discrete = [sample for sample in samples if isinstance(sample, DiscreteSample)]
        return improbable(discrete, self.ties, threshold)

    def fit(
        self, trial: Trial, mistake: Solution, right: Solution, batches: range
    ) -> Iterator[float]:
        """Yield each run's log likelihood under the mistake, or minus infinity at a misfit."""
        runs = trial.all_runs(self._usable(trial), batches)
        if 0 in batches:
            runs = chain(runs, trial.all_runs(self._diagnostic))
        samples: list[Sample] = []
        log_wealth = NO_BETS
        has_run_again = False
        for run in runs:
            try:
                sample = self._sample(trial, run, mistake)
            except TooManySequencesError:
                yield 0.0
                continue
            if isinstance(sample, Finding):
                yield -math.inf
                return
            if not sample.has_draws and run.plays:
                # A mistake that predicts nothing must not outrank one that predicts the run.
                yield _log_blind_guess(run.tape)
                continue
            samples.append(sample)
            log_wealth = log_wealth + sample.log_wealth
            # A misfit in one run could hide among the others, so each is also tested alone.
            fits = _fits(sample) and not reaches(log_wealth, FIT_THRESHOLD)
            if fits and not has_run_again and _is_unrepeatable(sample):
                # Code with this mistake would draw other actions from another seed.
                fits, has_run_again = not is_repeated(trial, run), True
            yield sample.log_likelihood if fits else -math.inf
        # The mistake may have no answer just where the code went wrong.
        if mistake.is_sampled and 0 in batches and not self._beats(trial, samples, right):
            yield -math.inf

    def _beats(self, trial: Trial, samples: Sequence[Sample], right: Solution) -> bool:
        """Return whether a mistake's samples are likelier than the reference's of the same runs."""
        lead = 0.0
        for sample in samples:
            other = self._sample(trial, sample.run, right)
            if isinstance(other, Finding):
                return True
            lead += sample.log_likelihood - other.log_likelihood if other.has_draws else 0.0
        return lead > 0

    def matches(self, trial: Trial, solution: Solution, run: Run) -> bool:
        """Return whether the run's draws are plausible under the solution."""
        return _fits(self._sample(trial, run, solution))

    def repeats_itself(self, trial: Trial) -> bool:
        """Return whether the code makes the same choices twice in its longest run."""
        longest = self._longest(trial)
        return longest is not None and is_repeated(trial, longest)

    def has_fixed_seed(self, trial: Trial, solution: Solution) -> bool:
        """Return whether the code repeats choices that do look random, as only a fixed seed can."""
        longest = self._longest(trial)
        if longest is None or not is_repeated(trial, longest):
            return False
        sample = self._sample(trial, longest, solution)
        return isinstance(sample, Sample) and _fits(sample) and _is_unrepeatable(sample)

    def can_follow(self, trial: Trial, solution: Solution) -> bool:
        """Return whether the solution has probabilities for the run with the most draws."""
        longest = self._longest(trial)
        sample = longest and self._sample(trial, longest, solution)
        return isinstance(sample, Finding) or bool(sample and sample.has_draws)

    def _longest(self, trial: Trial) -> Run | None:
        """Return the run with the most draws, of those that could be expected to differ."""
        short = [scenario for scenario in self._usable(trial) if not scenario.long]
        runs = [run for run in trial.all_runs(short) if not run.outcome.fault]
        runs = [run for run in runs if run.argument(EPSILON) != 0] or runs
        return max(runs, key=lambda run: run.call.repeat or len(run.outcome.log), default=None)

    def _usable(self, trial: Trial) -> list[Scenario]:
        """Return the scenarios whose needed check, if they have one, has passed."""
        return [s for s in self.scenarios if s.needs is None or s.needs in trial.passed]

    def _sample(self, trial: Trial, run: Run, solution: Solution) -> Sample | Finding:
        """Return the run's draws under the solution, or a finding if it cannot be tested."""
        if run.outcome.same_seed:
            text = "Your code gave env.reset the same seed in every episode."
            return examine_conduct(trial, run) or Finding(lambda: text, run, SAME_RESET_SEED)
        try:
            comparison = compare(trial, run, solution)
        except UnansweredError as gap:
            if gap.normals:
                return NormalSample(run, gap.normals)
            return impossible(run, gap.impossible) if gap.impossible else Sample(run)
        if isinstance(comparison, Finding):
            return comparison
        kept = comparison.matching
        if not (kept and run.scenario.searched):
            if self._learned and run.scenario.searched:
                # If rounding changed the estimates, the student's probabilities are unknown.
                if comparison.fragile():
                    return Sample(run)
                if not comparison.hides_draws:
                    return comparison.finding(trial)
            kept = list(range(len(comparison.candidates)))
        if normals := comparison.candidates[0].normals:
            return NormalSample(run, normals)
        tape = run.tape
        starts = [episode.start for episode in tape.episodes]
        histories = {}
        for index in kept:
            draws = self._tested(run, comparison.candidates[index].draws)
            if draws:
                histories[index] = History(draws, tape.states, starts, _halfway(run), self.ties)
        has_near_ties = self.ties and self._learned
        return DiscreteSample(run, histories, self._tested if has_near_ties else None)

    @staticmethod
    def _tested(run: Run, draws: Draws) -> Draws:
        """Return the draws to bet on. Hidden ones count only where they were searched."""
        return draws if run.scenario.searched else draws.only(hidden=False)


def allows_ties(checks: Iterable[Check]) -> bool:
    """Return whether an exercise with these checks lets ties be broken in any way."""
    return any(isinstance(check, Actions) and check.ties for check in checks)


def _halfway(run: Run) -> float:
    """Return the step at which the run's second half starts.

    A bet may use only the past, and a run's length is known ahead only if it is scripted.
    """
    episodes = run.tape.episodes
    if isinstance(run.problem, Scripted):
        return len(run.tape.steps) / 2
    return episodes[len(episodes) // 2].start


def _log_blind_guess(tape: Tape) -> float:
    """Return the log probability of a run's actions under a uniform guess."""
    space = tape.spaces[1]
    if tape.is_continuous:  # as between -1 and 1, to within rounding
        return len(tape.actions) * int(space.low.size) * math.log(rounding(0) / 2)
    return -len(tape.actions) * math.log(space.n)


def _fits(sample: Sample | Finding) -> bool:
    """Return whether one run's draws are plausible under the solution that gave the sample."""
    return isinstance(sample, Sample) and bool(sample.log_wealth.max() < MISFIT)


def _is_unrepeatable(sample: Sample) -> bool:
    """Return whether code that draws as the solution does would hardly ever repeat the run."""
    return sample.log_repeat_probability < -2 * FIT_THRESHOLD
