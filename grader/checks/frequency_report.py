"""Tells a student how their draws differ from the expected ones, and how unlikely that is."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import reduce

import numpy as np

from ..reports.text import plural
from ..results import Chart
from .base import Finding, Trial
from .cases import Run
from .draws import Draw
from .evidence import BETS, CONTEXTS, EVENTS, History, log_evidence
from .exploration_report import exploration_rate
from .wording import called_with, experience, show, table

ODDS = ((1e12, "a trillion"), (1e9, "a billion"), (1e6, "a million"), (1e3, "a thousand"))
NO_BETS = np.zeros(1)  # the log wealth of any set of bets, before the first draw


class Sample:
    """The draws of one run: a history for each candidate that could be the true one."""

    def __init__(self, run: Run, histories: dict[int, History]) -> None:
        self.run, self.histories = run, histories
        self.careful = False  # whether draws at near ties have been dropped
        self._weigh()

    def settle(self) -> None:
        self.careful = True
        self._weigh()

    def _weigh(self) -> None:
        wealths = [history.log_wealth() for history in self.histories.values()]
        self.log_wealth = reduce(np.minimum, wealths or [NO_BETS])

    @property
    def has_draws(self) -> bool:
        return bool(self.histories)

    @property
    def log_seen(self) -> float:
        """The log likelihood of the actions alone, which may repeat under other hidden draws."""
        seen = [history.likelihood[~history.contexts[-1]] for history in self.histories.values()]
        return max(map(_log_product, seen), default=0.0)

    @property
    def log_chance(self) -> float:
        """Of the draws, with ties split evenly. Unlike `log_seen`, it gives a solution no
        credit for having many ties, and so can rank one solution against another."""
        possible = [history for history in self.histories.values() if not history.impossible]
        return max((_log_product(history.chance) for history in possible), default=0.0)

    @property
    def history(self) -> History:
        return next(iter(self.histories.values()))


def total_wealth(samples: Sequence[Sample]) -> np.ndarray:
    return sum((sample.log_wealth for sample in samples), NO_BETS)


def _log_product(chances: np.ndarray) -> float:
    if np.count_nonzero(chances > 0) < len(chances):
        return -math.inf
    return float(np.add.reduce(np.log(chances)))


def rarity(evidence: float) -> str:
    """Return a sentence to append, on how rarely right code gives this log evidence."""
    odds = next((name for odds, name in ODDS if evidence >= math.log(odds)), None)
    return f" The chance of right code being so far off is under one in {odds}." if odds else ""


def improbable(trial: Trial, samples: Sequence[Sample], ties: bool, threshold: float) -> Finding:
    for sample in samples:
        if np.isinf(sample.log_wealth).all() and (draw := sample.history.impossible):
            return impossible(trial, sample.run, draw)
    total = total_wealth(samples)
    bet = np.unravel_index(total.argmax(), BETS)
    context, event = int(bet[0]), int(bet[1])
    drawn = [sample for sample in samples if sample.histories]
    worst = max(drawn, key=lambda sample: sample.log_wealth[bet])
    # Tiny runs tell only together; otherwise one run, with its own arguments, is clearer.
    pooled = worst.log_wealth[bet] < threshold / 2
    histories = [sample.history for sample in (drawn if pooled else [worst])]
    words = {
        "likeliest": "a greedy action" if ties else "the most probable action",
        "option": "option" if context == len(CONTEXTS) - 1 else "action",
    }
    shown = dict.fromkeys([event, 0, *range(4, len(EVENTS))])
    counts = {EVENTS[e].format(**words): _count(histories, context, e) for e in shown}
    counts = {label: count for label, count in counts.items() if 0 < count[2] < count[0] - 1e-6}

    def describe() -> str:
        rows = [["your draw was", "draws", "yours", "expected"]] + [
            [label, f"{draws:,}", f"{seen / draws:.1%}", f"{expected / draws:.1%}"]
            for label, (draws, seen, expected) in counts.items()
        ]
        where = f", among those {CONTEXTS[context]}" if context else ""
        odds = rarity(log_evidence(total))
        return "\n\n".join(
            paragraph
            for paragraph in [
                f"Your draws do not have the chances that the docstring gives them.{odds}",
                exploration_rate(histories) if ties else "",
                f"The counts are over {plural(len(drawn), 'run')}."
                if pooled
                else called_with(trial, worst.run),
                f"How often each thing was drawn{where}:\n{table(rows)}",
            ]
            if paragraph
        )

    def chart() -> Chart:
        draws, seen, expected = np.array(list(counts.values())).reshape(-1, 3).T
        share = expected / draws
        margin = np.sqrt(2 * threshold * share * (1 - share) / draws)
        return Chart("frequencies", [*counts], *(a.tolist() for a in (seen / draws, share, margin)))

    return Finding(describe, worst.run, chart=chart, disagreement=True)


def _count(histories: Sequence[History], context: int, event: int) -> tuple[int, int, float]:
    """The draws at which the event was tested, how often it happened, and how often it should."""
    draws, seen, expected = 0, 0, 0.0
    for history in histories:
        if event < history.expected.shape[1]:
            chances = history.expected[:, event]
            rows = history.contexts[context] & (chances > 0) & (chances < 1 - 1e-9)
            draws += int(rows.sum())
            seen += int(history.happened[rows, event].sum())
            expected += float(chances[rows].sum())
    return draws, seen, expected


def impossible(trial: Trial, run: Run, draw: Draw) -> Finding:
    def describe() -> str:
        paragraphs = [
            "Your code chose an action that has no chance at all under the docstring's rule.",
            called_with(trial, run),
        ]
        choice = f"it chose action {draw.choice}. The rule's chances were {show(draw.chances)}."
        if not run.plays:
            return "\n\n".join([*paragraphs, f"There {choice}"])
        tape = run.tape
        state = tape.steps[draw.position - 1][0] if draw.hidden else tape.states[draw.position]
        if draw.position:
            paragraphs.append(experience(tape, draw.position))
        when = "Then" if draw.position else "At the start"
        return "\n\n".join([*paragraphs, f"{when}, in state {show(state)}, {choice}"])

    return Finding(describe, run, disagreement=True)
