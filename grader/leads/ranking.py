"""Weighs the clues, and picks the lines to look at.

A line's score is the sum of the weights of the clues that point at it, and is read as the log odds
that the fault is there. `python -m benchmarks.leads --fit` fits the weights to labelled answers.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from ..reports.leads import CONTEXT
from ..results import Place
from . import clues, smells
from .evidence import Evidence, Symptom
from .listing import Line

MAX_PLACES = 3
FAINT = 0.02  # a line that is less likely than this is not worth a look

Clue = Callable[[Evidence], Collection[Line]]

SMELLS: dict[Clue, float] = {
    smells.odd_number: 2.5,
    smells.changes_setting: 3,
    smells.loses_precision: 2,
    smells.odd_randomness: 2.5,
    smells.shares_an_object: 2.5,
    smells.outlives_the_call: 2.5,
    smells.outlives_the_episode: 0.5,
    smells.restarts_the_result: 2,
    smells.takes_a_snapshot: 2,
    smells.is_offset: 0.5,
    smells.starts_a_maximum_at_zero: 4,
    smells.never_moves_on: 4,
    smells.chooses_the_state: 7,
    smells.has_other_parameters: 11,
    clues.passes_a_constant: 2,
    clues.only_defines: -2,
}
WEIGHTS: dict[Symptom, dict[Clue, float]] = {
    "crash": {
        clues.raised: 7,
        clues.misreads_the_environment: 6,
        clues.called_it: 3.5,
        clues.feeds_what_raised: 4,
    },
    "timeout": {
        clues.ends_the_running_loop: 5,
        clues.was_stopped_outside_a_loop: 5,
        clues.computes: 2,
    },
    "conduct": {
        clues.ends_the_faulty_loop: 5,
        clues.ends_an_episode: 1,
        clues.resets: 5,
        clues.misreads_the_environment: 4,
    },
    "input": {clues.touches_the_input: 7},
    "form": {clues.returns: 5, clues.creates_the_result: 4, clues.updates_the_result: 3},
    "values": {
        clues.first_goes_astray: 1,
        clues.goes_astray: 1,
        clues.carries_a_wrong_value: 0.5,
        clues.feeds_what_goes_astray: 0.5,
        clues.supplies_a_stray_value: 1.5,
        clues.controls_what_goes_astray: 0.5,
        clues.controls_a_miscounted_update: 2,
        clues.agrees_with_the_rule: -1,
        clues.runs_only_in_failures: 1,
        clues.never_runs: -1,
        clues.fails_only_after_an_episode: 1.5,
        clues.feeds_the_result: 1,
        clues.updates_the_result: 0.5,
        clues.computes: 0.5,
        clues.uses_a_setting: 0.5,
        clues.reads_the_estimates: 0.5,
        clues.controls_the_learning: 1,
        clues.handles_an_odd_ending: 2,
        clues.stops_the_iteration: 0.5,
        clues.stops_a_near_miss: 1.5,
        clues.picks_an_extreme: 0.5,
        clues.names_the_action: 0,
    },
    "draws": {
        clues.feeds_the_action: 2,
        clues.names_the_action: 1.5,
        clues.draws: 0.5,
        clues.draws_unseen: 2.5,
        clues.branches: 1,
        clues.computes_the_chances: 0.5,
        clues.chooses_from_foreign_values: 1.5,
        clues.picks_an_extreme: 0.5,
    },
}


def strengths(clue: Clue, evidence: Evidence) -> Mapping[Line, float]:
    """Return how strongly the clue points at each line, from 0 to 1."""
    lines = clue(evidence)
    return lines if isinstance(lines, Mapping) else dict.fromkeys(lines, 1.0)


def probabilities(evidence: Evidence) -> dict[Line, float]:
    """Return for each line the probability that it is the faulty one."""
    scores = dict.fromkeys(evidence.listing.lines, 0.0)
    for clue, weight in (SMELLS | WEIGHTS[evidence.symptom]).items():
        for line, strength in strengths(clue, evidence).items():
            scores[line] += weight * strength
    total = sum(map(math.exp, scores.values()))
    return {line: math.exp(score) / total for line, score in scores.items()}


def likeliest(failures: Sequence[Mapping[Line, float]]) -> list[Place]:
    """Return the places to look at, given the `probabilities` of each failed check."""
    left: dict[Place, float] = defaultdict(float)
    for failure in failures:
        for line, probability in failure.items():
            left[line.place] += probability / len(failures)
    places: list[Place] = []
    while left and len(places) < MAX_PLACES:
        best = max(left, key=left.__getitem__)
        if places and left[best] < FAINT:
            break
        places.append(best)
        # Its neighbours are shown with it, so they need no place of their own.
        for number in range(best.line - CONTEXT, best.line + CONTEXT + 1):
            left.pop(Place(best.file, number), None)
    return places
