"""Chooses the cases to record, by the size of their trees alone. Long ones are cut down to fit."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..checks.actions import allows_ties
from ..checks.cases import Case, Scenario, problem_of
from ..checks.runs import Run
from ..checks.solution import LiveSolution, Solution
from ..course import Exercise
from ..environments.problems import Scripted, is_continuous
from ..recorded.answers import NUDGES
from ..recorded.picks import Pick, Script, cases_of, fingerprint
from ..sandbox.calls import Outcome
from ..seeds import derive
from .quadratics import fit, fixed_runs, tests_result
from .trees import MAX_STEPS, OVERRUN, TooLargeError, Tree, cost_of

# In replayed steps, for each solution. They set the time that a release takes, and the kit's size.
SCENARIO_ALLOWANCE = 1800
CASE_ALLOWANCES = (280, 1300)  # the least and the most
MAX_HIDDEN_SEQUENCES = 128
LENGTHS = (1, 2, 3, 4, 5, 6, 7, 9, 12, 16, 24, 40, MAX_STEPS)
SEEDS_TO_CHOOSE_FROM = 6
MAX_ROUNDS = 3
WALKS = 4  # of each tree, to reach several of its leaves
MAX_PARTIAL_TREES = 10
PARTIAL_WALKS = 12  # of a tree that has only its shortest runs, which most walks miss
MAX_DRAWS = 900  # in one batch of a scenario that tests the actions
MAX_CONTINUOUS_CASES = 5  # of one scenario


@dataclass
class Choice:
    """A case that is to be recorded, with all its runs."""

    pick: Pick
    leaves: list[Run]  # for a case without an environment, its one run
    tree: Tree | None = None
    cost: int = 0
    allowance: float = 0
    turn: int = 0  # which round of the scenario's cases it is from
    has_result: bool = True  # for continuous actions, only their distributions may be known


class CaseChooser:
    """Chooses an exercise's cases. `right` are the reference and its readings."""

    def __init__(self, exercise: Exercise, right: Sequence[Solution]) -> None:
        self._exercise, self._right = exercise, right
        self._function = exercise.course.reference.function(exercise.name)
        self._scout = LiveSolution(
            self._function, MAX_HIDDEN_SEQUENCES, allows_ties(exercise.checks)
        )
        self.shortened: set[str] = set()  # scenarios with a case that was cut or left out

    def choose(self, scenario: Scenario, tests_draws: bool) -> list[Choice]:
        """Return the scenario's cases to record, in its own order."""
        if scenario.long:  # what such cases show, they show only at full length
            self.shortened.add(scenario.name)
            return []
        seed = self._seed(scenario, 0, 0)
        cases = dict(enumerate(cases_of(scenario, seed)))
        played = [number for number, case in cases.items() if problem_of(case)]
        problem = problem_of(cases[played[0]]) if played else None
        is_tree = not (problem and is_continuous(problem.spaces()[1]))
        if is_tree:
            choices = self._trees(scenario, played) if played else []
        else:
            choices = self._quadratics(scenario, [Pick(seed, n) for n in played], tests_draws)
        if is_tree and not tests_draws:
            missing = sorted(set(played) - {choice.pick.number for choice in choices})
            natural = [n for n in missing if not isinstance(problem_of(cases[n]), Scripted)]
            partial = (self._shortest(scenario, Pick(seed, n)) for n in natural[:MAX_PARTIAL_TREES])
            choices += [choice for choice in partial if choice.leaves]
        if choices:
            steps = sum(len(choice.leaves[0].tape.steps) for choice in choices)
            draws = min(sum(_length(cases[number]) for number in played), MAX_DRAWS)
            for choice in choices:
                walks = max(choice.pick.walks, math.ceil(draws / steps) * tests_draws)
                choice.pick = choice.pick._replace(walks=walks)
        choices += [self._as_it_is(scenario, Pick(seed, n)) for n in cases if n not in played]
        return sorted(choices, key=lambda choice: choice.pick.number)

    def _trees(self, scenario: Scenario, numbers: Sequence[int]) -> list[Choice]:
        least, most = CASE_ALLOWANCES
        share = min(max(SCENARIO_ALLOWANCE / len(numbers), least), most)
        choices, spent, allowance = [], 0, SCENARIO_ALLOWANCE * scenario.effort
        for turn in range(MAX_ROUNDS):
            for number in numbers:
                choice = None
                if spent < (1 if turn else 2) * allowance:
                    pick = self._narrowest(scenario, turn, number)
                    choice = self._longest(scenario, pick, share, turn)
                    if not choice and spent < allowance:
                        choice = self._longest(scenario, pick, most, turn)
                if choice:
                    choices.append(choice)
                    spent += choice.cost
                if not turn and (not choice or choice.pick.script):
                    self.shortened.add(scenario.name)
            if not 0 < spent < allowance * 0.6:
                break
        return choices

    def _quadratics(
        self, scenario: Scenario, picks: Sequence[Pick], tests_draws: bool
    ) -> list[Choice]:
        """Return cases from all over the scenario, each as long as can be recorded."""
        self.shortened.add(scenario.name)
        choices = []
        for pick in picks[:: -math.ceil(len(picks) / MAX_CONTINUOUS_CASES)]:
            forms = []
            for cut, run in fixed_runs(scenario, self._exercise.parameters, pick):
                entries = [fit(run, solution) for solution in self._right]
                has_result = all(map(tests_result, entries))
                if has_result or (tests_draws and all(entries)):
                    forms.append(Choice(cut, [run], has_result=has_result))
                if has_result:
                    break
            choices += forms[-1:]
        return choices

    def _narrowest(self, scenario: Scenario, turn: int, number: int) -> Pick:
        """Return the case with the fewest actions and states, of those that a few seeds give.

        Few actions allow more steps, and few states bring a short run back to what it knows.
        """

        def size(seed: int) -> tuple[int, int]:
            problem = problem_of(cases_of(scenario, seed)[number])
            assert problem
            states, actions = problem.spaces()
            return actions.n, getattr(states, "n", 0)

        seeds = [self._seed(scenario, turn, k) for k in range(SEEDS_TO_CHOOSE_FROM)]
        like = [s for s in seeds if any(map(problem_of, cases_of(scenario, s)[number:][:1]))]
        return Pick(min(like, key=size) if like else self._seed(scenario, 0, 0), number)

    def _longest(
        self, scenario: Scenario, pick: Pick, allowance: float, turn: int
    ) -> Choice | None:
        fitting = []
        for script in _scripts(cases_of(scenario, pick.seed)[pick.number], pick.number + turn):
            cut = pick._replace(script=script)
            case, call = cut.build(scenario, self._exercise.parameters)
            tree = Tree(scenario, case, call, self._function)
            if tree.estimate(self._scout) > allowance:
                break
            fitting.append((cut._replace(fingerprint=fingerprint(call)), tree))
        for cut, tree in reversed(fitting):
            try:
                leaves = tree.leaves(self._right, (0, *NUDGES), OVERRUN * allowance)
            except TooLargeError:
                continue
            # Another argument may be tied to the length of the episodes that were cut.
            tape = leaves[0].tape
            if not tape.abandoned and (not cut.script or len(tape.episodes) == len(cut.script)):
                cost = sum(cost_of(run, self._right[0]) for run in leaves)
                cut = cut._replace(walks=min(len(leaves), WALKS))
                return Choice(cut, leaves, tree, cost, allowance, turn)
        return None

    def _shortest(self, scenario: Scenario, pick: Pick) -> Choice:
        case, call = pick.build(scenario, self._exercise.parameters)
        tree = Tree(scenario, case, call, self._function)
        leaves = tree.shortest(self._scout, CASE_ALLOWANCES[0])
        pick = pick._replace(walks=PARTIAL_WALKS, fingerprint=fingerprint(call))
        return Choice(pick, leaves, tree, sum(cost_of(run, self._scout) for run in leaves))

    def _as_it_is(self, scenario: Scenario, pick: Pick) -> Choice:
        case, call = pick.build(scenario, self._exercise.parameters)
        run = Run(scenario, pick.seed, pick.number, case, call, Outcome())
        return Choice(pick._replace(fingerprint=fingerprint(call)), [run])

    def _seed(self, scenario: Scenario, turn: int, k: int) -> int:
        return derive("kit", self._exercise.name, scenario.name, turn, k)


def _length(case: Case) -> int:
    env = problem_of(case)
    return sum(steps for steps, _ in env.episodes) if isinstance(env, Scripted) else MAX_DRAWS


def _scripts(case: Case, variety: int) -> Iterator[Script | None]:
    """Yield ever longer forms of the case's episodes, each with all its kinds of ending.

    None is last, and stands for the case as it is.
    """
    if isinstance(env := problem_of(case), Scripted):
        lengths, endings = map(list, zip(*env.episodes, strict=True))
        fewest = max(map(endings.index, endings)) + 1
        usual = min(sum(lengths) / len(lengths), 2 + variety % 2)
        for steps in LENGTHS:
            if fewest <= steps < sum(lengths):
                count = min(max(round(steps / usual), fewest), len(lengths))
                while sum(lengths[:count]) < steps:
                    count += 1
                kept = [min(length, steps) for length in lengths[:count]]
                while sum(kept) > steps:
                    kept[kept.index(max(kept))] -= 1
                yield list(zip(kept, endings, strict=False))
    yield None
