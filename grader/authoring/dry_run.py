"""Takes one exercise through its checks a step at a time, so that a fault has one place."""

from __future__ import annotations

import ast
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

import numpy as np

from ..checks import Actions, Check, Converges, Finding, Frequencies, Replay, Scenario
from ..checks.assertions import PlainCheck
from ..checks.cases import problem_of
from ..checks.policies import departures
from ..checks.replaying.chooser import UnreplayableError
from ..checks.replaying.stage import Stage
from ..checks.solution import UNSEEN_TIES, TooManySequencesError
from ..checks.values import FormError, parts_of, split
from ..course import Exercise
from ..course.settings import refuse_unknown
from ..course.trial import ExerciseTrial
from ..engine.answer_key import AnswerKey, examine
from ..engine.checking import each_check
from ..engine.live_key import LiveKey
from ..environments.problems import Gym
from ..environments.table import Table
from ..errors import CourseError
from ..parameters import RNG, parameter_for
from ..sandbox.host import Sandbox
from ..submission import Submission
from .portability import require_portable, require_repeatable
from .unseen_ties import hides_ties

SEED = 0
SEE_DRAWS = "docs/draws.md lists the ways in which a reference may draw."


def dry_run(exercise: Exercise, sandbox: Sandbox) -> None:
    course = exercise.course
    _read_reference(exercise)
    tried: set[Gym] = set()
    for check in exercise.checks:
        with _placing(exercise, check):
            for scenario in check.scenarios:
                _read_cases(exercise, check, scenario, tried)
            if isinstance(check, PlainCheck) and check.mistake:
                refuse_unknown([check.mistake], course.mistakes, "mistake")
    with _placing(exercise, exercise.checks[0]):
        key = LiveKey(exercise)
    answer = Submission(course.reference.files(), course.modules).find(exercise.name)
    if answer is None or answer.problem or not answer.started:
        cause = answer.problem if answer and answer.problem else "it has no solution yet"
        raise CourseError(f"{_home(exercise)}: {cause}")
    with sandbox.open(exercise.prepared(answer.program)) as runner:
        for _ in each_check(ExerciseTrial(exercise, runner, SEED), key, _require_passing):
            pass  # the examiner raises at the first fault


def _require_passing(trial: ExerciseTrial, check: Check, key: AnswerKey) -> None:
    """Examine the reference, and raise CourseError where a check cannot work as it is written."""
    exercise = trial.exercise
    with _placing(exercise, check):
        finding = _try(trial, check, key)
    # Where the reference only disagrees with a check, the audit has more to say.
    if finding and (finding.mistake or not finding.disagreement):
        raise CourseError(
            f'{_home(exercise)}: the reference fails "{check.name}". The message to a '
            f"student would be:\n\n{finding.describe()}"
        )
    if isinstance(check, Actions) and check.ties:
        runs = [run for run in trial.made_runs() if run.scenario in check.scenarios and run.plays]
        with _placing(exercise, check):
            if hides_ties(runs, key.right):
                raise CourseError(f"{_home(exercise)}: {UNSEEN_TIES}")


def _read_reference(exercise: Exercise) -> None:
    reference = exercise.course.reference
    node = reference.functions[exercise.name][1]
    if isinstance(node, ast.FunctionDef):
        given = node.args
        if any([given.posonlyargs, given.vararg, given.kwarg, node.decorator_list]):
            raise CourseError(
                f"{_home(exercise)}: use plain parameters, with no *args, / or decorator"
            )


def _read_cases(exercise: Exercise, check: Check, scenario: Scenario, tried: set[Gym]) -> None:
    if not callable(scenario.generate):
        raise CourseError("cases: expected a function of `rng` that yields them")
    if exercise.is_class and not scenario.driver:
        raise CourseError(f"{scenario.name!r} needs a `driver=`, which says how to use the class")
    made = scenario.generate(Random(SEED))
    cases = [] if isinstance(made, dict) else list(made or ())
    if not cases:
        raise CourseError(f"{scenario.name!r} must `yield` at least one case")
    names = scenario.parameters(exercise.parameters)
    if unknown := [name for name in scenario.names if name not in names]:
        raise CourseError(
            f"names: there is no parameter `{unknown[0]}`. Map your own name to the usual one, as "
            'in names={"explore": "epsilon"}.'
        )
    for case in cases:
        if not isinstance(case, dict):
            raise CourseError(f"a case is a dict of arguments by name, but found {case!r:.60}")
        if isinstance(check, Frequencies) and "repeat" not in case:
            raise CourseError("each case needs `repeat`, the number of draws")
        plays = isinstance(check, Replay | Actions) and not isinstance(check, Frequencies)
        if unwrapped := [name for name in case if _is_bare_environment(case[name])]:
            raise CourseError(
                f"{unwrapped[0]}: expected Natural(table) or Gym(make), around the environment"
            )
        if plays and not problem_of(scenario.arguments(case, names)):
            raise CourseError("this check needs a function that takes an environment")
        if isinstance(env := problem_of(case), Gym) and env not in tried:
            require_repeatable(env)
            tried.add(env)
    calls = [call for _, call in scenario.calls(exercise.parameters, SEED)]
    require_portable(calls, exercise.course)


def _is_bare_environment(value: object) -> bool:
    return isinstance(value, Table) or (hasattr(value, "reset") and hasattr(value, "step"))


def _try(trial: ExerciseTrial, check: Check, key: AnswerKey) -> Finding | None:
    if not isinstance(check, Converges):
        _read_results(trial, check)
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


def _is_attribute_of_none(error: Exception) -> bool:
    return isinstance(error, AttributeError) and error.name is not None and error.obj is None


def _uses_rng(exercise: Exercise, line: str) -> bool:
    return (parameter_for(RNG, exercise.parameters) or RNG) in line


def _read_results(trial: ExerciseTrial, check: Check) -> None:
    """A reference agrees with itself even where it is not as `results` describes it."""
    described = [scenario for scenario in check.scenarios[:1] if scenario.results]
    for run in trial.all_runs(described):
        if run.outcome.fault or not run.call.parts:
            continue
        try:
            parts = split(run.outcome.value, len(run.call.parts))
            wrong = [each for each in run.scenario.policies if departures(each, parts, run.setting)]
        except FormError as error:
            raise CourseError(f"results: the reference returned {error}") from None
        if wrong:
            kind = type(wrong[0]).__name__
            raise CourseError(f"results: the reference's own {wrong[0].name} is not {kind}")


def _home(exercise: Exercise) -> str:
    module, node = exercise.course.reference.functions[exercise.name]
    return f"{module.path}, line {node.lineno}: {exercise.name}"


@contextmanager
def _placing(exercise: Exercise, check: Check) -> Iterator[None]:
    """Places an error at the innermost line of the author's, or else at the check."""
    course = exercise.course
    place = f"{exercise.assignment.folder / 'checks.py'}: {exercise.name}: {check.name}"
    try:
        yield
    except Exception as error:
        if isinstance(error, CourseError) and str(error).startswith(str(course.root)):
            raise
        folders = (course.reference.folder, exercise.assignment.folder)
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).parent in folders]
        line = f"{own[-1].filename}, line {own[-1].lineno}" if own else place
        code = f"`{own[-1].line}`" if own else "the reference"
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, TooManySequencesError):
            cause = (
                f"{error}, which the environment never sees. Use hidden_draw_checks, or runs with "
                f"fewer such draws. If {code} chooses an action, let its branches change nothing "
                f"else. {SEE_DRAWS}"
            )
        elif isinstance(error, UnreplayableError):
            cause = f"{code} cannot be replayed: {error}. {SEE_DRAWS}"
        elif isinstance(error, CourseError):
            line, cause = place, str(error)
        elif isinstance(error, AttributeError) and isinstance(error.obj, Stage):
            cause = (
                f"{code} cannot be replayed. Of `env`, use only reset, step and the two spaces. "
                + SEE_DRAWS
            )
        elif own and _is_attribute_of_none(error) and _uses_rng(exercise, own[-1].line or ""):
            cause = f'"{check.name}" is for functions that draw nothing. Try Frequencies or @check.'
        elif any(frame.name == parts_of.__name__ for frame in frames):
            line, cause = _home(exercise), "return a number, an array, a dict or a tuple of those"
        raise CourseError(f"{line}: {cause}") from error
