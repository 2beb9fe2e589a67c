"""Runs an exercise's checks in order on a loaded function, and reports each cause once."""

from __future__ import annotations

from ..checks import Check, Finding, Trial
from ..course import Exercise
from ..results import CheckResult, Status
from .answer_key import AnswerKey
from .diagnosis import diagnose
from .reproduction import reproduction


def run_checks(trial: Trial, key: AnswerKey, file: str) -> list[CheckResult]:
    exercise = trial.exercise
    results: dict[str, CheckResult] = {}
    reported: dict[str, CheckResult] = {}  # by cause
    unfinished: tuple[Status, str] | None = None
    for check in exercise.checks:
        points = exercise.points_for(check)
        unmet = [results[name] for name in check.needs if name not in trial.passed]
        if unmet:
            result = _following(check, points, unmet[0], f'Waits for "{unmet[0].name}" to pass.')
        elif (finding := examine(trial, check, key)) is None:
            trial.passed.add(check.name)
            result = CheckResult(check.name, "passed", points, points)
        else:
            unfinished = unfinished or _unfinished(exercise, finding)
            result = _failure(trial, check, finding, key, file)
            fault = finding.run and finding.run.outcome.fault
            cause = result.mistake or (fault and fault.message.partition("\n")[0]) or check.name
            first = reported.setdefault(cause, result)
            if first is not result:
                result = _following(check, points, first, f'Same cause as "{first.name}".')
        results[check.name] = result
    # A gap on one branch is a crash like any other, and costs only the checks that reach it.
    if unfinished and not trial.passed:
        return all_checks(exercise, *unfinished)
    for check in exercise.checks:
        if check.name in trial.passed and (finding := check.probe(trial)):
            results[check.name] = _failure(trial, check, finding, key, file)
    return list(results.values())


def all_checks(exercise: Exercise, status: Status, message: str) -> list[CheckResult]:
    """One cause for which no check earns anything."""
    first = exercise.checks[0].name
    return [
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


def examine(trial: Trial, check: Check, key: AnswerKey) -> Finding | None:
    """Right code matches some reading, and that reading's test alone bounds its chance to fail."""
    finding = check.examine(trial, key.right)
    if finding and finding.disagreement:
        for reading in key.other_readings(check.sign):
            if check.examine(trial, reading) is None:
                return None
    return finding


def _unfinished(exercise: Exercise, finding: Finding) -> tuple[Status, str] | None:
    fault = finding.run and finding.run.outcome.fault
    if not fault:
        return None
    if fault.kind == "broken_file":
        return "blocked", fault.message
    if fault.kind == "not_implemented" and fault.function != exercise.name:
        if fault.function in exercise.course.exercises:
            return "blocked", f"It calls {fault.function}, which is not written yet."
    elif fault.kind == "not_implemented":
        return "not_started", f"It still raises NotImplementedError.\n\n{fault.message}"
    return None


def _failure(
    trial: Trial, check: Check, finding: Finding, key: AnswerKey, file: str
) -> CheckResult:
    exercise = trial.exercise
    trial.findings[check.name] = finding
    trouble = ""
    try:
        mistake = diagnose(trial, check, finding, key)
    except Exception as error:  # the mark is known by now, and needs no name
        mistake, trouble = finding.mistake, f"(The search for a known mistake failed: {error!r}.)"
    trial.named |= {mistake} if mistake else set()
    explanation = mistake and exercise.course.explanation(mistake)
    return CheckResult(
        check.name,
        "failed",
        0.0,
        exercise.points_for(check),
        message="\n\n".join(filter(None, [explanation, finding.describe(), trouble])),
        mistake=mistake,
        reproduce=reproduction(exercise, finding.run, file) if finding.run else "",
        chart=finding.chart() if finding.chart else None,
    )


def _following(check: Check, points: float, first: CheckResult, message: str) -> CheckResult:
    cause = first.same_cause_as or first.name
    return CheckResult(check.name, "failed", 0.0, points, message, same_cause_as=cause)
