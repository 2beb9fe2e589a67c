"""Weighs the clues, and picks the lines to look at.

A line's score is the sum of the weights of the clues that point at it, and is read as the log odds
that the fault is there. `python -m benchmarks.leads --fit` fits the weights to labelled answers.
Those of rare symptoms, such as crashes, are set by judgement.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from ..reports.leads import CONTEXT
from ..results import Place
from . import clues, execution_clues, text_clues
from .evidence import Evidence, Symptom
from .lines import Line

MAX_PLACES = 3
FAINT = 0.002  # a line that is less likely than this is not worth a look

Clue = Callable[[Evidence], Collection[Line]]

COMMON_WEIGHTS: dict[Clue, float] = {
    text_clues.odd_number: 4.2,
    text_clues.changes_setting: 2.4,
    text_clues.loses_precision: 2.6,
    text_clues.odd_randomness: 4.4,
    text_clues.shares_an_object: 2.4,
    text_clues.outlives_the_call: 2.5,
    text_clues.discards_a_value: 3.4,
    text_clues.restarts_the_result: 2.0,
    text_clues.takes_a_snapshot: 2.2,
    text_clues.is_offset: 1.3,
    text_clues.starts_a_maximum_at_zero: 3.2,
    text_clues.never_moves_on: 4.2,
    text_clues.chooses_the_state: 7.0,
    text_clues.has_other_parameters: 11.0,
    clues.passes_a_constant: 2.8,
    clues.only_defines: -2.4,
    clues.is_in_the_method: 5.0,
    clues.is_given: -8.0,
}
WEIGHTS: dict[Symptom, dict[Clue, float]] = {
    "crash": {
        clues.raised: 7.0,
        clues.misreads_the_environment: 6.0,
        clues.called_it: 3.5,
        clues.feeds_what_raised: 4.0,
    },
    "timeout": {
        clues.ends_the_running_loop: 5.0,
        clues.was_stopped_outside_a_loop: 5.0,
        clues.computes: 2.0,
    },
    "conduct": {
        clues.ends_the_faulty_loop: 5.2,
        clues.ends_an_episode: 1.0,
        clues.resets: 5.0,
        clues.misreads_the_environment: 4.0,
    },
    "input": {clues.touches_the_input: 7.0},
    "form": {clues.returns: 5.0, clues.creates_the_result: 4.0, clues.updates_the_result: 3.0},
    "values": {
        execution_clues.first_goes_astray: 0.6,
        execution_clues.goes_astray: 1.8,
        execution_clues.feeds_what_goes_astray: 0.4,
        execution_clues.controls_a_miscounted_update: 1.7,
        execution_clues.runs_only_in_failures: 1.7,
        execution_clues.never_runs: -1.2,
        execution_clues.fails_only_after_an_episode: 2.3,
        clues.feeds_the_result: 1.4,
        clues.computes: 0.7,
        clues.reads_the_estimates: 1.6,
        clues.controls_the_learning: 1.8,
        clues.handles_an_odd_ending: 2.6,
        clues.stops_a_near_miss: 2.0,
        clues.picks_an_extreme: 1.0,
        clues.keeps_a_side_table: 1.2,
        clues.chooses_twice_a_step: 3.7,
    },
    "draws": {
        clues.feeds_the_action: 2.1,
        clues.names_the_action: 2.3,
        clues.draws_unseen: 2.8,
        clues.branches: 2.1,
        execution_clues.chooses_from_foreign_values: 1.7,
        clues.keeps_a_side_table: 1.1,
    },
}
# In place of those, where the check says which call went wrong. They are set by judgement.
CALL_WEIGHTS: dict[Clue, float] = {
    clues.makes_the_call: 5.0,
    clues.decides_on_the_call: 3.0,
    clues.feeds_the_call: 3.0,
    clues.computes_for_the_call: 1.5,
    execution_clues.first_goes_astray: 0.6,
    execution_clues.goes_astray: 1.8,
}


def strengths(clue: Clue, evidence: Evidence) -> Mapping[Line, float]:
    """Return how strongly the clue points at each line, from 0 to 1."""
    lines = clue(evidence)
    return lines if isinstance(lines, Mapping) else dict.fromkeys(lines, 1.0)


def probabilities(evidence: Evidence) -> dict[Line, float]:
    """Return for each line the probability that it is the faulty one."""
    scores = dict.fromkeys(evidence.listing.lines, 0.0)
    weights = CALL_WEIGHTS if evidence.finding.calls else WEIGHTS[evidence.symptom]
    for clue, weight in (COMMON_WEIGHTS | weights).items():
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
