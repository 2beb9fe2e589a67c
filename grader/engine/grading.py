"""Grades exercises: finds each answer, runs it in a child, and records what came of it."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

from .. import system
from ..checks import Trial
from ..course import Exercise
from ..errors import CourseError, UngradableError
from ..results import CheckResult, ExerciseResult, Result, Status
from ..sandbox.calls import Runner
from ..sandbox.host import Sandbox
from ..sandbox.sitting import Sitting
from ..seeds import derive
from ..submission import Answer, Submission
from .answer_key import AnswerKey
from .kit_notes import marking_notes
from .pool import run_all
from .verdicts import all_checks, run_checks

SHARES_PER_WORKER = 4


def grade_submission(
    exercises: Sequence[Exercise],
    submission: Submission,
    sandbox: Sandbox,
    seed: int,
    jobs: int | None = 1,
    on_result: Callable[[ExerciseResult], None] = lambda result: None,
) -> Result:
    # Found before the workers start, so that each file is parsed once and its notes are here.
    started = sum(bool((a := submission.find(e.name)) and a.started) for e in exercises)
    workers = system.pool_size(jobs) if started > 1 else 1
    done: Iterable[ExerciseResult] = grade_in_turn(exercises, submission, sandbox, seed)
    if workers > 1:
        # Few shares save starting children, and many keep every worker busy to the end.
        count = min(len(exercises), SHARES_PER_WORKER * workers)
        work = partial(_grade_share, submission=submission, sandbox=sandbox, seed=seed)
        done = chain.from_iterable(run_all(work, [exercises[n::count] for n in range(count)], jobs))
    results = {}
    for result in done:
        results[result.name] = result
        on_result(result)
    in_order = [results[exercise.name] for exercise in exercises]
    return gather(exercises, in_order, seed, submission)


def grade_in_turn(
    exercises: Iterable[Exercise], submission: Submission, sandbox: Sandbox, seed: int
) -> Iterator[ExerciseResult]:
    with sandbox.sitting() as sitting:
        for exercise in exercises:
            yield grade_exercise(exercise, submission, sitting, seed)


def _grade_share(
    exercises: Iterable[Exercise], submission: Submission, sandbox: Sandbox, seed: int
) -> list[ExerciseResult]:
    return list(grade_in_turn(exercises, submission, sandbox, seed))


def gather(
    exercises: Sequence[Exercise],
    results: list[ExerciseResult],
    seed: int,
    submission: Submission | None = None,
) -> Result:
    """The whole result, with what there is to say about the files and about a kit's limits."""
    pairs = zip(exercises, results, strict=True)
    ran = [exercise for exercise, result in pairs if result.status in ("passed", "failed")]
    notes, flags = (submission.notes, submission.flags) if submission else ([], [])
    return Result(seed, results, [*notes, *marking_notes(ran)], flags)


def grade_exercise(
    exercise: Exercise, submission: Submission, sandbox: Sandbox | Sitting, seed: int
) -> ExerciseResult:
    """Whatever goes wrong on our side gives the status "error", which is never a zero."""
    try:
        answer = submission.find(exercise.name)
        if answer is None:
            return ungraded(exercise, "not_started", _missing(exercise.name, submission))
        result = _grade_answer(exercise, answer, sandbox, seed)
        result.file, result.line, result.code = answer.file, answer.line, answer.code
        return result
    except UngradableError:
        raise  # files past a limit are no fault of ours
    except Exception as error:
        known = isinstance(error, CourseError)
        where = traceback.extract_tb(error.__traceback__)[-1]
        cause = error if known else f"{error!r} in {where.name}, line {where.lineno}"
        return ExerciseResult.of_error(exercise.name, exercise.points, str(cause))


def grade_function(
    exercise: Exercise, runner: Runner, seed: int, file: str = "", source: str = ""
) -> ExerciseResult:
    """`source` is the student's code that the function uses, which only diagnosis reads."""
    trial = Trial(exercise, runner, derive(seed, exercise.name), source)
    checks = run_checks(trial, AnswerKey(exercise), file)
    status: Status = next((c.status for c in checks if c.status != "passed"), "passed")
    result = ExerciseResult(exercise.name, status, checks, output=runner.output)
    if status != "passed":
        result.notes = runner.notes
    return result


def _grade_answer(
    exercise: Exercise, answer: Answer, sandbox: Sandbox | Sitting, seed: int
) -> ExerciseResult:
    if answer.problem:
        return ungraded(exercise, "failed", answer.problem)
    if not answer.started:
        return ungraded(exercise, "not_started", "Not started.")
    with sandbox.open(answer.program) as runner:
        result = grade_function(exercise, runner, seed, answer.file, answer.program.text)
    if result.status == "failed":
        first = next(check for check in result.checks if check.status == "failed")
        _blame_signature(exercise, answer, first)
    return result


def _blame_signature(exercise: Exercise, answer: Answer, check: CheckResult) -> None:
    """Puts the true cause first, if the function's parameters are not those of the stub."""
    given, asked = answer.parameters, list(exercise.parameters)
    moved = [name for name, due in zip(given, asked, strict=False) if name != due and name in asked]
    if moved or check.message.startswith(f"TypeError: {exercise.name}() "):
        cause = f"Your parameter `{moved[0]}` is out of place. " if moved else ""
        call = f"{exercise.name}({', '.join(asked)})"
        check.message = f"{cause}Your function is called as `{call}`.\n\n{check.message}"
        check.mistake = None


def ungraded(exercise: Exercise, status: Status, message: str) -> ExerciseResult:
    return ExerciseResult(exercise.name, status, all_checks(exercise, status, message))


def _missing(name: str, submission: Submission) -> str:
    if submission.is_nested(name):
        return f"`{name}` is indented inside something else. Define it at the top level."
    close = submission.near_misses(name)
    hint = f" If `{close[0]}` is meant to be it, rename that." if close else ""
    return f"No function named `{name}` was found.{hint}"
