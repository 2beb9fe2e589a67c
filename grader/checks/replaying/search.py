"""Finds every result that a reference could have had on one tape.

Hidden draws are searched depth first. Idle choices, which seldom change the result, are too many
for that. So they are tried in turns: on turn k, every one of a kind takes its k-th option. If all
turns give the same results, the choices matter at most to the probabilities of later actions, which
are then marked as tied. If not, as with Double Q-learning's tie-break, that kind is searched like
any hidden draw.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..continuous.replaying import Normals
from ..draws import Draws, merged
from .passes import DivergedError, Idle, ReplayPass, RestartError, SearchState
from .paths import next_path

# Beyond this many steps, an action that is drawn after an episode's end is tried on two turns only.
# A reference that uses it has shown that in the shorter runs.
MAX_STEPS_FOR_ALL_TURNS = 200
SAME = 1e-9  # relative: the order of a sum may depend on a tie-break


@dataclass
class Candidate:
    """What the reference gives for one sequence of hidden draws."""

    result: list[np.ndarray]
    draws: Draws
    normals: Normals | None = None  # in place of draws, where the actions are continuous


Play = Callable[[ReplayPass], list[np.ndarray]]


def search(play: Play, shared: SearchState, is_searched: bool) -> list[Candidate]:
    """Return a candidate for each sequence of hidden draws, or unless `is_searched` the first."""
    while True:
        found = _depth_first(play, shared, is_searched)
        if not shared.max_widths:
            return found
        for kind in list(shared.max_widths):
            if not _is_idle(kind, found, play, shared, is_searched):
                del shared.turns[kind]
                shared.max_widths.clear()
                break
        else:
            return found


def _is_idle(
    kind: Idle, found: list[Candidate], play: Play, shared: SearchState, is_searched: bool
) -> bool:
    """Return whether every turn gives the results found, and if so mark the ties in their draws."""
    turns = shared.max_widths[kind]
    if kind != "tie" and len(shared.steps) > MAX_STEPS_FOR_ALL_TURNS:
        turns = min(turns, 2)
    others: list[list[Candidate]] = []
    is_long = len(found) == 1 and len(shared.steps) > MAX_STEPS_FOR_ALL_TURNS
    may_shorten = False
    for turn in range(1, turns):
        shared.turns[kind] = turn
        shortened = _to_the_last_wide_tie(found[0], play, shared) if may_shorten else None
        others.append([shortened] if shortened else _depth_first(play, shared, is_searched))
        if not _are_alike(found, others[-1]):
            return False
        if turn == 1 and is_long and kind == "tie":
            may_shorten = not _ties_last(found[0], others[0][0], shared)
    shared.turns[kind] = 0
    if kind == "tie" and others:
        for candidate, *same in zip(found, *others, strict=True):
            candidate.draws = merged([candidate.draws, *(each.draws for each in same)])
    return bool(found) or not others  # with no result yet, a mixture of turns may have one


def _ties_last(first: Candidate, second: Candidate, shared: SearchState) -> bool:
    """Return whether a tie-break changes actions of later steps, as in a policy that is stored."""
    pairs = zip(first.draws.since(0), second.draws.since(0), strict=True)
    return any(one != other and shared.tie_widths.get(one[0], 1) == 1 for one, other in pairs)


def _to_the_last_wide_tie(first: Candidate, play: Play, shared: SearchState) -> Candidate | None:
    """Return this turn's candidate from a part of a long run, or None if that will not do.

    Many actions tie only while they are untried. After the last tie that has an option for this
    turn, the earlier turns have shown all there is.
    """
    turn = shared.turns["tie"]
    stop = 1 + max(position for position, width in shared.tie_widths.items() if width > turn)
    replay_pass = ReplayPass(shared, [], stop)
    with suppress(DivergedError, RestartError):
        play(replay_pass)
    if replay_pass.position != stop or replay_pass.widths:
        return None
    for position, spread, choice, hidden in first.draws.since(stop):
        replay_pass.draws.add(position, spread, choice, hidden)
    return Candidate(first.result, replay_pass.draws)


def _are_alike(first: Sequence[Candidate], second: Sequence[Candidate]) -> bool:
    return len(first) == len(second) and all(
        len(one.draws) == len(other.draws)
        and len(one.result) == len(other.result)
        and all(map(_are_close, one.result, other.result))
        for one, other in zip(first, second, strict=True)
    )


def _are_close(first: np.ndarray, second: np.ndarray) -> bool:
    return first.shape == second.shape and np.allclose(first, second, SAME, 0, equal_nan=True)


def _depth_first(play: Play, shared: SearchState, is_searched: bool) -> list[Candidate]:
    """Return the candidate of each path of hidden draws that fits the tape."""
    found: list[Candidate] = []
    path: list[int] = []
    while True:
        replay_pass = ReplayPass(shared, path)
        try:
            result = play(replay_pass)
            if replay_pass.position == len(shared.steps):
                found.append(Candidate(result, replay_pass.draws))
        except RestartError:
            continue
        except DivergedError:
            pass
        path = next_path(path, replay_pass.widths)
        if not (path and is_searched):
            return found
