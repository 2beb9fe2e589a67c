"""Clues from execution traces. Each returns the lines that it points at, some with a strength."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from .clues import RANDOM, controls, updates_the_result
from .comparison import Comparison
from .evidence import Evidence
from .lines import Line
from .text_clues import outlives_the_episode


def first_goes_astray(e: Evidence) -> Mapping[Line, float]:
    """Where right numbers first gave a foreign one, unless that also happens in runs that pass."""
    passed = [e.comparisons[each] for each in e.passing if each in e.comparisons]
    harmless = {event.site for each in passed for event in each.foreign}

    def first(each: Comparison) -> list[Line]:
        origins = [event for event in each.origins if event.site not in harmless] or each.origins
        return [event.line for event in origins[-1:]]

    return _votes(e, first)


def goes_astray(e: Evidence) -> Mapping[Line, float]:
    """Wherever right numbers gave a foreign one that led to the wrong update."""
    return _votes(e, lambda each: (event.line for event in each.origins))


def feeds_what_goes_astray(e: Evidence) -> Mapping[Line, float]:
    """The lines whose values are read there."""

    def writers(each: Comparison) -> list[Line]:
        reads = [event for origin in each.origins for event in origin.walk()]
        return e.listing.writers(
            filter(None, (e.listing.variable(r.line, r.site.node) for r in reads))
        )

    return _votes(e, writers)


def controls_a_miscounted_update(e: Evidence) -> Mapping[Line, float]:
    """What decides whether an update is made, where there are more or fewer than the rule's."""

    def deciding(each: Comparison) -> list[Line]:
        if len(each.my_updates) == len(each.right_updates):
            return []
        return controls(e, updates_the_result(e))

    return _votes(e, deciding)


def runs_only_in_failures(e: Evidence) -> list[Line]:
    """A line that runs in every small run that fails, and in none that passes."""
    if not (e.failing and e.passing):
        return []
    always = set.intersection(*(trace.lines for trace in e.failing))
    return list(always.difference(*(trace.lines for trace in e.passing)))


def never_runs(e: Evidence) -> list[Line]:
    """A line of a function that ran in none of the traced runs."""
    ran = {line for trace in [*e.failing, *e.passing] for line in trace.lines}
    return [line for line in e.listing.lines if ran and line.scopes and line not in ran]


def fails_only_after_an_episode(e: Evidence) -> list[Line]:
    """What is carried between episodes, if the first episode is always right."""
    firsts = [(c.missed, c.right.run.tape) for c in e.compared if c.right.run.plays]
    if any(missed and missed.step <= tape.episodes[0].stop for missed, tape in firsts):
        return []
    if any(len(t.run.tape.episodes) < 2 for t in e.failing if t.run.plays):
        return []
    return outlives_the_episode(e)


def chooses_from_foreign_values(e: Evidence) -> Mapping[Line, float]:
    """Where the foreign numbers began that the choice of an action uses."""

    def origins(each: Comparison) -> list[Line]:
        used = [event for event in each.foreign if event.line in e.choosing]
        found = each.origins_of(event for event in used if not event.line.calls_of(*RANDOM))
        return [event.line for event in found if not event.line.calls_of(*RANDOM)]

    return _votes(e, origins)


def _votes(e: Evidence, lines_of: Callable[[Comparison], Iterable[Line]]) -> dict[Line, float]:
    """Return the share of the failing runs that point at each line."""
    votes = Counter(line for each in e.compared for line in set(lines_of(each)))
    return {line: count / len(e.compared) for line, count in votes.items()}
