"""Grades an exercise's reference once, to find the checks that cannot work as they are written."""

from __future__ import annotations

import numpy as np

from ..checks import Actions, Check, Converges, Finding
from ..checks.assertions import PlainCheck
from ..checks.policies import wrong_states
from ..checks.solution import UNSEEN_TIES
from ..checks.values import FormError, split
from ..course import Exercise
from ..course.settings import refuse_unknown
from ..course.trial import ExerciseTrial
from ..engine.answer_key import AnswerKey, examine
from ..engine.checking import each_check
from ..engine.live_key import LiveKey
from ..environments.problems import Gym
from ..errors import CourseError
from ..sandbox.host import Sandbox
from ..submission import Submission
from .cases import SEED, require_plain_parameters, require_usable_cases
from .placing import place_of, placing_errors
from .unseen_ties import hides_ties


def dry_run(exercise: Exercise, sandbox: Sandbox) -> None:
    """Raise CourseError, placed at the author's line, at the first fault of an exercise."""
    course = exercise.course
    require_plain_parameters(exercise)
    tried: set[Gym] = set()
    for check in exercise.checks:
        with placing_errors(exercise, check):
            for scenario in check.scenarios:
                require_usable_cases(exercise, check, scenario, tried)
            if isinstance(check, PlainCheck) and check.mistake:
                refuse_unknown([check.mistake], course.mistakes, "mistake")
    with placing_errors(exercise, exercise.checks[0]):
        key = LiveKey(exercise)
    answer = Submission(course.reference.files(), course.modules).find(exercise.name)
    if answer is None or answer.problem or not answer.started:
        cause = answer.problem if answer and answer.problem else "it has no solution yet"
        raise CourseError(f"{place_of(exercise)}: {cause}")
    with sandbox.open(exercise.prepared(answer.program)) as runner:
        for _ in each_check(ExerciseTrial(exercise, runner, SEED), key, _require_passing):
            pass  # the examiner raises at the first fault


def _require_passing(trial: ExerciseTrial, check: Check, key: AnswerKey) -> None:
    """Examine the reference, and raise CourseError where a check cannot work as it is written."""
    exercise = trial.exercise
    with placing_errors(exercise, check):
        finding = _examine(trial, check, key)
    # Where the reference only disagrees with a check, the audit has more to say.
    if finding and (finding.mistake or not finding.disagreement):
        raise CourseError(
            f'{place_of(exercise)}: the reference fails "{check.name}". The message to a '
            f"student would be:\n\n{finding.describe()}"
        )
    if isinstance(check, Actions) and check.ties:
        runs = [run for run in trial.made_runs() if run.scenario in check.scenarios and run.plays]
        with placing_errors(exercise, check):
            if hides_ties(runs, key.right):
                raise CourseError(f"{place_of(exercise)}: {UNSEEN_TIES}")


def _examine(trial: ExerciseTrial, check: Check, key: AnswerKey) -> Finding | None:
    """Return the check's finding, as the engine's `examine` does, but with no need of a band."""
    if not isinstance(check, Converges):
        _require_described_results(trial, check)
        return examine(trial, check, key)
    # Its band may not have been measured yet.
    [run] = trial.runs(check.scenarios[0])
    if fault := run.outcome.fault:
        return Finding(lambda: fault.message)
    if not callable(check.truth):
        raise CourseError("truth: expected a function of the case, such as lambda case: VALUES")
    truth = check.true_values()
    if not np.isfinite(truth).all():
        raise CourseError("truth: it must return finite numbers")
    try:
        check.estimate(run.outcome.value, truth)
    except FormError as error:
        raise CourseError(
            f"truth: it has shape {truth.shape}, and the reference returned {error}"
        ) from None
    return None


def _require_described_results(trial: ExerciseTrial, check: Check) -> None:
    """Raise CourseError unless the reference returns what `results` describes.

    No check would notice, since a reference always agrees with itself.
    """
    described = [scenario for scenario in check.scenarios[:1] if scenario.results]
    for run in trial.all_runs(described):
        if run.outcome.fault or not run.call.parts:
            continue
        try:
            parts = split(run.outcome.value, len(run.call.parts))
            wrong = [
                each
                for each in run.scenario.policies
                if wrong_states(each, parts, run.policy_context)
            ]
        except FormError as error:
            raise CourseError(f"results: the reference returned {error}") from None
        if wrong:
            kind = type(wrong[0]).__name__
            raise CourseError(f"results: the reference's own {wrong[0].name} is not {kind}")
