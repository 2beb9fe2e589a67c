"""Chooses how much of a file's top-level code runs before its function is graded.

The quickest plan leaves out demos and slow imports, and takes the file as it ends. That is enough
for nearly all right code. A failure counts only once the fuller plans, and the file as it stood
before any name was reused, have had their turn.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from ..course.trial import ExerciseTrial
from ..results import ExerciseResult
from ..sandbox import limits
from ..sandbox.calls import Fault, Outcome
from ..sandbox.host import Sandbox
from ..sandbox.judge.runner import Batch, ChildRunner
from ..sandbox.program import Plan, Program
from ..sandbox.served import Function

# Code that ran out of time is not waited for in full again, only to see whether anything changed.
SHARE_OF_TIME_AFTER_A_STOP = 1 / 8


@dataclass
class Attempt:
    """One grading under one plan. Its child has ended, and `runner` is the record of it."""

    runner: ChildRunner
    result: ExerciseResult
    helpers: Mapping[str, Function]  # the right ones that were served to the child
    trial: ExerciseTrial | None = None  # its runs and findings, for the leads

    @property
    def fault(self) -> Fault | None:
        """The first fault of any call, not counting an interruption by the environment."""
        return _first_fault(self.runner.batches)

    @property
    def merit(self) -> tuple[bool, float, float, bool]:
        """What attempts are ranked by. After the points, one that got further reports better."""
        outcomes = [outcome for batch in self.runner.batches for outcome in batch.outcomes]
        fault = self.fault
        answered = [outcome.fault for outcome in outcomes].index(fault) if fault else math.inf
        report = self.runner.report
        is_whole = self.runner.program.used.isdisjoint([*report.cut_short, *report.postponed])
        return self.result.status == "passed", self.result.score, answered, is_whole


def best_attempt(
    program: Program,
    sandbox: Sandbox,
    grade: Callable[[ChildRunner], ExerciseResult],
    helpers: Mapping[str, Function],
) -> Attempt:
    """Grade the program under each plan that changes what it does, and return the best.

    Every plan meets the same cases with the same seeds, so only a real difference can count.
    """

    def attempt(plan: Plan) -> Attempt:
        with sandbox.open(replace(program, plan=plan), helpers) as runner:
            return Attempt(runner, grade(runner), helpers)

    best = attempt(program.plan)
    graded = [best]
    plans = list(_other_plans(best.runner))
    for plan in plans:  # grows as it is walked
        if best.result.status == "passed":
            break
        # Making the same calls again is far cheaper than judging them again.
        with sandbox.open(replace(program, plan=plan), helpers) as runner:
            is_same = behaves_as_in(graded[0].runner.batches, runner)
        if not is_same:
            graded.append(attempt(plan))
            best, runner = max(graded, key=lambda each: each.merit), graded[-1].runner
        plans += _other_plans(runner)
    return best


def _other_plans(runner: ChildRunner) -> Iterator[Plan]:
    """Yield the plans under which the failure that this runner saw might not happen."""
    program, report, plan = runner.program, runner.report, runner.program.plan
    # What is missing for want of a definition, an import or a main part shows as an exception.
    fault = _first_fault(runner.batches)
    crashed = fault is not None and fault.kind != "stopped"
    if plan.rewind_to is not None:
        if crashed and not plan.with_later_names:
            yield replace(plan, with_later_names=True)
        return
    yield from (replace(plan, rewind_to=point) for point in report.rewind_points)
    fuller = replace(
        plan,
        statement_seconds=limits.STATEMENT_SECONDS,
        demo_seconds=limits.DEMO_SECONDS,
        all_imports=plan.all_imports or crashed,
    )
    slow = program.used.intersection(report.cut_short)
    if (report.cut_short and not plan.demo_seconds) or (report.postponed and crashed):
        yield fuller
    elif crashed and program.reads_own_name and not plan.as_script:
        yield replace(fuller, as_script=True)
    elif slow and not plan.patient:
        yield replace(fuller, patient=slow)


def behaves_as_in(batches: list[Batch], runner: ChildRunner) -> bool:
    """Make the same calls again, and return whether each ends as it did."""
    for calls, seconds, outcomes in batches:
        if outcomes and (fault := outcomes[-1].fault) and fault.kind == "stopped":
            seconds *= SHARE_OF_TIME_AFTER_A_STOP
        if list(map(_essence, runner.run(calls, seconds))) != list(map(_essence, outcomes)):
            return False
    return True


def _essence(outcome: Outcome) -> str:
    """Return the outcome as text, in which NaN equals NaN.

    Where code was when it was stopped is a matter of luck, and is left out.
    """
    return "stopped" if outcome.fault and outcome.fault.kind == "stopped" else repr(outcome)


def _first_fault(batches: list[Batch]) -> Fault | None:
    faults = (outcome.fault for batch in batches for outcome in batch.outcomes)
    return next((fault for fault in faults if fault and fault.kind != "interrupted"), None)
