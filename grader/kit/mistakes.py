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
from ..checks.cases import Run
from ..checks.draws import Draw, Draws
from ..checks.entries import with_the_same_keys
from ..checks.solution import Candidate, CrashedError, Solution, TooManySequencesError
from ..recorded.answers import Sheet
from .choosing import Choice
from .sheets import SheetWriter
from .trees import TooLargeError

# In replayed steps, for each scenario and mistake.
LEAF_ALLOWANCE, RARE_LEAF_ALLOWANCE = 220, 700
TREE_ALLOWANCE = 1000
# A mistake that shows in this share of the first runs is told there, and needs no later ones.
PLAIN = 0.3
DIGITS = 7  # still well within the tolerance for float32


# By all actions but the last: the draws of a mistake that changed nothing else there.
Siblings = dict[tuple[int, ...], list[Draw]]


class Question(NamedTuple):
    choice: Choice
    runs: list[Run]


class MistakeRecorder:
    """For the checks of one sign. `choices` are by scenario."""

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
        self._questions: dict[tuple[int, int], list[Question]] = {}

    def sheet(self, mistake: Solution) -> Sheet:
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
        """Records the mistake, and returns the share of the runs in which it shows."""
        shown = []
        for choices in scenarios:
            key = id(choices), allowance
            if key not in self._questions:
                self._questions[key] = (
                    _some_trees(choices, self._effort * TREE_ALLOWANCE)
                    if self._acts
                    else _some_leaves(choices, self._effort * allowance)
                )
            for question in self._questions[key]:
                shown += self._ask(question, mistake, sheet)
        return sum(shown) / max(len(shown), 1)

    def _ask(self, question: Question, mistake: Solution, sheet: SheetWriter) -> list[bool]:
        """Returns, for each run, whether the mistake shows in it."""
        tree, runs = question.choice.tree, question.runs
        if tree and self._acts and not tree.is_whole(runs):
            # It may take actions that the reference never would, so it has a tree of its own.
            try:
                runs = tree.leaves([mistake], [0], 1.2 * question.choice.allowance)
            except (TooLargeError, CrashedError):
                return []
        siblings: Siblings = {}
        return [self._record(run, mistake, sheet, siblings) for run in runs]

    def _record(self, run: Run, mistake: Solution, sheet: SheetWriter, siblings: Siblings) -> bool:
        try:
            if not run.plays:
                sheet.add_answer(run, mistake)
                return False
            if run.tape.is_continuous:
                sheet.add_quadratic(run, mistake)
                return False
            right = self._right.candidates(run)
            mine = _acted(run, mistake, right, siblings) if self._acts else mistake.candidates(run)
            sheet.add_leaf(run, mine, with_draws=self._acts)
            if self._acts:
                return [list(c.draws) for c in mine] != [list(c.draws) for c in right]
            # One sequence of hidden draws that gives the same result hides the mistake.
            return bool(mine) and all(_differ(mine[0], other) for other in right)
        except TooManySequencesError:
            return False
        except CrashedError:
            sheet.add_crash(run)
            return False


def _differ(first: Candidate, second: Candidate) -> bool:
    pairs = zip(*with_the_same_keys([first.result, second.result]), strict=False)
    return any(a.shape != b.shape or (np.abs(a - b) > 1e-6).any() for a, b in pairs)


def _acted(
    run: Run, mistake: Solution, right: list[Candidate], siblings: Siblings
) -> list[Candidate]:
    """The last action changes no chance before it, so one replay serves all of its values."""
    *before, last = run.tape.actions
    if (draws := siblings.get(tuple(before))) and len(right) == 1:
        return [Candidate(right[0].result, Draws([*draws[:-1], draws[-1]._replace(choice=last)]))]
    mine = mistake.candidates(run)
    if len(mine) == len(right) == 1 and (draws := list(mine[0].draws)):
        final = draws[-1]
        same = all(map(np.array_equal, mine[0].result, right[0].result))
        if same and final.position == len(before) and not final.hidden:
            siblings[tuple(before)] = draws
    return mine


def _some_leaves(choices: Sequence[Choice], allowance: float) -> list[Question]:
    """A leaf of each tree in turn, which favours the small trees, whose leaves are often reached.

    The first is where ties go to the first action, as in most students' code.
    """
    waiting = [
        [first, *Random(0).sample(others, len(others))]
        for first, *others in (choice.leaves for choice in choices)
    ]
    questions = [Question(choice, []) for choice in choices]
    spent = 0.0
    for turn in range(max(map(len, waiting), default=0)):
        for (choice, runs), leaves in zip(questions, waiting, strict=True):
            if turn < len(leaves) and (spent < allowance or not turn):
                runs.append(leaves[turn])
                spent += choice.cost / len(leaves)
    return questions


def _some_trees(choices: Sequence[Choice], allowance: float) -> list[Question]:
    """Whole trees only: passing over some leaves would bias the test of the draws."""
    questions, spent = [], 0
    for choice in sorted(choices, key=lambda choice: choice.turn):
        if spent < allowance:
            questions.append(Question(choice, choice.leaves))
            spent += choice.cost
    return questions
