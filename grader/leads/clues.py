"""Clues from the symptom and the flow of values. Each returns the lines that it points at."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterable

from ..general_mistakes import NO_EXPERIENCE, TOO_FEW_EPISODES, TOO_MANY_EPISODES
from .evidence import Evidence
from .lines import LOOPS, Function, Line

RANDOM = (
    *("random", "rand", "randn", "uniform", "integers", "randint", "randrange"),
    *("choice", "choices", "sample", "binomial", "multinomial"),
)
_EXTREMES = ("argmax", "max", "amax", "argmin", "min")

# --- Crashes


def raised(e: Evidence) -> list[Line]:
    """The innermost line of the student's that was running."""
    return _frames(e)[-1:]


def called_it(e: Evidence) -> list[Line]:
    """The student's lines that led to the one that was running."""
    return _frames(e)[:-1]


def feeds_what_raised(e: Evidence) -> dict[Line, float]:
    """The lines whose values the running line reads, the nearest most strongly."""
    distances = e.listing.feeders(each for line in raised(e) for each in line.reads)
    return {line: 1 / distance for line, distance in distances.items()}


def misreads_the_environment(e: Evidence) -> list[Line]:
    """A call of `reset` or `step` whose result is not unpacked into as many parts as it has."""

    def fits(line: Line, parts: int) -> bool:
        if not (isinstance(line.node, ast.Assign) and isinstance(line.node.value, ast.Call)):
            return True
        names = getattr(line.targets[0], "elts", [])
        return len(names) == parts or any(isinstance(each, ast.Starred) for each in names)

    return [x for x in e.resets if not fits(x, 2)] + [x for x in e.steps if not fits(x, 5)]


def ends_the_running_loop(e: Evidence) -> list[Line]:
    """What should have ended a `while` loop that was running when the code was stopped."""
    around = [loop for line in _frames(e) for loop in (line, *line.heads)]
    return _ending(e, [loop for loop in around if isinstance(loop.node, ast.While)])


def was_stopped_outside_a_loop(e: Evidence) -> list[Line]:
    """The running line, as in a recursion. Within an endless loop it is a matter of luck."""
    return [] if ends_the_running_loop(e) else raised(e)


# --- Conduct, inputs and the form of the result


def ends_the_faulty_loop(e: Evidence) -> list[Line]:
    """What ends the loop over episodes or the loop over steps, whichever was misplayed."""
    if e.finding.mistake in (TOO_FEW_EPISODES, TOO_MANY_EPISODES, NO_EXPERIENCE):
        return _ending(e, e.episode_loops)
    return _ending(e, e.step_loops or e.episode_loops)


def ends_an_episode(e: Evidence) -> list[Line]:
    """What ends the loop over steps."""
    return _ending(e, e.step_loops)


def resets(e: Evidence) -> list[Line]:
    """A call of `env.reset` that is not in a loop, or the steps if there is no such call."""
    return [line for line in e.resets if not e.listing.loops_around(line)] if e.resets else e.steps


def touches_the_input(e: Evidence) -> list[Line]:
    """A line that changes the argument in place, or gives it another name."""
    listing, run = e.listing, e.finding.run
    positions = run.outcome.modified if run else []
    given = {each for number, each in enumerate(listing.parameters) if number in positions}
    changed = {v for line in listing.lines for v in line.changes if listing.aliases(v) & given}
    return [line for line in listing.lines if (line.changes | line.binds) & changed]


def returns(e: Evidence) -> list[Line]:
    """The `return`s, or the function's last line if there is none."""
    own = [line for line in e.listing.lines if line.scopes[:1] == [e.listing.entry]]
    return e.listing.returns or own[-1:]


def creates_the_result(e: Evidence) -> list[Line]:
    """A line that assigns a variable which is returned."""
    return [line for line in e.listing.lines if line.binds & e.listing.returned]


# --- Wrong values


def feeds_the_result(e: Evidence) -> list[Line]:
    """A line that the result comes from, unless it only chooses the action."""
    return [line for line in e.learning if line not in e.choosing or line.reads & e.settings]


def updates_the_result(e: Evidence) -> list[Line]:
    """A line that changes the wrong part of the result."""
    return [line for line in e.listing.updates if line in e.learning]


def computes(e: Evidence) -> list[Line]:
    """A line of arithmetic that the result comes from."""
    return [line for line in feeds_the_result(e) if _has_arithmetic(line)]


def reads_the_estimates(e: Evidence) -> list[Line]:
    """A line that reads the estimates for an update, such as a target."""
    reading = [line for line in e.learning if line.reads & e.listing.results]
    others = [line for line in reading if line not in e.choosing and line not in e.listing.updates]
    return [line for line in others if not _is_bare_return(line)]


def keeps_a_side_table(e: Evidence) -> list[Line]:
    """A change to what is kept beside the result, such as counts, traces or a model."""
    changing = [line for line in e.listing.lines if line.changes and not line.calls_of("append")]
    return [line for line in changing if line in e.learning and line not in e.listing.updates]


def chooses_twice_a_step(e: Evidence) -> list[Line]:
    """Several choices in one step, of which the one in the target may not be the one taken."""
    inside = [line for line in names_the_action(e) if line.parent in e.step_loops]
    return inside if len(inside) > 1 else []


def controls_the_learning(e: Evidence) -> list[Line]:
    """An `if` or a loop that decides how often the arithmetic runs."""
    return controls(e, computes(e))


def handles_an_odd_ending(e: Evidence) -> list[Line]:
    """A use of `terminated` or `truncated` in learning, where only special endings fail."""
    run = e.finding.run
    if not (run and run.plays):
        return []
    last = [run.tape.steps[episode.stop - 1] for episode in run.tape.episodes]
    live = {str(state) for state in run.tape.states}
    if not any(truncated or str(state) in live for state, _, _, truncated in last):
        return []
    ending = ends_an_episode(e)
    return [line for line in e.learning if line.reads & e.flags and line not in ending]


def stops_a_near_miss(e: Evidence) -> list[Line]:
    """What ends a loop that runs until its values settle, if they are nearly or often right."""
    if e.steps or not (e.is_near_miss or e.passing):
        return []
    loops = [line for line in e.listing.lines if isinstance(line.node, LOOPS)]
    return _ending(e, [x for x in loops if isinstance(x.node, ast.While) or e.listing.exits(x)])


def picks_an_extreme(e: Evidence) -> list[Line]:
    """A maximum or a minimum that the result comes from."""
    return [line for line in feeds_the_result(e) if line.calls_of(*_EXTREMES)]


# --- A wrong call in a training loop


def makes_the_call(e: Evidence) -> list[Line]:
    """A call of a method whose use the check found wrong, such as `add` or `backward`."""
    return [line for line in e.listing.lines if line.calls_of(*e.finding.calls)]


def decides_on_the_call(e: Evidence) -> list[Line]:
    """An `if` around the call."""
    return [test for line in makes_the_call(e) for test in e.listing.conditions(line)]


def feeds_the_call(e: Evidence) -> dict[Line, float]:
    """The lines whose values the call reads, the nearest most strongly."""
    distances = e.listing.feeders(each for line in makes_the_call(e) for each in line.reads)
    return {line: 1 / distance for line, distance in distances.items()}


def computes_for_the_call(e: Evidence) -> list[Line]:
    """A line of arithmetic that feeds the call."""
    return [line for line in feeds_the_call(e) if _has_arithmetic(line)]


# --- Wrong draws


def feeds_the_action(e: Evidence) -> list[Line]:
    """A line that the chosen action comes from."""
    return list(e.choosing)


def names_the_action(e: Evidence) -> list[Line]:
    """A line that makes the choice, or asks a helper for it."""
    choosers = (*e.listing.functions, *RANDOM, *_EXTREMES)
    playing = {scope for line in [*e.steps, *e.method] for scope in line.scopes} | {e.listing.entry}
    return [x for x in e.choosing if x.calls_of(*choosers) and playing.intersection(x.scopes[:1])]


def draws_unseen(e: Evidence) -> list[Line]:
    """A draw that is no action, such as that of a pair to plan from."""
    return [x for x in e.listing.lines if x.calls_of(*RANDOM) and x not in e.choosing]


def branches(e: Evidence) -> list[Line]:
    """An `if` on the way to the action."""

    def has_test(line: Line) -> bool:
        return isinstance(line.node, ast.If) or any(isinstance(n, ast.IfExp) for n in line.parts)

    return [line for line in e.choosing if has_test(line)]


def passes_a_constant(e: Evidence) -> list[Line]:
    """A call of a helper with a fixed number, where its other calls may have an argument."""
    return [
        line
        for line in e.listing.lines
        for call in line.calls_of(*e.listing.functions)
        if any(isinstance(n, ast.Constant) for argument in call.args for n in _branches(argument))
    ]


def is_in_the_method(e: Evidence) -> list[Line]:
    """A line of the method whose check failed. A crash shows its own place."""
    return [] if _frames(e) else e.method


def is_given(e: Evidence) -> Collection[Line]:
    """A line of the starter code."""
    return e.given


def only_defines(e: Evidence) -> list[Line]:
    """A `def` or `class` line."""
    return [line for line in e.listing.lines if isinstance(line.node, Function | ast.ClassDef)]


def _branches(node: ast.AST) -> list[ast.AST]:
    return [node.body, node.orelse] if isinstance(node, ast.IfExp) else [node]


def _frames(e: Evidence) -> list[Line]:
    fault = e.finding.run and e.finding.run.outcome.fault
    found = (e.listing.line_at(file, number) for file, number in (fault.places if fault else ()))
    return [line for line in found if line]


def _ending(e: Evidence, loops: list[Line]) -> list[Line]:
    """Return the heads and the exits of those loops, and the lines that set what they test."""
    tests = [x for loop in loops for x in (loop, *e.listing.exits(loop)) if x.reads]
    setting = e.listing.writers(variable for test in tests for variable in test.reads)
    inside = [line for line in setting if {*line.heads} & {*loops} and line not in e.steps]
    return [*tests, *(line for line in inside if not line.changes & e.listing.results)]


def controls(e: Evidence, lines: Iterable[Line]) -> list[Line]:
    """Return the `if`s and loops that decide how often those lines run, less those of playing."""
    found = []
    for line in lines:
        callers = [x for x in e.listing.lines if line.scopes and x.calls_of(line.scopes[0].name)]
        for each in (line, *callers):
            loops = [head for head in each.heads if isinstance(head.node, LOOPS)][:1]
            exits = [test for loop in loops for test in e.listing.exits(loop)]
            found += [*e.listing.conditions(each), *loops, *exits]
    playing = [*e.episode_loops, *e.step_loops]
    return [x for x in found if x not in playing and not (x.reads and x.reads <= e.flags)]


def _has_arithmetic(line: Line) -> bool:
    is_update = isinstance(line.node, ast.AugAssign)
    return is_update or any(isinstance(node, ast.BinOp) for node in line.parts)


def _is_bare_return(line: Line) -> bool:
    return isinstance(line.node, ast.Return) and not (line.calls or _has_arithmetic(line))
