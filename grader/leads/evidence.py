"""All that is known of one failed check, from which the clues are drawn."""

from __future__ import annotations

import ast
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from ..checks import Check, Finding
from ..general_mistakes import WRONG_FORM
from .comparison import Comparison
from .execution_traces import ExecutionTrace
from .lines import Line, Variable, called_name
from .listing import Listing

Symptom = Literal["crash", "timeout", "conduct", "input", "form", "values", "draws"]


def symptom_of(check: Check, finding: Finding) -> Symptom:
    """Return what kind of thing went wrong, which decides the clues that count."""
    run = finding.run
    if run and (fault := run.outcome.fault):
        if fault.kind == "misuse" and fault.mistake:
            return "conduct"
        return "timeout" if fault.kind == "stopped" else "crash"
    if run and run.outcome.modified:
        return "input"
    if finding.mistake == WRONG_FORM:
        return "form"
    if run and run.plays:
        played = len(run.tape.episodes)
        if run.tape.abandoned or played < run.episodes_asked:
            return "conduct"
    return "draws" if check.statistical and (check.sign or not run) else "values"


@dataclass
class Evidence:
    """One failed check, with the student's code as lines and the traces of its small runs."""

    listing: Listing
    parameters: Sequence[str]  # of the stub
    check: Check
    finding: Finding
    symptom: Symptom
    # Small runs of the student's code. With the reference at hand, each is also compared with it.
    failing: list[ExecutionTrace] = field(default_factory=list)
    passing: list[ExecutionTrace] = field(default_factory=list)
    comparisons: dict[ExecutionTrace, Comparison] = field(default_factory=dict)
    wrong_parts: list[int] = field(default_factory=list)  # of a result that is a tuple
    given: Collection[Line] = ()  # the lines that the student did not write
    methods: Collection[str] = ()  # of a class, those that have checks of their own
    is_near_miss: bool = False  # whether the result is wrong by very little

    @property
    def compared(self) -> list[Comparison]:
        """The comparisons of the failing runs, smallest first."""
        return [self.comparisons[each] for each in self.failing if each in self.comparisons]

    @cached_property
    def method(self) -> list[Line]:
        """The lines of the method that the check is about, if any, and those of its helpers."""
        names, lines = [self.check.group], []
        for name in names:  # grows as it is walked
            own = [line for line in self.listing.lines if name in [f.name for f in line.scopes]]
            called = {called_name(call) for line in own for call in line.calls}
            names += sorted(called.difference(names, self.methods))
            lines += own
        return lines

    @cached_property
    def steps(self) -> list[Line]:
        """The lines that call `env.step`."""
        return [line for line in self.listing.lines if line.calls_of("step")]

    @cached_property
    def resets(self) -> list[Line]:
        """The lines that call `env.reset`."""
        return [line for line in self.listing.lines if line.calls_of("reset")]

    @cached_property
    def episode_loops(self) -> list[Line]:
        """The outermost loop around each reset."""
        return [loop for line in self.resets for loop in self.listing.loops_around(line)[-1:]]

    @cached_property
    def step_loops(self) -> list[Line]:
        """The innermost loop around each step, unless that is the loop over episodes."""
        loops = [loop for line in self.steps for loop in self.listing.loops_around(line)[:1]]
        return [loop for loop in loops if loop not in self.episode_loops]

    @cached_property
    def flags(self) -> set[Variable]:
        """The variables that say whether an episode has ended, and how."""
        found: set[Variable | None] = set()
        for line in self.steps:
            for target in line.targets:
                found.update(
                    self.listing.variable(line, e) for e in getattr(target, "elts", [])[2:4]
                )
        size = -1
        while size < len(found):  # until no further variable is made of flags alone
            size = len(found)
            for variable, sources in self.listing.sources.items():
                if any(used and used <= found for _, used in sources):
                    found.add(variable)
        return {each for each in found if each and each[1] != "_"}

    @cached_property
    def settings(self) -> set[Variable]:
        """The variables that hold a fractional argument, such as a step size."""
        arguments = self.finding.run.call.positional if self.finding.run else ()
        pairs = zip(self.listing.parameters, arguments, strict=False)
        given = {variable for variable, value in pairs if isinstance(value, float)}
        return given | {v for v in list(self.listing.sources) if self.listing.aliases(v) & given}

    @cached_property
    def choosing(self) -> dict[Line, int]:
        """The lines that the chosen action comes from, by distance, apart from the learning."""
        listing = self.listing
        if not self.steps:
            return dict(self.learning) if self.symptom == "draws" else {}
        roots = {
            variable
            for line in self.steps
            for call in line.calls_of("step")
            for argument in call.args
            for variable in listing.variables(line, argument)
        }
        found = listing.feeders(roots, stop=listing.results | self.flags)
        inline = [
            line
            for line in self.steps
            if any(c.args for c in line.calls if c not in line.calls_of("step"))
        ]
        ending = [x for x in found if isinstance(x.node, ast.If) and x.reads <= self.flags]
        playing = {*self.steps, *self.resets, *ending}
        plain = {line: distance for line, distance in found.items() if line not in playing}
        return plain | dict.fromkeys(inline, 1)

    @cached_property
    def learning(self) -> dict[Line, int]:
        """The lines that the wrong part of the result comes from, by distance."""
        listing = self.listing
        wrong = set(listing.returned) if listing.is_class else set()
        right: set[Variable] = set()
        for line in listing.returns:
            value = getattr(line.node, "value", None)
            if isinstance(value, ast.Tuple) and self.wrong_parts:
                for number, part in enumerate(value.elts):
                    side = wrong if number in self.wrong_parts else right
                    side |= listing.variables(line, part)
            else:
                wrong |= line.reads
            wrong |= {each for test in listing.conditions(line) for each in test.reads}
        sound = {each for each in right if each in listing.results and listing.sources[each]}
        tests = [test for line in listing.returns for test in listing.conditions(line)]
        own = dict.fromkeys([*listing.returns, *tests], 1)
        return listing.feeders(wrong, stop=sound) | own
