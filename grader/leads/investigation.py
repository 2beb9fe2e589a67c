"""Gathers the evidence on a failed exercise, and adds the leads to its result."""

from __future__ import annotations

import ast
import posixpath
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice

import numpy as np

from ..checks import Check, Finding
from ..checks.runs import Run
from ..checks.solution import Solution, UnansweredError
from ..checks.values import FormError
from ..course.modules import methods_of
from ..course.stubs import stub
from ..course.trial import ExerciseTrial
from ..results import ExerciseResult
from ..sandbox.program import Program
from ..submission.building import Build
from .arithmetic import first_wrong_update, own_wrong_update
from .comparison import Comparison, Numbers
from .evidence import Evidence, symptom_of
from .execution_traces import (
    ExecutionTrace,
    OpenChild,
    TracedReference,
    trace_student,
    traced_reference,
)
from .lines import Line
from .listing import Listing
from .measuring import changed_settings, fitted_setting
from .notices import signature_notice, state_notice
from .ranking import likeliest, probabilities

MAX_FAILURES = 3  # checks that are looked into
MAX_FAILING_RUNS, MAX_PASSING_RUNS = 3, 2  # that are traced for each
MAX_STEPS = 45  # of a run that is traced
MAX_NODES = 8000  # of syntax, or about 500 lines. The judge has no limit on time of its own
NEAR = 0.01  # a result this close to the expected one, relative to its size, is a near miss


class Investigation:
    """The search for the lines to look at in one failed exercise.

    `program` is the one that was graded. `right` gives the expected results, and `sources` the text
    of the reference and of its allowed readings, of which a kit has none.
    """

    def __init__(
        self,
        trial: ExerciseTrial,
        build: Build,
        program: Program,
        open_child: OpenChild,
        right: Solution,
        sources: Callable[[], Sequence[str]],
    ) -> None:
        self._trial, self._build, self._program = trial, build, program
        self._open_child, self._right, self._sources = open_child, right, sources
        self._listing = _listing_of(build, program)

    def add_leads(self, result: ExerciseResult) -> None:
        """Set `look_at`, and add what was measured to the message of the first failed check."""
        self._add_notices(result)
        failures = self.evidence(result)
        result.look_at = likeliest([probabilities(each) for each in failures.values()])
        for check in result.checks:
            if evidence := failures.get(check.name):
                case = evidence.finding.describe()
                fuller = "\n\n".join(filter(None, [case, *self._paragraphs(evidence)]))
                check.message = check.message.replace(case, fuller, 1)
                break  # what a later check expects may already allow for this one's mistake

    def evidence(self, result: ExerciseResult) -> dict[str, Evidence]:
        """Return the evidence on each failed check that has a cause of its own, by its name."""
        findings = self._trial.findings
        causes = [each.name for each in result.checks if not each.same_cause_as]
        checks = [c for c in self._trial.exercise.checks if c.name in causes and c.name in findings]
        return {
            each.name: self._gather(each, findings[each.name]) for each in checks[:MAX_FAILURES]
        }

    def _add_notices(self, result: ExerciseResult) -> None:
        """Put a cause that only the text shows before the first failure."""
        entry, asked = self._listing.entry, self._trial.exercise.parameters
        notices = [signature_notice(entry, asked) if entry else "", state_notice(self._listing)]
        first = next(check for check in result.checks if check.status == "failed")
        first.message = "\n\n".join(filter(None, [*notices, first.message]))

    def _gather(self, check: Check, finding: Finding) -> Evidence:
        parameters = self._trial.exercise.parameters
        evidence = Evidence(self._listing, parameters, check, finding, symptom_of(check, finding))
        evidence.given = self._given
        evidence.methods = {each.group for each in self._trial.exercise.checks}
        if finding.run and evidence.symptom in ("values", "draws"):
            # Untrusted code makes the traces, and the text alone still gives leads without them.
            with suppress(Exception):
                self._trace(check, finding.run, evidence)
            with suppress(UnansweredError, FormError):
                self._size_up(finding.run, evidence)
        return evidence

    def _trace(self, check: Check, shown: Run, evidence: Evidence) -> None:
        failing, passing = self._small_runs(check, shown, evidence)
        runs = [*failing, *passing]
        if not runs:
            return
        traces = trace_student(self._listing, self._build, self._program, self._open_child, runs)
        for run, trace in zip(runs, traces, strict=False):
            # Code that remembers earlier calls may act otherwise in a fresh child.
            if trace.is_whole and trace.run.outcome.log == run.outcome.log:
                (evidence.failing if run in failing else evidence.passing).append(trace)
                trace.run = run
        readings = [self._compare(each, evidence) for each in self._references]
        evidence.comparisons = min(readings, key=_disagreement, default={})

    def _small_runs(
        self, check: Check, shown: Run, evidence: Evidence
    ) -> tuple[list[Run], list[Run]]:
        """Return runs that fail, from the one that the report shows, and runs that pass."""
        made = [run for run in self._trial.made_runs() if _is_small(run)]
        own = [run for run in made if run.scenario in check.scenarios]
        if evidence.symptom == "draws":  # no one run is wrong, and the longest shows the most
            return sorted(own or made, key=lambda run: len(run.outcome.log))[-1:], []
        failing = [shown] if _is_small(shown) else []
        passing: list[Run] = []
        for run in (run for run in own if run.scenario == shown.scenario and run is not shown):
            if (fails := self._fails(check, run)) is not None:
                (failing if fails else passing).append(run)
        first = self._trial.exercise.checks[0]
        if first.name not in self._trial.findings:
            passing += [run for run in made if run.scenario in first.scenarios[:1]]
        # In the smallest runs many numbers are equal by chance, so the largest is taken too.
        del failing[MAX_FAILING_RUNS - 1 : -1]
        return failing, passing[-MAX_PASSING_RUNS:]

    def _compare(
        self, reference: TracedReference, evidence: Evidence
    ) -> dict[ExecutionTrace, Comparison]:
        pairs = [(t, reference.trace(t.run)) for t in [*evidence.failing, *evidence.passing]]
        return {
            mine: Comparison(mine, self._listing, right, reference.listing)
            for mine, right in pairs
            if right
        }

    def _size_up(self, run: Run, evidence: Evidence) -> None:
        """For a function that draws nothing, note which parts are wrong, and how far."""
        if run.plays or run.call.repeat or not evidence.finding.disagreement:
            return
        expected = self._right.answer(run)
        errors = [
            np.abs(mine - right).max(initial=0) / (np.abs(right).max(initial=0) or 1)
            for mine, right in zip(run.result_like(expected), expected, strict=True)
        ]
        evidence.is_near_miss = all(error < NEAR for error in errors)
        evidence.wrong_parts = [
            n for n, error in enumerate(errors) if not error < NEAR * max(errors)
        ]

    def _worked_update(self, evidence: Evidence) -> str:
        """Return the wrong update in numbers, for the run that the report shows."""
        shown, trace = evidence.finding.run, next(iter(evidence.failing), None)
        # In a function of a few lines, the rule in numbers would be the answer itself.
        if not (evidence.symptom == "values" and trace and trace.run is shown and shown.plays):
            return ""
        if trace in evidence.comparisons and (
            text := first_wrong_update(evidence.comparisons[trace])
        ):
            return text
        parts = [part for each in self._right.candidates(shown) for part in each.result]
        expected = Numbers(number for part in parts for number in part.ravel().tolist())
        return own_wrong_update(trace, self._listing, expected) if parts else ""

    def _paragraphs(self, evidence: Evidence) -> list[str]:
        measured = changed_settings(evidence) or self._fitted_setting(evidence)
        return [self._worked_update(evidence), " ".join(measured)]

    def _fitted_setting(self, evidence: Evidence) -> list[str]:
        """Fit a setting to the smallest failing run, and confirm it on the largest."""
        if evidence.symptom != "values" or not evidence.compared or self._iterates:
            return []
        first, check = evidence.compared[0].mine.run, evidence.check
        others = [
            r for r in self._trial.made_runs() if r.scenario in check.scenarios and r is not first
        ]
        largest = sorted(filter(_is_small, others), key=lambda run: -len(run.outcome.log))
        failing = islice(filter(partial(self._fails, check), largest), MAX_FAILING_RUNS - 1)
        return fitted_setting([first, *failing], first.call.names, self._right)

    def _fails(self, check: Check, run: Run) -> bool | None:
        """Return None where there is no telling, as for a run of which a kit has no record."""
        try:
            return check.rules_out(self._trial, self._right, run)
        except (UnansweredError, FormError):
            return None

    @cached_property
    def _given(self) -> list[Line]:
        """The lines of the given files, and of the methods that are still as they were given."""
        exercise = self._trial.exercise
        files = exercise.course.modules.given
        [original] = ast.parse(stub(exercise)).body if exercise.is_class else [ast.Pass()]
        whole = {ast.dump(method) for method in methods_of(original) if not _has_gap(method)}
        kept = {each for each in self._listing.functions.values() if ast.dump(each) in whole}
        return [
            line
            for line in self._listing.lines
            if posixpath.basename(line.file) in files or kept.intersection(line.scopes)
        ]

    @cached_property
    def _references(self) -> list[TracedReference]:
        return [traced_reference(source, self._trial.exercise.name) for source in self._sources()]

    @cached_property
    def _iterates(self) -> bool:
        """Whether the reference loops until it settles, which with other arguments may be never."""
        lines = self._references[0].listing.lines
        has_while = any(isinstance(line.node, ast.While) for line in lines)
        return has_while and not any(run.plays for run in self._trial.made_runs())


def _listing_of(build: Build, program: Program) -> Listing:
    """Return the student's code that ran, less the longest statements if there is too much."""
    own = [
        each
        for each in build.used
        if not (each.problem or each.is_import or each.binds & program.served.keys())
    ]
    sizes = {each: sum(1 for _ in ast.walk(each.node)) for each in own}
    kept, room = set(), MAX_NODES
    for each in sorted(own, key=lambda each: (program.name not in each.binds, sizes[each])):
        if sizes[each] <= room:
            kept.add(each)
            room -= sizes[each]
    # Of two methods with one name, a listing knows the last, which must not be a base class's.
    own.sort(key=lambda each: isinstance(each.node, ast.ClassDef) and program.name in each.binds)
    return Listing([(each.cell.label, each.node) for each in own if each in kept], program.name)


def _has_gap(method: ast.FunctionDef) -> bool:
    return any(isinstance(node, ast.Raise) for node in ast.walk(method))


def _is_small(run: Run) -> bool:
    return not run.outcome.fault and len(run.outcome.log) <= MAX_STEPS


def _disagreement(comparisons: dict[ExecutionTrace, Comparison]) -> int:
    """Return how many of the student's values a reading of the reference does not have."""
    return sum(len([*each.foreign]) for each in comparisons.values())
