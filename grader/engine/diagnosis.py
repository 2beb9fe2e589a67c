"""Names a failure's cause where it can be told. A wrong name is worse than none."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace

from ..checks import Check, Finding
from ..checks.replay import Comparison, Replay, compare
from ..checks.runs import Run
from ..checks.solution import CrashedError, TooManySequencesError
from ..checks.values import FormError
from ..course.trial import ExerciseTrial
from .answer_key import AnswerKey, Hypothesis

# How much better than any other a mistake must fit, in log likelihood.
CLEAR_LEAD = 5.0
# The true mistake ever trails another by this much with a chance of e**-12 at most.
HOPELESS = 12.0
EXTRA_BATCHES = 3  # of fresh cases, for mistakes that fit equally well so far
ATTEMPTS = 20  # at having the code take the same single step again
# What rules a known mistake out: it crashes, cannot be followed, or gives another shape.
MISMATCH_ERRORS = (CrashedError, TooManySequencesError, FormError)


def known_mistakes(
    trial: ExerciseTrial,
    check: Check,
    finding: Finding,
    key: AnswerKey,
    among: Iterable[Hypothesis],
) -> list[Hypothesis]:
    """Return those that account for all that the code did in this check, best first.

    They are forms of the same mistakes, or none if different ones fit equally well.
    """
    if not (finding.run and finding.run.scenario.long):
        check = _without_long_runs(check)
    witnesses = _witnesses(trial, check, finding)
    suspects = []
    for hypothesis in among:
        with suppress(*MISMATCH_ERRORS):
            solution = hypothesis.solution
            if not any(judge.rules_out(trial, solution, run) for judge, run in witnesses):
                suspects.append(_Suspect(hypothesis))
    for judge, batches in _stages(trial, check, finding, key):
        for suspect in suspects:
            suspect.fits = judge.fit(trial, suspect.hypothesis.solution, key.right, batches)
            suspect.runs, suspect.finished = 0, False
        suspects = sorted(_survivors(suspects), key=lambda suspect: -suspect.score)
        level = [s.hypothesis for s in suspects if suspects[0].score - s.score < CLEAR_LEAD]
        if len({hypothesis.names for hypothesis in level}) < 2:
            return level
    return []


def _without_long_runs(check: Check) -> Check:
    """Return the check with its short runs alone. Replaying a long one for each mistake is slow."""
    short = copy(check)
    short.scenarios = [scenario for scenario in check.scenarios if not scenario.long]
    return short


@dataclass(eq=False)
class _Suspect:
    """One form of a known mistake, held against the student's runs one at a time."""

    hypothesis: Hypothesis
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
        except MISMATCH_ERRORS:
            self.score = -math.inf


def _witnesses(trial: ExerciseTrial, check: Check, finding: Finding) -> list[tuple[Check, Run]]:
    """Return the runs that clear most mistakes quickly, each with the check that judges it."""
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
    return witnesses


def _stages(
    trial: ExerciseTrial, check: Check, finding: Finding, key: AnswerKey
) -> list[tuple[Check, range]]:
    """Return the checks and batches that suspects meet in turn, until one leads clearly."""
    # Draws fit a near miss more easily than results do, so a name must hold on a fresh batch too.
    # So do results that may come of several hidden draws.
    loose = check.statistical or _has_hidden_draws(check, finding, key)
    made = max(trial.batches(check.scenarios), 2) if loose else 1
    if not (key.answers_every_case or check.statistical):
        made += EXTRA_BATCHES  # it knows the mistakes on few runs, so it takes more to meet them
    # Mistakes that are left level meet fresh cases: of this check, and of those passed before it.
    stages = [(check, range(made))]
    stages += [(check, range(k, k + 1)) for k in range(made, made + EXTRA_BATCHES)]
    stages += [
        (_without_long_runs(other), range(1, 2))
        for other in trial.exercise.checks
        if other.name in trial.passed and other.sign == check.sign
    ]
    return stages


def _has_hidden_draws(check: Check, finding: Finding, key: AnswerKey) -> bool:
    run = finding.run
    return isinstance(check, Replay) and run is not None and len(key.right.candidates(run)) > 1


def _survivors(suspects: list[_Suspect]) -> list[_Suspect]:
    """Return the suspects that no run rules out.

    Any that fall far behind wait, in case the leaders fail.
    """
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


def keeps_state(trial: ExerciseTrial, finding: Finding, key: AnswerKey) -> bool:
    """Return whether the first run, which was right, now ends otherwise on the same experience."""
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


def _is_right(trial: ExerciseTrial, run: Run, key: AnswerKey) -> bool:
    try:
        comparison = compare(trial, run, key.right)
    except TooManySequencesError:
        return False
    return isinstance(comparison, Comparison) and bool(comparison.matching)
