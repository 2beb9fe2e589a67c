"""Records the known mistakes. There are a hundred for one reference, so each gets a small share.

That costs no detection, for which only the right answers matter. All mistakes start with the same
runs, so that any two are compared on some.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from ..checks import Check
from ..checks.draws import Draws, Spread
from ..checks.entries import with_the_same_keys
from ..checks.runs import Run
from ..checks.solution import Candidate, CrashedError, Solution, TooManySequencesError
from ..checks.values import layout_of
from ..recorded.answers import AnswerSheet
from .choosing import Choice
from .sheets import SheetWriter
from .trees import OVERRUN, TooLargeError

# In replayed steps, for each scenario and mistake.
LEAF_ALLOWANCE, RARE_LEAF_ALLOWANCE = 220, 700
TREE_ALLOWANCE = 1000
# A mistake that shows in this share of the first runs is told there, and needs no later ones.
PLAIN = 0.3
DIGITS = 7  # still well within the tolerance for float32
VISIBLE = 1e-6  # the least difference in a result by which a mistake counts as showing


class SampledRuns(NamedTuple):
    """Runs of one case on which every mistake is recorded."""

    choice: Choice
    runs: list[Run]


class MistakeRecorder:
    """Records mistakes for the checks of one sign. `choices` are by scenario."""

    def __init__(
        self, checks: Sequence[Check], choices: Mapping[str, Sequence[Choice]], right: Solution
    ) -> None:
        self._right = right
        self._acts = any(check.statistical for check in checks)
        self._effort = min((s.effort for check in checks for s in check.scenarios), default=1.0)
        names = {check.name for check in checks}
        later: dict[str, bool] = {}
        for check in checks:
            for scenario in check.scenarios:
                waits = bool(names & set(check.needs) or (self._acts and scenario.needs))
                later[scenario.name] = waits and later.get(scenario.name, True)
        self._first, self._later = (
            [choices[name] for name in later if later[name] == waits] for waits in (False, True)
        )
        self._samples: dict[tuple[int, int], list[SampledRuns]] = {}

    def sheet(self, mistake: Solution) -> AnswerSheet:
        """Return the mistake's answers, on more runs the more seldom it shows."""
        sheet = SheetWriter()
        share = self._share(self._first, LEAF_ALLOWANCE, mistake, sheet)
        if share < PLAIN:
            later = self._share(self._later, LEAF_ALLOWANCE, mistake, sheet)
            # One that shows seldom needs more runs to be met, and to be told from its like.
            for scenarios, shown in ((self._first, share), (self._later, later)):
                if shown and not self._acts:
                    self._share(scenarios, RARE_LEAF_ALLOWANCE, mistake, sheet)
        return sheet.finish(DIGITS)

    def _share(
        self,
        scenarios: Sequence[Sequence[Choice]],
        allowance: int,
        mistake: Solution,
        sheet: SheetWriter,
    ) -> float:
        """Record the mistake, and return the share of the runs in which it shows."""
        shown = []
        for choices in scenarios:
            key = id(choices), allowance
            if key not in self._samples:
                self._samples[key] = (
                    _some_trees(choices, self._effort * TREE_ALLOWANCE)
                    if self._acts
                    else _some_leaves(choices, self._effort * allowance)
                )
            for sample in self._samples[key]:
                shown += self._ask(sample, mistake, sheet)
        return sum(shown) / max(len(shown), 1)

    def _ask(self, sample: SampledRuns, mistake: Solution, sheet: SheetWriter) -> list[bool]:
        """Record the sampled runs, and return for each whether the mistake shows in it."""
        tree, runs = sample.choice.tree, sample.runs
        if tree and self._acts:
            mistake = _SharingLastSteps(mistake, self._right)
            if not tree.is_whole(runs):
                # It may take actions that the reference never would, so it has a tree of its own.
                try:
                    runs = tree.leaves([mistake], [0], OVERRUN * sample.choice.allowance)
                except (TooLargeError, CrashedError):
                    return []
        return [self._record(run, mistake, sheet) for run in runs]

    def _record(self, run: Run, mistake: Solution, sheet: SheetWriter) -> bool:
        """Record the mistake's answer for one run, and return whether it differs from right."""
        try:
            if not run.plays:
                sheet.add_answer(run, mistake)
                return False
            if run.tape.is_continuous:
                sheet.add_quadratic(run, mistake)
                return False
            right, mine = self._right.candidates(run), mistake.candidates(run)
            sheet.add_leaf(run, mine, with_draws=self._acts)
            if self._acts:
                return list(map(_draws_of, mine)) != list(map(_draws_of, right))
            # One sequence of hidden draws that gives the same result hides the mistake.
            return bool(mine) and all(_differ(mine[0], other) for other in right)
        except TooManySequencesError:
            return False
        except CrashedError:
            sheet.add_crash(run)
            return False


class _SharingLastSteps:
    """A mistake on one tree, replayed once for all the runs that differ only in their last action.

    That action changes no probability before it. The result is the reference's, where it was so in
    the run that was replayed.
    """

    def __init__(self, mistake: Solution, right: Solution) -> None:
        self._mistake, self._right = mistake, right
        self.function, self.is_sampled = mistake.function, mistake.is_sampled
        self._found: dict[Run, list[Candidate]] = {}
        self._shared: dict[tuple[int, ...], Draws] = {}  # by all actions but the last

    def answer(self, run: Run) -> list[np.ndarray]:
        return self._mistake.answer(run)

    def probabilities(self, run: Run) -> list[float]:
        return self._mistake.probabilities(run)

    def candidates(self, run: Run, nudge: float = 0) -> list[Candidate]:
        if nudge:
            return self._mistake.candidates(run, nudge)
        if run not in self._found:
            self._found[run] = self._find(run)
        return self._found[run]

    def _find(self, run: Run) -> list[Candidate]:
        *before, last = run.tape.actions
        right, shared = self._right.candidates(run), self._shared.get(tuple(before))
        if shared and len(right) == 1:
            return [Candidate(right[0].result, _with_last_choice(shared, last))]
        mine = self._mistake.candidates(run)
        if len(mine) == len(right) == 1 and _is_identical(mine[0], right[0]):
            last_draws = [(at, hidden) for at, _, _, hidden in mine[0].draws.since(len(before))]
            if last_draws[-1:] == [(len(before), False)]:
                self._shared[tuple(before)] = mine[0].draws
        return mine


def _with_last_choice(draws: Draws, choice: int) -> Draws:
    changed = Draws()
    *earlier, (position, spread, _, hidden) = draws.since(0)
    for row in (*earlier, (position, spread, choice, hidden)):
        changed.add(*row)
    return changed


def _draws_of(candidate: Candidate) -> list[tuple[int, Spread, int, bool]]:
    return list(candidate.draws.since(0))


def _is_identical(first: Candidate, second: Candidate) -> bool:
    """Return whether the results are the same to the last bit, which is quick to see."""
    mine, other = first.result, second.result
    return list(map(np.ndarray.tobytes, mine)) == list(map(np.ndarray.tobytes, other)) and (
        layout_of(mine) == layout_of(other)
    )


def _differ(first: Candidate, second: Candidate) -> bool:
    if _is_identical(first, second):
        return False
    pairs = zip(*with_the_same_keys([first.result, second.result]), strict=False)
    return any(a.shape != b.shape or (np.abs(a - b) > VISIBLE).any() for a, b in pairs)


def _some_leaves(choices: Sequence[Choice], allowance: float) -> list[SampledRuns]:
    """Return a leaf of each tree in turn. That favours small trees, whose leaves are often met.

    The first is where ties go to the first action, as in most students' code.
    """
    waiting = [
        [first, *Random(0).sample(others, len(others))]
        for first, *others in (choice.leaves for choice in choices)
    ]
    samples = [SampledRuns(choice, []) for choice in choices]
    spent = 0.0
    for turn in range(max(map(len, waiting), default=0)):
        for (choice, runs), leaves in zip(samples, waiting, strict=True):
            if turn < len(leaves) and (spent < allowance or not turn):
                runs.append(leaves[turn])
                spent += choice.cost / len(leaves)
    return samples


def _some_trees(choices: Sequence[Choice], allowance: float) -> list[SampledRuns]:
    """Return some whole trees. Passing over leaves would bias the test of the draws."""
    samples, spent = [], 0
    for choice in sorted(choices, key=lambda choice: choice.turn):
        if spent < allowance:
            samples.append(SampledRuns(choice, choice.leaves))
            spent += choice.cost
    return samples
