"""Carries mistakes of conduct forward, so that the rest of the code can still be judged.

A mistake that changes results is carried by the answer key. One of conduct is carried by the
trial, in one of three ways: the environment goes along with it, the run is judged as it was
played, or the runs in which it shows are set aside.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from ..checks import Scenario, Steps
from ..checks.cases import steps_of, with_episodes, with_steps
from ..checks.conduct import examine_conduct
from ..checks.runs import Run
from ..checks.values import parts_of
from ..course.trial import ExerciseTrial
from ..environments.problems import LongEnough, Problem
from ..general_mistakes import (
    MODIFIES_INPUT,
    OLD_GYM_RESET,
    OLD_GYM_STEP,
    SAME_RESET_SEED,
    STEPS_AFTER_TERMINATED,
    TOO_FEW_EPISODES,
    TOO_FEW_STEPS,
    TOO_MANY_EPISODES,
    TOO_MANY_STEPS,
)
from ..sandbox.calls import RESET, Call, Outcome, Rng

CRASH = "crash"  # stands for any fault that has no name
# What the environment can go along with: misuses that it names itself, and the old Gym library's
# interface, which shows only as some exception.
MISUSES = (STEPS_AFTER_TERMINATED, TOO_MANY_EPISODES, TOO_MANY_STEPS)
OLD_INTERFACES = ((OLD_GYM_STEP,), (OLD_GYM_RESET,), (OLD_GYM_STEP, OLD_GYM_RESET))
AMENDED = frozenset({TOO_FEW_EPISODES, MODIFIES_INPUT, SAME_RESET_SEED})
# Estimates this large have diverged, and code that meets them may crash in any way.
DIVERGED = 1e12
FIXED_EPISODES = 1000  # the most that code is let play, if it ignores how many are asked for
STEPS_OVER = 30  # times as many steps as were asked for are let by, as when they count as episodes


class LenientTrial(ExerciseTrial):
    """The same runs as a trial's, but for the mistakes that it excuses."""

    def __init__(self, strict: ExerciseTrial) -> None:
        super().__init__(strict.exercise, strict.runner, strict.seed)
        self.source, self._strict = strict.source, strict
        self.habits: tuple[str, ...] = ()
        self.excused: set[str] = set()
        self._standard: Callable[..., Any] | None = None  # the reference with the named mistakes
        self._made: dict[tuple[str, int], list[Run]] = {}
        self._kept: dict[Run, Run | None] = {}
        self._originals: dict[Run, Run] = {}
        self._most_runs: int | None = None  # of each scenario
        self._is_over = False  # the child met a limit that the standard meets too
        self._has_entry_per_episode = False  # whether the result's length follows the count

    def excuse(self, name: str) -> None:
        """Go on past this mistake of conduct, or past any crash for CRASH."""
        # A count that ignores its argument is too high in some runs and too low in others.
        self.excused |= {name, TOO_FEW_EPISODES} if name == TOO_MANY_EPISODES else {name}
        self._kept.clear()

    def drop_unplayed_entries(self, run: Run) -> bool:
        """Leave out, from now on, a result's entries for episodes that were never played.

        Returns whether that may mend the form of this run's result.
        """
        original = self._originals.get(run, run)
        if self._has_entry_per_episode or not run.plays:
            return False
        self._has_entry_per_episode = run.episodes_asked < original.episodes_asked
        self._kept.clear()
        return self._has_entry_per_episode

    def expect(self, standard: Callable[..., Any] | None) -> None:
        """Excuse the crashes that the reference has too, now that it has these mistakes."""
        self._standard = standard
        self._kept.clear()

    def adopt_habit(self, run: Run) -> tuple[str, ...]:
        """Go along with the habits that keep this run from faulting, and return their names."""
        fault, first = run.outcome.fault, self.exercise.checks[0].scenarios[:1]
        if not fault or not run.plays or self._strict.stopped:
            return ()
        tried: Sequence[tuple[str, ...]] = ()
        if fault.mistake in MISUSES:
            tried = [(fault.mistake,)]
        elif all(
            made.outcome.fault for made in self.as_made(first) or self._strict.all_runs(first)
        ):
            tried = OLD_INTERFACES  # code that has ever returned does not use them
        for habits in tried:
            if set(habits).isdisjoint(self.habits):
                [outcome] = self.make([_lenient(run.call, habits)], run.scenario.seconds)
                if not outcome.fault:
                    self.habits += habits
                    self._made.clear()
                    if len(outcome.log) > FIXED_EPISODES:
                        self._most_runs = 1  # now each is long, and slow to judge
                    return habits
        return ()

    def lenient(self, call: Call) -> Call:
        """Return the call in an environment that goes along with the code's habits."""
        return _lenient(call, self.habits)

    def make(self, calls: Sequence[Call], seconds: float) -> list[Outcome]:
        """Make the calls in the strict trial's child."""
        return self._strict.make(calls, seconds)

    def runs(self, scenario: Scenario, batch: int = 0) -> list[Run]:
        """Return the runs that are judged. The list goes on past a fault that is excused."""
        key = scenario.name, batch
        if self._most_runs and scenario.seconds > Scenario.seconds:
            return []  # its episodes are large, and there would be a thousand
        if key not in self._made:
            self._made[key] = [] if self.habits else list(self._strict.runs(scenario, batch))
        made = self._made[key]
        while not made or (made[-1].outcome.fault and not self._keep(made[-1])):
            more = self.new_runs(scenario, batch, slice(len(made), self._most_runs), self.lenient)
            if not more:
                break
            made += more
        return [kept for run in made if (kept := self._keep(run))]

    def batches(self, scenarios: Sequence[Scenario]) -> int:
        """Return how many batches of these scenarios have been begun."""
        names = {scenario.name for scenario in scenarios}
        return 1 + max((batch for name, batch in self._made if name in names), default=0)

    def again(self, run: Run) -> Run:
        """Return the same case with the student's randomness seeded anew, and its excuses."""
        second = super().again(self._originals.get(run, run))
        return self._keep(second) or second

    def as_made(self, scenarios: Iterable[Scenario]) -> list[Run]:
        """Return the runs of these scenarios so far, those set aside included."""
        return [run for scenario in scenarios for run in self._made.get((scenario.name, 0), [])]

    def _keep(self, run: Run) -> Run | None:
        """Return the run as it is to be judged, or None if it is set aside."""
        if run not in self._kept:
            amended = self._amended(run)
            self._originals[amended] = run
            self._kept[run] = None if self._is_excused(amended) else amended
        return self._kept[run]

    def _amended(self, run: Run) -> Run:
        if MODIFIES_INPUT in self.excused and run.outcome.modified:
            run = replace(run, outcome=replace(run.outcome, modified=[]))
        if SAME_RESET_SEED in self.excused and run.outcome.same_seed:
            run = replace(run, outcome=replace(run.outcome, same_seed=False))
        if TOO_FEW_STEPS in self.excused or TOO_MANY_STEPS in self.habits:
            run = _with_steps_taken(run)
        if run.outcome.fault or not (
            TOO_FEW_EPISODES in self.excused or TOO_MANY_EPISODES in self.habits
        ):
            return run
        if not run.plays or len(run.tape.episodes) == run.episodes_asked:
            return run
        case = with_episodes(run.case, len(run.tape.episodes))
        arguments = run.scenario.arguments(case, run.call.names)
        call = replace(run.call, arguments=tuple(arguments.values()))
        outcome = run.outcome
        if self._has_entry_per_episode:
            outcome = replace(outcome, value=_played_entries(run))
        return replace(run, case=case, call=call, outcome=outcome)

    def _is_excused(self, run: Run) -> bool:
        if fault := run.outcome.fault:
            if (fault.mistake or CRASH) in self.excused or self._is_over:
                return True
            if fault.kind == "interrupted":  # on purpose, and the standard would be so too
                return False
            excused = not fault.mistake and self.standard_diverges(run.call)
            self._is_over = excused and fault.kind == "stopped"
            return excused
        if not run.plays or not (self.excused or self.habits):
            return False
        if not run.tape.steps:
            return TOO_FEW_EPISODES in self.excused
        if OLD_GYM_STEP in self.habits and any(cut and not end for *_, end, cut in run.tape.steps):
            return True  # with one flag, code cannot tell a truncation
        finding = examine_conduct(self._strict, run)
        return finding is not None and finding.mistake in self.excused - AMENDED

    def standard_diverges(self, call: Call) -> bool:
        """Return whether the named mistakes make the reference crash, loop or overflow here."""
        if not self._standard:
            return False
        from ..sandbox.child.recording import (  # imports gymnasium, which is slow
            Misuse,
            RecordingEnv,
        )

        rng = np.random.default_rng(call.seed)
        arguments = [
            RecordingEnv(given, call.env_seed, None, rng)
            if isinstance(given, Problem)
            else (rng if isinstance(given, Rng) else deepcopy(given))
            for given in call.arguments
        ]
        try:
            with np.errstate(all="ignore"):
                parts = parts_of(call.make(self._standard, arguments))
        except Exception:
            return True
        except (Misuse, LongEnough):
            return False
        return not all((np.abs(part) < DIVERGED).all() for part in parts)


def _played_entries(run: Run) -> Any:
    """Return the result less the entries that stayed zero, at whichever end the loop left out."""
    entries, played = run.outcome.value, len(run.tape.episodes)
    if not isinstance(entries, list) or len(entries) != run.episodes_asked:
        return entries
    return entries[len(entries) - played :] if any(entries[played:]) else entries[:played]


def _with_steps_taken(run: Run) -> Run:
    """Return the run as if it had asked for the steps that were taken, if a parameter can."""
    taken = len(run.outcome.log) - run.outcome.log.count(RESET)
    if run.outcome.fault or not (run.call.max_steps and taken):
        return run
    case = with_steps(run.case, taken)
    if taken != steps_of(run.case) and not any(type(case.get(n)) is Steps for n in run.call.names):
        return run
    arguments = tuple(run.scenario.arguments(case, run.call.names).values())
    return replace(run, case=case, call=replace(run.call, arguments=arguments, max_steps=taken))


def _lenient(call: Call, habits: tuple[str, ...]) -> Call:
    if not habits:
        return call
    if TOO_MANY_EPISODES in habits and call.max_episodes:
        call = replace(call, max_episodes=max(call.max_episodes + 1, FIXED_EPISODES))
    if TOO_MANY_STEPS in habits and call.max_steps:
        call = replace(call, max_steps=STEPS_OVER * call.max_steps)
    return replace(call, habits=(*call.habits, *habits))
