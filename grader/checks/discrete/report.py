"""Tells a student how their draws differ from the expected ones, and how unlikely that is."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...reports.text import plural
from ...results import Chart
from ..base import Finding
from ..betting import chart_margin, rarity, total_log_wealth
from ..draws import Draw
from ..runs import Run
from ..wording import called_with, experience, show, table
from .bets import BETS, CONTEXTS, EVENTS, FIRST_OPTION, HIDDEN, History
from .exploration import exploration_rate
from .sample import DiscreteSample


def improbable(samples: Sequence[DiscreteSample], ties: bool, threshold: float) -> Finding:
    """Return the finding for draws that the bets have rejected, with the best bet's counts."""
    for sample in samples:
        if sample.is_impossible and (draw := sample.history.impossible):
            return impossible(sample.run, draw)
    total = total_log_wealth(samples)
    bet = np.unravel_index(total.argmax(), BETS)
    context, event = int(bet[0]), int(bet[1])
    drawn = [sample for sample in samples if sample.histories]
    worst = max(drawn, key=lambda sample: sample.log_wealth[bet])
    # Tiny runs tell only together; otherwise one run, with its own arguments, is clearer.
    pooled = worst.log_wealth[bet] < threshold / 2
    histories = [sample.history for sample in (drawn if pooled else [worst])]
    words = {
        "likeliest": "a greedy action" if ties else "the most probable action",
        "option": "option" if context == HIDDEN else "action",
    }
    shown = dict.fromkeys([event, 0, *range(FIRST_OPTION, len(EVENTS))])
    counts = {EVENTS[e].format(**words): _count(histories, context, e) for e in shown}
    counts = {label: count for label, count in counts.items() if 0 < count[2] < count[0] - 1e-6}

    def describe() -> str:
        rows = [["your draw was", "draws", "yours", "expected"]] + [
            [label, f"{draws:,}", f"{seen / draws:.1%}", f"{expected / draws:.1%}"]
            for label, (draws, seen, expected) in counts.items()
        ]
        where = f", among those {CONTEXTS[context]}" if context else ""
        odds = rarity(total)
        return "\n\n".join(
            paragraph
            for paragraph in [
                f"Your draws do not have the chances that the docstring gives them.{odds}",
                exploration_rate(histories) if ties else "",
                f"The counts are over {plural(len(drawn), 'run')}."
                if pooled
                else called_with(worst.run),
                f"How often each thing was drawn{where}:\n{table(rows)}",
            ]
            if paragraph
        )

    def chart() -> Chart:
        draws, seen, expected = np.array(list(counts.values())).reshape(-1, 3).T
        share = expected / draws
        margin = chart_margin(share, draws, threshold)
        return Chart("frequencies", [*counts], *(a.tolist() for a in (seen / draws, share, margin)))

    return Finding(describe, worst.run, chart=chart, disagreement=True)


def _count(histories: Sequence[History], context: int, event: int) -> tuple[int, int, float]:
    """Return how often the event was tested, how often it happened, and how often it should."""
    draws, seen, expected = 0, 0, 0.0
    for history in histories:
        if event < history.expected.shape[1]:
            probabilities = history.expected[:, event]
            rows = history.contexts[context] & (probabilities > 0) & (probabilities < 1 - 1e-9)
            draws += int(rows.sum())
            seen += int(history.happened[rows, event].sum())
            expected += float(probabilities[rows].sum())
    return draws, seen, expected


def impossible(run: Run, draw: Draw) -> Finding:
    """Return the finding for a draw whose outcome has probability 0."""

    def describe() -> str:
        paragraphs = [
            "Your code chose an action that has no chance at all under the docstring's rule.",
            called_with(run),
        ]
        given = show(draw.probabilities)
        choice = f"it chose action {draw.choice}. The rule's chances were {given}."
        if not run.plays:
            return "\n\n".join([*paragraphs, f"There {choice}"])
        tape = run.tape
        state = tape.steps[draw.position - 1][0] if draw.hidden else tape.states[draw.position]
        if draw.position:
            paragraphs.append(experience(tape, draw.position))
        when = "Then" if draw.position else "At the start"
        return "\n\n".join([*paragraphs, f"{when}, in state {show(state)}, {choice}"])

    return Finding(describe, run, disagreement=True)
