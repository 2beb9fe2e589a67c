"""Distribution checks: drawn actions must follow the chances that the reference gives them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from random import Random

import numpy as np

from ..environments.problems import Scripted
from ..general_mistakes import SAME_RESET_SEED
from ..parameters import EPSILON
from ..reports.text import plural
from ..sandbox.calls import Driver
from .base import Check, Finding, Trial
from .cases import Case, Run, Scenario
from .conduct import examine_conduct
from .continuous.sample import NormalSample, log_blind_guess, rejection
from .draws import Draws
from .evidence import History, reaches
from .exact import malformed
from .frequency_report import NO_BETS, Sample, impossible, improbable, total_wealth
from .replay import NUDGES, compare
from .solution import Solution, TooManySequencesError, UnansweredError
from .values import FormError, to_array
from .wording import called_with

# More batches are drawn while some bet's log wealth is above this. That costs right code little,
# and gives slightly wrong code many times the draws.
SUSPICIOUS = 5.0
MAX_BATCHES = 8
# A known mistake is named only if the draws fit it at this level.
FITS = 1e-3
MISFIT = 11.0  # the log wealth of one bet in one run; about 4.7 standard deviations


class Actions(Check):
    """With `ties`, equal highest chances are greedy actions, among which any tie-break is right.

    With `learned`, the chances depend on the estimates, so a run counts only where the student's
    estimates are the reference's. Such a check should need the update rule's.

    `telling` scenarios are run only to name a mistake, and part those that look alike elsewhere.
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
        telling: Sequence[Scenario] = (),
    ) -> None:
        super().__init__(name, scenarios, weight, needs)
        self.ties, self._learned, self._telling = ties, learned, telling

    def change_scenarios(self, change: Callable[[Scenario], Scenario]) -> None:
        super().change_scenarios(change)
        self._telling = list(map(change, self._telling))

    def examine(self, trial: Trial, solution: Solution) -> Finding | None:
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
        samples: list[Sample] = []
        careful = False
        for batch in range(MAX_BATCHES):
            for scenario in scenarios:
                for run in trial.runs(scenario, batch):
                    sample = self._sample(trial, run, solution)
                    if isinstance(sample, Finding):
                        return sample
                    samples.append(sample)
                # Near ties are looked for only before a rejection, since that takes more replays.
                careful = careful or reaches(total_wealth(samples), threshold)
                if careful:
                    self._skip_near_ties(samples, solution)
                    if reaches(total_wealth(samples), threshold):
                        repeated = _repeated(trial, samples, threshold)
                        found = repeated or rejection(trial, samples, threshold)
                        return found or improbable(trial, samples, self.ties, threshold)
            if batch == 0 and (repeated := self._repeats(trial, samples, threshold)):
                return repeated
            if total_wealth(samples).max() < SUSPICIOUS:
                break
        return None

    def _repeats(self, trial: Trial, samples: list[Sample], threshold: float) -> Finding | None:
        """Test for repeated draws. A long run is not made twice, where short ones show the same."""
        if (
            samples
            and samples[0].run.scenario.long
            and not all(s.long for s in self._usable(trial))
        ):
            return None
        return _repeated(trial, samples, threshold)

    def fit(
        self, trial: Trial, mistake: Solution, right: Solution, batches: range
    ) -> Iterator[float]:
        """The log likelihood of the actions, while the mistake passes a stricter test."""
        log_wealth = NO_BETS
        judged: list[Sample] = []
        repeated = False  # whether a run has been made twice
        telling = trial.all_runs(self._telling if 0 in batches else ())
        for run in chain(trial.all_runs(self._usable(trial), batches), telling):
            try:
                sample = self._sample(trial, run, mistake)
            except TooManySequencesError:
                yield 0.0
                continue
            if isinstance(sample, Finding):
                yield -math.inf
                return
            if not sample.has_draws and run.plays:
                # To say nothing of a run must not count as having foreseen it.
                yield log_blind_guess(run.tape)
                continue
            judged.append(sample)
            log_wealth = log_wealth + sample.log_wealth
            # A misfit in one run could hide among the others, so each is also tested alone.
            alone = sample.log_wealth.max() < MISFIT
            fits = alone and not reaches(log_wealth, -math.log(FITS))
            if fits and not repeated and sample.log_seen < 2 * math.log(FITS):
                # A mistake that draws would not repeat itself.
                fits, repeated = not _same_again(trial, run), True
            yield sample.log_chance if fits else -math.inf
        # The mistake may have no answer just where the code went wrong.
        if mistake.is_sampled and 0 in batches and not self._beats(trial, judged, right):
            yield -math.inf

    def _beats(self, trial: Trial, samples: Sequence[Sample], right: Solution) -> bool:
        """Whether a mistake's samples are likelier than the reference's of the same runs."""
        lead = 0.0
        for sample in samples:
            other = self._sample(trial, sample.run, right)
            if isinstance(other, Finding):
                return True
            lead += sample.log_chance - other.log_chance if other.has_draws else 0.0
        return lead > 0

    def matches(self, trial: Trial, solution: Solution, run: Run) -> bool:
        sample = self._sample(trial, run, solution)
        return isinstance(sample, Sample) and bool(sample.log_wealth.max() < MISFIT)

    def repeats_itself(self, trial: Trial) -> bool:
        """Whether the code makes the same choices twice in its longest run."""
        longest = self._longest(trial)
        return longest is not None and _same_again(trial, longest)

    def has_fixed_seed(self, trial: Trial, solution: Solution) -> bool:
        """Whether the code repeats choices that do look random, as only a fixed seed can."""
        longest = self._longest(trial)
        if longest is None or not _same_again(trial, longest):
            return False
        sample = self._sample(trial, longest, solution)
        if isinstance(sample, Finding) or sample.log_wealth.max() >= MISFIT:
            return False
        return sample.log_seen < 2 * math.log(FITS)

    def can_follow(self, trial: Trial, solution: Solution) -> bool:
        """Whether the solution gives chances for the longest run, which has the most evidence."""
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
        return [s for s in self.scenarios if s.needs is None or s.needs in trial.passed]

    def _sample(self, trial: Trial, run: Run, solution: Solution) -> Sample | Finding:
        if run.outcome.same_seed:
            text = "Your code gave env.reset the same seed in every episode."
            return examine_conduct(trial, run) or Finding(lambda: text, run, SAME_RESET_SEED)
        try:
            comparison = compare(trial, run, solution)
        except UnansweredError as gap:
            if gap.normals:
                return NormalSample(run, gap.normals)
            return impossible(trial, run, gap.impossible) if gap.impossible else Sample(run, {})
        if isinstance(comparison, Finding):
            return comparison
        kept = comparison.matching
        if not (kept and run.scenario.searched):
            if self._learned and run.scenario.searched:
                # Where rounding has parted the estimates, the student's chances are unknown.
                if comparison.fragile():
                    return Sample(run, {})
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
        return Sample(run, histories)

    @staticmethod
    def _tested(run: Run, draws: Draws) -> Draws:
        return draws if run.scenario.searched else draws.only(hidden=False)

    def _skip_near_ties(self, samples: Sequence[Sample], solution: Solution) -> None:
        """Drop draws whose greedy action changes when earlier rewards are nudged."""
        for sample in samples:
            if isinstance(sample, NormalSample):
                sample.allow_for_rounding(solution)
            if sample.careful or not (self.ties and self._learned and sample.histories):
                continue
            run = sample.run
            for nudge in NUDGES:
                nudged = solution.candidates(run, nudge)
                aligned = len(nudged) == len(solution.candidates(run))
                for index, history in sample.histories.items():
                    others = self._tested(run, nudged[index].draws) if aligned else Draws()
                    moved = np.ones(len(history.draws), dtype=bool)
                    for row, (draw, other) in enumerate(zip(history.draws, others, strict=False)):
                        moved[row] = (draw.chances, draw.tied) != (other.chances, other.tied)
                    history.skip(moved)
            sample.settle()


class Frequencies(Actions):
    """For a function that makes one draw and returns it. Each case gives `repeat`."""

    def __init__(
        self,
        name: str,
        cases: Callable[[Random], Iterable[Case]],
        *,
        weight: float = 1,
        needs: Sequence[str] = (),
        ties: bool = False,
        driver: Driver | None = None,
    ) -> None:
        scenario = Scenario(name, cases, driver=driver)
        super().__init__(name, [scenario], weight=weight, needs=needs, ties=ties)

    def _sample(self, trial: Trial, run: Run, solution: Solution) -> Sample | Finding:
        if finding := examine_conduct(trial, run):
            return finding
        try:
            chances, count = solution.chances(run), run.case["repeat"]
        except UnansweredError:
            return Sample(run, {})
        results = run.outcome.value
        try:
            if isinstance(results, list) and results:
                to_array(results[0], ())
            choices = to_array(results, (count,))
            stray = choices[~np.isin(choices, range(len(chances)))]
            if len(stray):
                raise FormError(f"{stray[0]:g}, where an action is 0 to {len(chances) - 1}")
        except FormError as error:
            return malformed(trial, run, error)
        draws, spread = Draws(), np.array(chances, float).tobytes()
        for position, choice in enumerate(choices.astype(int).tolist()):
            draws.add(position, spread, choice, False)
        return Sample(run, {0: History(draws, [None] * count, [], count / 2, self.ties)})


def allows_ties(checks: Iterable[Check]) -> bool:
    """Return whether an exercise with these checks lets ties be broken in any way."""
    return any(isinstance(check, Actions) and check.ties for check in checks)


def _halfway(run: Run) -> float:
    """A bet may use only the past, and a run's length is known ahead only if it is scripted."""
    episodes = run.tape.episodes
    if isinstance(run.problem, Scripted):
        return len(run.tape.steps) / 2
    return episodes[len(episodes) // 2].start


def _repeated(trial: Trial, samples: Sequence[Sample], threshold: float) -> Finding | None:
    """Run again cases whose actions right code would all but never repeat."""
    # Twice the threshold pays for the choice among runs and among sequences of hidden draws, and
    # leaves room for draws at near ties, whose chances may be misjudged.
    runs = _unlikely(samples, -2 * threshold)
    for run in runs:
        second = trial.again(run)
        if second.outcome.fault or _choices(second) != _choices(run):
            return examine_conduct(trial, second)
    choices = [choice for run in runs for choice in _choices(run)]
    if len(set(choices)) < 2:
        return None
    text = (
        f"Called twice with a different `rng`, your code made the same "
        f"{plural(len(choices), 'draw')} both times."
    ) + f" They are those of {len(runs)} short runs, of which this is one." * (len(runs) > 1)
    return Finding(lambda: f"{text}\n\n{called_with(trial, run)}", run, disagreement=True)


def _same_again(trial: Trial, run: Run) -> bool:
    """Whether the code makes the same choices when its randomness is seeded anew."""
    second = trial.again(run)
    return not second.outcome.fault and _choices(second) == _choices(run)


def _unlikely(samples: Sequence[Sample], log_chance: float) -> list[Run]:
    """The shortest run that is less likely than that, or else a few that are so together."""
    possible = {s.run: seen for s in samples if (seen := s.log_seen) > -math.inf}
    if alone := [run for run, seen in possible.items() if seen < log_chance]:
        return [min(alone, key=lambda run: len(_choices(run)))]
    runs = []
    for run in sorted(possible, key=possible.__getitem__):
        runs.append(run)
        log_chance -= possible[run]
        if log_chance > 0:
            return runs
    return []


def _choices(run: Run) -> list[int]:
    return run.tape.actions if run.plays else run.outcome.value
