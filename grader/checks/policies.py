"""Judges a policy in a result, which must be greedy in the result's values with any tie-break.

What is compared is each state's distance from the nearest right policy. That is nothing for right
code, and a known mistake has distances of its own, so the part needs no check of its own.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..errors import CourseError
from ..sandbox.plain_data import to_plain
from .entries import TEXT, Path, Subscripts, leaves, path_of
from .values import FormError, kind_of, rounding

# Values this close count as tied. It covers `np.isclose`, whose own tolerances are 1e-5 and 1e-8.
TIED_RELATIVE, TIED_ABSOLUTE = 2e-5, 2e-8
NEGLIGIBLE = rounding(0)  # as an error in a probability

Row = dict[Hashable, float]  # by action


@dataclass(frozen=True)
class Greedy:
    """Names a part of a result that gives each state an action of the highest value.

    `of` names the part or the argument that holds the action values, or is a function that works
    them out from the case. The part may be a dict, an array, or a function of the state.
    """

    name: str
    of: str | Callable[[dict[str, Any]], Any] = "Q"


class EpsilonGreedy(Greedy):
    """Like `Greedy`, for a part that gives each action's probability under the call's epsilon."""


class PolicyContext(NamedTuple):
    """What a policy is judged by in one run, besides the result itself."""

    results: Sequence[str | Greedy | None]  # as the scenario describes them
    case: dict[str, Any]
    arguments: dict[str, Any]  # by the function's own names
    epsilon: float | None
    n_actions: int  # of the environment, or 0 if there is none


class WrongState(NamedTuple):
    """A state in which a policy is wrong."""

    state: Hashable
    values: Row
    given: Any  # an action, a row of probabilities, or None
    right: Any  # the nearest right answer
    gaps: Row


def wrong_states(greedy: Greedy, parts: Sequence[Any], context: PolicyContext) -> list[WrongState]:
    """Return where the policy among these plain parts is wrong. Raises FormError for a bad form."""
    policy = parts[context.results.index(greedy)]
    if not (isinstance(policy, list) or (isinstance(policy, dict) and "items" in policy)):
        raise FormError(f"as {greedy.name} {kind_of(policy)}, where a policy is expected")
    states, table = _rows(leaves(_values(greedy, parts, context)))
    is_soft = isinstance(greedy, EpsilonGreedy)
    _, given = _rows(leaves(policy) if is_soft else _as_rows(leaves(policy)))
    if given and table and set(map(len, given)).isdisjoint(map(len, table)):
        wanted = "each action's probability" if is_soft else "one action"
        raise FormError(f"a {greedy.name} that does not give {wanted} for each state")
    epsilon = context.epsilon if is_soft else 0.0
    if epsilon is None:
        raise CourseError(f"results: {greedy.name}: no parameter is known to be epsilon")
    clear: list[WrongState] = []
    tied: list[WrongState] = []
    for path, row in table.items():
        row = dict.fromkeys(range(context.n_actions), 0.0) | row
        best = _best(row)
        is_all_tied = len(best) == len(row)
        if not best or (is_all_tied and path not in given):
            continue  # the values are not finite, or the state may never have been met
        own = given.get(path, {})
        if is_soft:
            found = _nearest_probabilities(own, row, best, epsilon)
        else:
            found = _nearest_action(own, best)
        if found[2]:
            (tied if is_all_tied else clear).append(WrongState(states[path], row, *found))
    # Whether a table has rows for states of which it knows nothing is a matter of style.
    return clear or tied


def as_gaps(parts: Sequence[Any], context: PolicyContext) -> list[Any]:
    """Return the plain parts, with each policy replaced by its distances from a right one."""
    return [
        to_plain({each.state: each.gaps for each in wrong_states(described, parts, context)})
        if isinstance(described, Greedy)
        else part
        for described, part in zip(context.results, parts, strict=True)
    ]


def _values(greedy: Greedy, parts: Sequence[Any], context: PolicyContext) -> Any:
    if callable(greedy.of):
        return to_plain(greedy.of(context.case))
    if greedy.of in context.results:
        return parts[context.results.index(greedy.of)]
    if greedy.of in context.arguments:
        return to_plain(context.arguments[greedy.of])
    raise CourseError(f"results: {greedy.name}: no part or parameter is called {greedy.of!r}")


def _as_rows(actions: Iterator[tuple[Subscripts, float]]) -> Iterator[tuple[Subscripts, float]]:
    """Yield each state's one action as a probability of 1."""
    for subscripts, action in actions:
        last = subscripts[-1]
        if isinstance(last, str) and last.startswith(TEXT):
            yield (*subscripts[:-1], last.removeprefix(TEXT)), 1.0
        else:
            yield (*subscripts, int(action) if float(action).is_integer() else action), 1.0


def _rows(
    entries: Iterator[tuple[Subscripts, float]],
) -> tuple[dict[Path, Hashable], dict[Path, Row]]:
    """Return each state as it is written, and its row. An action is the last step of a path."""
    states: dict[Path, Hashable] = {}
    rows: dict[Path, Row] = {}
    for subscripts, value in entries:
        if path := path_of(subscripts):
            state = path[:-1]
            states.setdefault(state, state[0] if len(state) == 1 else state)
            rows.setdefault(state, {})[path[-1]] = value
    return states, rows


def _best(row: Row) -> list[Hashable]:
    """Return the actions that are tied for the highest value. Minus infinity may mask others."""
    top = np.max(list(row.values()))
    if not np.isfinite(top):
        return []
    size = max(abs(value) for value in row.values() if np.isfinite(value))
    return [a for a, value in row.items() if value >= top - TIED_RELATIVE * size - TIED_ABSOLUTE]


def _nearest_action(given: Row, best: list[Hashable]) -> tuple[Any, Any, Row]:
    """Return the given action, a right one, and the gap between them, if there is one."""
    action = next(iter(given), None)
    return action, best[0], {} if action in best else {action: 1.0}


def _nearest_probabilities(
    given: Row, row: Row, best: list[Hashable], epsilon: float
) -> tuple[Any, Any, Row]:
    """Return the given row, the nearest right one, and the gaps between them.

    The best actions may split the greedy share in any way.
    """
    floor = epsilon / len(row)
    extra = {action: max(0.0, given.get(action, 0.0) - floor) for action in best}
    total = sum(extra.values())
    if not 0 < total < np.inf:
        extra, total = dict.fromkeys(best, 1.0), len(best)
    right = {action: floor + (1 - epsilon) * extra.get(action, 0.0) / total for action in row}
    gaps = {action: given.get(action, 0.0) - right.get(action, 0.0) for action in right | given}
    wrong = {action: gap for action, gap in gaps.items() if not abs(gap) <= NEGLIGIBLE}
    return given or None, right, wrong
