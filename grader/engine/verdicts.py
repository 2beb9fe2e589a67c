"""Turns the account of an exercise's checks into its result, which reports each cause once."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace

from ..checks import Check, Finding
from ..course import Exercise
from ..course.trial import ExerciseTrial
from ..reports.text import listed
from ..results import WHOLE_EXERCISE, CheckResult, ExerciseResult, Status
from .accounting import Account, Failure
from .answer_key import AnswerKey
from .checking import each_check
from .groups import has_groups, mark_by_groups
from .marks import mark, share_out, title_of
from .reproduction import reproduction

UNEXPLAINED = "The grader failed while it explained this mark, which may be too low"


def run_checks(trial: ExerciseTrial, key: AnswerKey, file: str) -> ExerciseResult:
    """Return the checks' results, the mistakes and the mark."""
    result, account = _run_together(trial, key, file)
    if not has_groups(trial.exercise) or _is_all_named(account):
        return result
    return mark_by_groups(trial, lambda part: _run_together(part, key, file)[0])


def _is_all_named(account: Account) -> bool:
    """Return whether known mistakes account for all that is wrong, if anything is."""
    return all(failure.names and failure.is_carried for failure in account.failures)


def _run_together(
    trial: ExerciseTrial, key: AnswerKey, file: str
) -> tuple[ExerciseResult, Account]:
    """Run all the trial's checks as one group, and return the result and its account."""
    account = Account(trial, key)
    for check, finding in each_check(trial, key):
        account.judge(check, finding)
    account.probe()
    trial.findings = {each.check.name: each.finding for each in reversed(account.failures)}
    return _result(account, file), account


def _result(account: Account, file: str) -> ExerciseResult:
    trial = account.strict
    exercise, checks = trial.exercise, _check_results(account, file)
    if not account.failures:
        return ExerciseResult(exercise.name, "passed", checks)
    verdict = mark(account)
    # A gap on one branch is a crash like any other, if the code has something to show without it.
    unfinished = _unfinished(exercise, account.failures[0].finding)
    if unfinished and not (trial.passed or verdict.share):
        return unfinished
    share_out(verdict.share, checks)
    result = ExerciseResult(
        exercise.name, "failed", checks, why=verdict.why, behaviour=verdict.behaviour
    )
    result.mistakes = list(dict.fromkeys(name for f in account.failures for name in f.shown_names))
    if account.internal_error:
        result.explaining_error = f"{UNEXPLAINED}: {account.internal_error}."
        result.notes.append(result.explaining_error)
    return result


def ungraded(exercise: Exercise, status: Status, message: str) -> ExerciseResult:
    """Return the result of an exercise in which, for one cause, no check earns anything."""
    if exercise.assignment.has_own_packages:  # which reading its checks may import
        whole = CheckResult(WHOLE_EXERCISE, status, 0.0, float(exercise.points), message)
        return ExerciseResult(exercise.name, status, [whole])
    first = exercise.checks[0].name
    checks = [
        CheckResult(
            check.name,
            status,
            0.0,
            exercise.points_for(check),
            message if check.name == first else f'Same cause as "{first}".',
            same_cause_as=None if check.name == first else first,
        )
        for check in exercise.checks
    ]
    return ExerciseResult(exercise.name, status, checks)


def _unfinished(exercise: Exercise, finding: Finding) -> ExerciseResult | None:
    """Return the result of code that stopped at an unwritten or broken part, if it did."""
    fault = finding.run and finding.run.outcome.fault
    if not fault:
        return None
    if fault.kind == "broken_file":
        return ungraded(exercise, "blocked", fault.message)
    if fault.kind == "not_implemented" and fault.function != exercise.name:
        if fault.function in exercise.course.exercises:
            message = f"It calls {fault.function}, which is not written yet."
            return replace(ungraded(exercise, "blocked", message), waits_for=fault.function)
        if exercise.is_class:
            message = f"`{fault.function}` is not written yet.\n\n{fault.message}"
            return ungraded(exercise, "not_started", message)
    elif fault.kind == "not_implemented":
        message = f"It still raises NotImplementedError.\n\n{fault.message}"
        return ungraded(exercise, "not_started", message)
    return None


def _check_results(account: Account, file: str) -> list[CheckResult]:
    """Return each check's status and message. Only those that passed have points as yet."""
    exercise = account.trial.exercise
    results: dict[str, CheckResult] = {}
    reported: dict[Hashable, CheckResult] = {}  # by cause
    for check in exercise.checks:
        points = exercise.points_for(check)
        if failures := account.failures_of(check):
            result = _failed(exercise, check, failures, file)
            fault = failures[0].finding.run and failures[0].finding.run.outcome.fault
            cause = result.mistake or (fault.identity if fault else check.name)
            first = reported.setdefault(cause, result)
            if first is not result:
                result = _following(check, points, first, 'Same cause as "{}".')
        elif check.name in account.strict.passed:
            result = CheckResult(check.name, "passed", points, points)
        elif unmet := [name for name in check.needs if name not in account.trial.passed]:
            result = _following(check, points, results[unmet[0]], 'Waits for "{}" to pass.')
        else:
            first = next(iter(reported.values()))
            is_judged = check.name in account.judged
            words = 'Right, apart from "{}".' if is_judged else 'Waits for "{}" to pass.'
            result = _following(check, points, first, words)
        results[check.name] = result
    return list(results.values())


def _failed(
    exercise: Exercise, check: Check, failures: Sequence[Failure], file: str
) -> CheckResult:
    """Explain each mistake, and show the case that failed first."""
    names = [name for failure in failures for name in failure.shown_names]
    paragraphs = [exercise.course.explanation(name) for name in dict.fromkeys(names)]
    first, last = failures[0], failures[-1]
    paragraphs += _shown(exercise, first)
    if last is not first and not (last.is_carried and last.finding.disagreement):
        paragraphs += ["Something else is wrong as well.", *_shown(exercise, last)]
    finding = first.finding
    return CheckResult(
        check.name,
        "failed",
        0.0,
        exercise.points_for(check),
        message="\n\n".join(filter(None, paragraphs)),
        mistake=names[0] if names else None,
        reproduce=reproduction(exercise, finding.run, file) if finding.run else "",
        chart=finding.chart() if finding.chart else None,
    )


def _shown(exercise: Exercise, failure: Failure) -> list[str]:
    if not (failure.key.carried and failure.finding.disagreement):
        return [failure.finding.describe()]
    titles = listed([title_of(exercise, name) for name in failure.key.carried])
    return [failure.finding.describe(), f"What is expected here already allows for {titles}."]


def _following(check: Check, points: float, first: CheckResult, message: str) -> CheckResult:
    """Return the result of a check whose failure follows from that of `first`."""
    cause = first.same_cause_as or first.name
    return CheckResult(
        check.name, "failed", 0.0, points, message.format(first.name), same_cause_as=cause
    )
