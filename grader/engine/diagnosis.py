"""Names a failure's cause where it can be told. A wrong name is worse than none."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace

from ..checks import Check, Finding, Trial
from ..checks.actions import Actions
from ..checks.cases import Run
from ..checks.replay import Comparison, Replay, compare
from ..checks.solution import CrashedError, Solution, TooManySequencesError
from ..checks.values import FormError
from .answer_key import AnswerKey

# How much better than any other a mistake must fit, in log likelihood.
CLEAR_LEAD = 5.0
# The true mistake ever trails another by this much with a chance of e**-12 at most.
HOPELESS = 12.0
EXTRA_BATCHES = 3
ATTEMPTS = 20
# What clears a known mistake: it crashes, it cannot be followed, or its result has another shape.
_CLEARING = (CrashedError, TooManySequencesError, FormError)

_FOUR_FROM_STEP = re.compile(r"too many values to unpack \(expected [34]\b")
_WHOLE_STEP = re.compile(r"^[ \t]*\w+ *= *[\w.]{1,80}\.step\(", re.M)
_BARE_RESET = re.compile(
    r"^[ \t]*[\w.]+(?:: *\w+)? *= *(?:int\()?[\w.]{1,80}\.reset\([^()\n]{0,99}\)\)? {0,40}(#|;|$)",
    re.M,
)
_PAIR_AS_STATE = re.compile(r"only integers, slices|unhashable type: 'dict'|not '?tuple")
# The name is missing, or the top-level line that makes the environment failed.
_NO_GLOBAL_ENV = re.compile(r"name 'env\w*' is not defined|, line \d+: \w+ *= *gym\w*\.make\(")


def diagnose(trial: Trial, check: Check, finding: Finding, key: AnswerKey) -> str | None:
    if finding.run and finding.run.outcome.fault:
        cause = finding.run.outcome.fault.message.partition("\n")[0]
        from_step = ".step(" in finding.run.outcome.fault.message or _WHOLE_STEP.search(
            trial.source
        )
        if _FOUR_FROM_STEP.search(cause) and from_step:
            return "old-gym-step"
        if _PAIR_AS_STATE.search(cause) and _BARE_RESET.search(trial.source):
            return "old-gym-reset"
        if _NO_GLOBAL_ENV.search(cause):
            return "global-env"
    # Code that got as far as a wrong value did play in the environment that it was given.
    played = finding.disagreement and not finding.mistake
    if finding.run and "env" in finding.run.case and trial.runner.global_envs and not played:
        return "global-env"
    if not (finding.run and finding.run.scenario.long):
        check = _without_long_runs(check)
    if finding.disagreement and (same := _earlier_mistake(trial, check, key)):
        return same
    known = _known_mistake(trial, check, finding, key) if finding.disagreement else None
    if known or finding.mistake:
        return known or finding.mistake
    if finding.disagreement and isinstance(check, Actions) and check.reseeds(trial):
        return "seed-inside-function"
    return "keeps-state" if _keeps_state(trial, finding, key) else None


def _without_long_runs(check: Check) -> Check:
    """Return the check with its short runs alone. Replaying a long one for each mistake is slow."""
    short = copy(check)
    short.scenarios = [scenario for scenario in check.scenarios if not scenario.long]
    return short


@dataclass(eq=False)
class _Suspect:
    """One form of a known mistake, held against the student's runs one at a time."""

    name: str
    solution: Solution
    fits: Iterator[float] = iter(())
    score: float = 0.0
    runs: int = 0
    finished: bool = False

    def advance(self) -> None:
        try:
            self.score += next(self.fits)
            self.runs += 1
        except StopIteration:
            self.finished = True
        except _CLEARING:
            self.score = -math.inf


def _earlier_mistake(trial: Trial, check: Check, key: AnswerKey) -> str | None:
    """One that is already named for a wrong result, if it accounts for the wrong draws too."""
    if not (check.statistical and trial.named):
        return None
    suspects = [
        _Suspect(name, solution, check.fit(trial, solution, key.right, range(1)))
        for name, solution in key.mistakes("result")
        if name in trial.named
    ]
    return next((suspect.name for suspect in _survivors(suspects)), None)


def _known_mistake(trial: Trial, check: Check, finding: Finding, key: AnswerKey) -> str | None:
    """The one mistake that accounts for all that the student's code did in this check."""
    # The true mistake accounts for the run that failed, and for the small ones that passed too.
    witnesses = [
        (other, run)
        for other in trial.exercise.checks
        if other.name in trial.passed and not other.statistical and other.sign == check.sign
        for run in trial.all_runs(other.scenarios[:2])
    ]
    if finding.run and finding.run.scenario.long:
        # It comes last, after the check's own small runs, which clear most mistakes far sooner.
        small = trial.all_runs(_without_long_runs(check).scenarios[:2])
        witnesses += [(check, run) for run in (*small, finding.run)]
    elif finding.run:
        witnesses.insert(0, (check, finding.run))
    suspects = []
    for name, solution in key.mistakes(check.sign):
        with suppress(*_CLEARING):
            if not any(judge.rules_out(trial, solution, run) for judge, run in witnesses):
                suspects.append(_Suspect(name, solution))
    # Draws fit a near miss more easily than results do, so a name must hold on a fresh batch too.
    # So do results that may come of several hidden draws.
    loose = check.statistical or _has_hidden_draws(check, finding, key)
    made = max(trial.batches(check.scenarios), 2) if loose else 1
    if trial.exercise.record and not check.statistical:
        made += EXTRA_BATCHES  # a kit knows the mistakes on few runs, so it takes more to meet them
    # Mistakes that are left level meet fresh cases: of this check, and of those passed before it.
    rounds = [(check, range(made))]
    rounds += [(check, range(k, k + 1)) for k in range(made, made + EXTRA_BATCHES)]
    rounds += [
        (_without_long_runs(other), range(1, 2))
        for other in trial.exercise.checks
        if other.name in trial.passed and other.sign == check.sign
    ]
    for judge, batches in rounds:
        for suspect in suspects:
            suspect.fits = judge.fit(trial, suspect.solution, key.right, batches)
            suspect.runs, suspect.finished = 0, False
        suspects = _survivors(suspects)
        best = max((suspect.score for suspect in suspects), default=0.0)
        names = {suspect.name for suspect in suspects if best - suspect.score < CLEAR_LEAD}
        if len(names) < 2:
            return names.pop() if names else None
    return None


def _has_hidden_draws(check: Check, finding: Finding, key: AnswerKey) -> bool:
    run = finding.run
    return isinstance(check, Replay) and run is not None and len(key.right.candidates(run)) > 1


def _survivors(suspects: list[_Suspect]) -> list[_Suspect]:
    """Those that no run rules out. Any that fall far behind wait, in case the leaders fail."""
    waiting: list[_Suspect] = []
    while running := [suspect for suspect in suspects if not suspect.finished]:
        fewest = min(suspect.runs for suspect in running)
        level = [suspect for suspect in running if suspect.runs == fewest]
        for suspect in level:
            suspect.advance()
        best = max(suspect.score for suspect in level)
        behind = [suspect for suspect in level if -math.inf < suspect.score < best - HOPELESS]
        waiting += behind
        suspects = [each for each in suspects if each.score > -math.inf and each not in behind]
    return suspects or (_survivors(waiting) if waiting else [])


def _keeps_state(trial: Trial, finding: Finding, key: AnswerKey) -> bool:
    """Whether the very first run, which was right, now ends otherwise on the same experience."""
    check = trial.exercise.checks[0]
    if trial.stopped or not (finding.run and isinstance(check, Replay)):
        return False
    # A reward that was rounded to 0 gives the same result whatever is remembered.
    first = next((r for r in trial.runs(check.scenarios[0])[:2] if r.tape.largest_reward), None)
    # With a hidden draw, a mistake on one of its sides would also be right only at times.
    if not (first and _is_right(trial, first, key)) or len(key.right.candidates(first)) > 1:
        return False
    # What is remembered may change the action too. Other seeds soon bring a lone step back.
    for attempt in range(ATTEMPTS if len(first.tape.steps) == 1 else 1):
        call = replace(first.call, seed=first.call.seed + attempt)
        for outcome in trial.runner.run([call], first.scenario.seconds):
            if outcome.fault:
                return False
            if outcome.log == first.outcome.log:
                return not _is_right(trial, replace(first, outcome=outcome), key)
    return False


def _is_right(trial: Trial, run: Run, key: AnswerKey) -> bool:
    try:
        comparison = compare(trial, run, key.right)
    except TooManySequencesError:
        return False
    return isinstance(comparison, Comparison) and bool(comparison.matching)
