"""Execution traces: every value that the student's code, or the reference, computes in a call."""

from __future__ import annotations
import __future__

import ast
import marshal
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from ..checks.replaying import hooks
from ..checks.runs import Run
from ..checks.solution import LiveSolution, TooManySequencesError
from ..checks.values import FormError, rounding
from ..course.deciding.flow import CodeFlow
from ..course.deciding.rewriting import HOOKS, replayable
from ..sandbox.judge.runner import ChildRunner
from ..sandbox.program import Program
from ..sandbox.tracing import MAX_NOTES, MAX_NUMBERS, NOTE, UNREAD, TraceFull, Tracer
from ..submission.building import Build
from ..submission.syntax import compile_statement
from .instrumenting import Instrumenter, Site
from .lines import Line, called_name
from .listing import Listing

SECONDS = 1.0  # for a traced call, which ends by itself after `MAX_NOTES` notes
MAX_SEQUENCES = 64  # of hidden draws, for which the reference is traced
MAX_REFERENCES = 64  # that are kept compiled
HEAD_LENGTH = 3  # numbers that head a note: its site, and its value's rows and columns

OpenChild = Callable[[Program], AbstractContextManager[ChildRunner]]


@dataclass(eq=False)
class Event:
    """One evaluation of an expression."""

    site: Site
    time: int  # its position in the trace
    step: int  # how many steps had been taken in the environment
    numbers: list[float]
    shape: tuple[int, ...]
    inputs: Sequence[Event] = field(repr=False)  # the evaluations of its subexpressions

    @property
    def line(self) -> Line:
        """The line of its expression."""
        return self.site.line

    @property
    def is_scalar(self) -> bool:
        """Whether its value is a single number."""
        return bool(self.numbers) and not self.shape

    def walk(self) -> Iterator[Event]:
        """Yield itself, and all the evaluations within it."""
        yield self
        for each in self.inputs:
            yield from each.walk()


class ExecutionTrace:
    """All that one call computed, in order. Raises ValueError if the notes do not fit the sites."""

    def __init__(self, run: Run, sites: Sequence[Site], heads: Any, numbers: Any) -> None:
        self.run = run
        self.events: list[Event] = []
        types = set(map(type, [*heads, *numbers]))
        if len(heads) > HEAD_LENGTH * MAX_NOTES or not types <= {float, int}:
            raise ValueError("a trace is a limited list of numbers")
        waiting: dict[Site | None, list[Event]] = defaultdict(list)
        start = step = 0
        in_threes = zip(*[map(int, heads)] * HEAD_LENGTH, strict=True)
        for time, (number, rows, columns) in enumerate(in_threes):
            shape = tuple(size for size in (rows, columns) if size > 0)
            size = 0 if columns == UNREAD else max(rows, 1) * max(columns, 1)
            if not 0 <= number < len(sites) or size > min(MAX_NUMBERS, len(numbers) - start):
                raise ValueError("a note does not fit")
            site = sites[number]
            step += isinstance(site.node, ast.Call) and called_name(site.node) == "step"
            values = numbers[start : (start := start + size)]
            self.events.append(Event(site, time, step, values, shape, waiting.pop(site, ())))
            waiting[site.parent].append(self.events[-1])

    @property
    def is_whole(self) -> bool:
        """Whether it reaches the end of the call, and was not cut off at the limit."""
        return len(self.events) < MAX_NOTES

    @cached_property
    def lines(self) -> set[Line]:
        """The lines that ran."""
        return {event.line for event in self.events}


def trace_student(
    listing: Listing, build: Build, program: Program, open_child: OpenChild, runs: Sequence[Run]
) -> list[ExecutionTrace]:
    """Make the calls of those runs again, in a new child. The list ends at one that stops it."""
    instrumenter, compiled = Instrumenter(listing), list(program.statements)
    for number in program.used:
        statement = build.statements[number]
        if statement.defines_function and not (statement.problem or statement.guard):
            code = compile_statement(instrumenter.rewrite(statement.node), statement.cell)
            if not isinstance(code, str):
                compiled[number] = replace(compiled[number], code=marshal.dumps(code))
    calls = [replace(run.call, repeat=None) for run in runs]
    with open_child(replace(program, statements=compiled, is_traced=True)) as runner:
        outcomes = runner.run(calls, SECONDS)
    traces = []
    for run, outcome in zip(runs, outcomes, strict=False):
        if outcome.fault:
            break
        heads, numbers, value = outcome.value
        again = replace(run, outcome=replace(outcome, value=value))
        traces.append(ExecutionTrace(again, instrumenter.sites, heads, numbers))
    return traces


class TracedReference:
    """The reference's function, or an allowed reading of it, from a source that stands alone."""

    def __init__(self, source: str, name: str) -> None:
        tree = ast.parse(source)
        if (program := CodeFlow([tree])).needs_rewriting():
            tree = replayable(tree, program)
        self.listing = Listing([("", node) for node in tree.body], name)
        self._instrumenter, self._tracer = Instrumenter(self.listing), Tracer()
        tree.body = [self._instrumenter.rewrite(node) for node in tree.body]
        namespace: dict[str, Any] = {NOTE: self._tracer.note, HOOKS: hooks}
        flags = __future__.annotations.compiler_flag
        exec(compile(tree, "<reference>", "exec", flags, dont_inherit=True), namespace)
        self._function = namespace[name]

    def trace(self, run: Run) -> ExecutionTrace | None:
        """Return its trace on the run's experience. Where that depends on hidden draws, it is the
        one whose result is closest to the student's."""
        notes = []

        def traced(function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
            result = self._tracer.call(function, *arguments, **named)
            notes.append((result, self._tracer.heads, self._tracer.numbers))
            return result

        subject, call = run.call.wrapped(self._function, lambda first: partial(traced, first))
        solution, replayed = LiveSolution(subject, MAX_SEQUENCES), replace(run, call=call)
        try:
            if run.plays:
                solution.candidates(replayed)
            elif run.call.repeat:
                solution.probabilities(replayed)
            else:
                solution.answer(replayed)
        except (TraceFull, TooManySequencesError):
            return None
        if not notes:
            return None
        closest = min(notes, key=lambda each: _distance(run, each[0])) if notes[1:] else notes[0]
        return ExecutionTrace(run, self._instrumenter.sites, *closest[1:])


@lru_cache(maxsize=MAX_REFERENCES)
def traced_reference(source: str, name: str) -> TracedReference:
    """Return one that is shared, since a whole class is compared with the same few."""
    return TracedReference(source, name)


def _distance(run: Run, result: Any) -> tuple[int, float]:
    """Return how many entries differ from the student's, and by how much in all."""
    expected = run.parts_of(result)
    try:
        pairs = zip(run.result_like(expected), expected, strict=True)
    except FormError:
        return 0, 0.0
    gaps = np.nan_to_num(np.concatenate([np.abs(a - b).ravel() for a, b in pairs]))
    return int((gaps > rounding(0)).sum()), float(gaps.sum())
