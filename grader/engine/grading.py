"""Grades exercises: finds each answer, runs it in a child, and records what came of it."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from ..course import Exercise
from ..course.installing import MissingPackagesError, require_installed
from ..course.trial import ExerciseTrial
from ..errors import CourseError, UngradableError
from ..leads.excerpts import helpers_of, syntax_errors
from ..recorded.exercise import as_checked
from ..results import ExerciseResult, Result
from ..sandbox import pytorch
from ..sandbox.host import Sandbox, SandboxError
from ..sandbox.judge.runner import ChildRunner
from ..sandbox.program import Plan, Program
from ..sandbox.served import Function
from ..seeds import derive
from ..submission import Answer, Submission
from .explaining import add_leads
from .helpers import with_right_helpers
from .imported_packages import account_for_missing, warn_of_packages
from .keys import key_for
from .kit_notes import marking_notes
from .loading import Attempt, best_attempt
from .missing import not_found, note_misplaced_work
from .pool import run_all
from .preloading import needs_torch, preload_torch
from .starter_code import best_repair, without_given_credit
from .verdicts import run_checks, ungraded


def grade_submission(
    exercises: Sequence[Exercise],
    submission: Submission,
    sandbox: Sandbox,
    seed: int,
    jobs: int | None = 1,
    on_result: Callable[[ExerciseResult], None] = lambda result: None,
) -> Result:
    """Grade the exercises over `jobs` processes, and call `on_result` as each is done."""
    # Found before the workers start, so that each file is parsed once and its notes are here.
    started = sum(bool((a := submission.find(e.name)) and a.started) for e in exercises)
    work = partial(_grade_with_flags, submission=submission, sandbox=sandbox, seed=seed)
    jobs = jobs if started > 1 else 1
    if needs_torch(exercises, submission):
        preload_torch(sandbox, jobs)
    results = {}
    for result, flags in run_all(work, exercises, jobs):
        for flag in flags:
            submission.note(flag, flag=True)
        results[result.name] = result
        on_result(result)
    in_order = [results[exercise.name] for exercise in exercises]
    return gather(exercises, in_order, seed, submission)


def grade_in_turn(
    exercises: Iterable[Exercise], submission: Submission, sandbox: Sandbox, seed: int
) -> Iterator[ExerciseResult]:
    """Yield each exercise's result, graded in this process when it is asked for."""
    for exercise in exercises:
        yield grade_exercise(exercise, submission, sandbox, seed)


def _grade_with_flags(
    exercise: Exercise, submission: Submission, sandbox: Sandbox, seed: int
) -> tuple[ExerciseResult, list[str]]:
    """Return an exercise's result, and the flags that grading it raised.

    A worker has only a copy of the submission, so the flags must be sent back.
    """
    before = len(submission.flags)
    return grade_exercise(exercise, submission, sandbox, seed), submission.flags[before:]


def gather(
    exercises: Sequence[Exercise],
    results: list[ExerciseResult],
    seed: int,
    submission: Submission,
) -> Result:
    """Return the whole result, with the notes on the files and on a kit's limits."""
    pairs = zip(exercises, results, strict=True)
    ran = [exercise for exercise, result in pairs if result.status in ("passed", "failed")]
    warn_of_packages(exercises, submission)
    return Result(seed, results, [*submission.notes, *marking_notes(ran)], submission.flags)


def grade_exercise(
    exercise: Exercise,
    submission: Submission,
    sandbox: Sandbox,
    seed: int,
    *,
    serve_helpers: bool = True,
    leads: bool = True,
) -> ExerciseResult:
    """Grade one exercise of a submission. Every command and interface marks through this.

    Whatever goes wrong on our side gives the status "error", which is never a zero.
    Without `serve_helpers`, a fault in another exercise that it calls counts as its own.
    Without `leads`, no time is spent on finding the lines to look at.
    """
    exercise = as_checked(exercise)
    try:
        answer = submission.find(exercise.name) or _defined_by_running(
            exercise, submission, sandbox
        )
        if answer is None or not answer.started:
            note_misplaced_work(exercise, submission)
        if answer is None:
            return not_found(exercise, submission)

        def grade(version: Answer) -> ExerciseResult:
            return _grade_answer(exercise, version, submission, sandbox, seed, serve_helpers, leads)

        with pytorch.default_settings():
            result = best_repair(exercise, answer, submission, grade)
        result.file, result.line, result.code = answer.file, answer.line, answer.code
        result.helpers = helpers_of(answer)
        return result
    except UngradableError:
        raise  # files past a limit are no fault of ours
    except Exception as error:
        known = isinstance(error, CourseError | SandboxError | MissingPackagesError)
        where = traceback.extract_tb(error.__traceback__)[-1]
        cause = error if known else f"{error!r} in {where.name}, line {where.lineno}"
        return ExerciseResult.of_error(exercise.name, exercise.points, str(cause))


def working_program(exercise: Exercise, answer: Answer, sandbox: Sandbox) -> Program:
    """Return the program under the plan by which it would be marked, to run it in other ways."""
    require_installed([exercise.assignment])
    exercise = as_checked(exercise)
    try:
        return _attempt(exercise, answer, sandbox, 0, "", answer.program, {}).runner.program
    except (CourseError, SandboxError):  # one's own code can be run without the course's checks
        return replace(exercise.prepared(answer.program), plan=Plan(all_imports=True))


def _attempt(
    exercise: Exercise,
    answer: Answer,
    sandbox: Sandbox,
    seed: int,
    file: str,
    program: Program,
    helpers: Mapping[str, Function],
) -> Attempt:
    """Grade the program under each plan that may matter, and return the best attempt."""
    seed = derive(seed, exercise.name)

    trials: dict[ChildRunner, ExerciseTrial] = {}

    def grade(runner: ChildRunner) -> ExerciseResult:
        trial = trials[runner] = ExerciseTrial(exercise, runner, seed, answer.build.text)
        result = run_checks(trial, key_for(exercise), file)
        result.output = runner.output
        if result.status != "passed":
            result.notes += runner.notes
        return result

    program = replace(program, parameters=tuple(exercise.parameters), seed=derive(seed, "loading"))
    best = best_attempt(exercise.prepared(program), sandbox, grade, helpers)
    return replace(best, trial=trials[best.runner])


def _defined_by_running(
    exercise: Exercise, submission: Submission, sandbox: Sandbox
) -> Answer | None:
    """Return an answer that no text shows, such as one that a loop puts into `globals()`."""
    for guess in submission.guesses(exercise.name):
        with sandbox.open(exercise.prepared(guess.program)) as runner:
            if runner.report.is_defined:
                return guess
    return None


def _grade_answer(
    exercise: Exercise,
    answer: Answer,
    submission: Submission,
    sandbox: Sandbox,
    seed: int,
    serve_helpers: bool,
    leads: bool,
) -> ExerciseResult:
    """Grade one version of an answer: its checks, then its helpers, then its leads."""
    if answer.problem:
        return replace(ungraded(exercise, "failed", answer.problem), look_at=syntax_errors(answer))
    if not answer.started:
        return ungraded(exercise, "not_started", "Not started.")
    require_installed([exercise.assignment])
    file = "" if submission.is_live else answer.file
    make_attempt = partial(_attempt, exercise, answer, sandbox, seed, file)
    attempt = make_attempt(answer.program, {})
    if serve_helpers and attempt.result.status != "passed":
        attempt = with_right_helpers(exercise, submission, sandbox, seed, attempt, make_attempt)
    result = without_given_credit(exercise, attempt, sandbox)
    account_for_missing(exercise, attempt.fault, submission)
    if (last := attempt.runner.program.plan.rewind_to) is not None:
        result.notes.append(
            f"`{exercise.name}` was graded as it stood at {answer.build.statements[last].place}, "
            "since later lines change something that it uses."
        )
    if leads and result is attempt.result:
        add_leads(attempt, answer, sandbox)
    if result.explaining_error:
        submission.note(f"{exercise.name}: {result.explaining_error}", flag=True)
    return result
