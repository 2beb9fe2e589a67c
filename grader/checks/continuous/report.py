"""Tells a student how their continuous actions differ from the expected ones, by measurement."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from ...reports.text import plural
from ...results import Chart
from ..base import Finding
from ..betting import chart_margin, rarity
from ..wording import called_with, experience, number, show, table
from . import bets
from .bets import BETS, Bet
from .sample import NormalSample
from .standardised import Standardised

# A bet on all actions is easier to read than one on some, so it is shown if it won nearly as much.
NEARLY = 0.7
# Unclipped code has an action exactly on a bound about once in ten million draws.
SHOWS_CLIPPING = 2
# The ranges of the table and the chart, in scales from the mean.
RANGES = {
    "over 2 scales below": (-math.inf, -2.0),
    "1 to 2 below": (-2.0, -1.0),
    "0 to 1 below": (-1.0, 0.0),
    "0 to 1 above": (0.0, 1.0),
    "1 to 2 above": (1.0, 2.0),
    "over 2 scales above": (2.0, math.inf),
}


def misdrawn(samples: Sequence[NormalSample], threshold: float) -> Finding:
    """Return the finding for continuous actions that the bets have rejected."""
    runs = [sample.standardised for sample in samples]
    wealths = [sample.log_wealth for sample in samples]
    # Clipping is named first, as it also spoils the means that later actions are measured from.
    clipped = [int(draws.on_space_bound.sum()) for draws in runs]
    if sum(clipped) >= SHOWS_CLIPPING:
        most = runs[int(np.argmax(clipped))]
        return Finding(lambda: _clipped(most), most.run, disagreement=True)
    if stray := next((draws for draws in runs if draws.impossible.any()), None):
        return Finding(lambda: _impossible(stray), stray.run, disagreement=True)
    total = np.sum(wealths, axis=0)
    best = _clearest(total)
    worst = int(np.argmax([wealth[best] for wealth in wealths]))
    # Tiny runs tell only together; otherwise one run, with its own arguments, is clearer.
    is_pooled = wealths[worst][best] < threshold / 2
    measured = _Measured(runs if is_pooled else [runs[worst]], BETS[best])

    def describe() -> str:
        first = "Your actions do not have the distribution that the docstring gives them."
        paragraphs = [
            first + rarity(total),
            measured.sentence(),
            f"The counts are over {plural(len(runs), 'run')}."
            if is_pooled
            else called_with(runs[worst].run),
            measured.table(),
        ]
        return "\n\n".join(paragraphs)

    return Finding(
        describe, runs[worst].run, chart=lambda: measured.chart(threshold), disagreement=True
    )


def _clearest(total: np.ndarray) -> int:
    """Return the number of the bet that best explains the rejection."""
    overall = [n for n, bet in enumerate(BETS) if bet in (Bet("mean"), Bet("scale"))]
    best = int(total[: BETS.index(Bet("bound"))].argmax())
    best_overall = max(overall, key=total.__getitem__)
    is_on_some = BETS[best].kind in ("mean", "scale")
    return best_overall if is_on_some and total[best_overall] > NEARLY * total[best] else best


class _Measured:
    """The draws that one bet was on."""

    def __init__(self, runs: Sequence[Standardised], bet: Bet) -> None:
        self._runs, self._bet = runs, bet
        self._context = bet.index if bet.kind in ("mean", "scale") else 0
        self._masks = [bets.contexts(draws)[self._context] for draws in runs]
        self._z, self._scale = self._all(lambda d: d.z), self._all(lambda d: d.scale)

    def _all(self, of_run: Callable[[Standardised], np.ndarray]) -> np.ndarray:
        pairs = zip(self._runs, self._masks, strict=True)
        return np.concatenate([of_run(draws).ravel()[mask] for draws, mask in pairs])

    def sentence(self) -> str:
        z, bet = self._z, self._bet
        is_all = len(z) == sum(draws.tested.sum() for draws in self._runs)
        where = "" if is_all else bets.CONTEXTS[self._context]
        subject = f"{where.capitalize()}, your actions" if where else "Your actions"
        if bet.kind == "mean":
            side = "above" if z.mean() > 0 else "below"
            return f"{subject} lie {self._length(abs(z.mean()))} {side} the mean on average."
        if bet.kind == "scale":
            spread, expected = self._length(math.sqrt(np.mean(z**2))), self._length(1.0)
            return f"{subject} spread {spread} around the mean, where {expected} is expected."
        if bet.kind == "shape":
            low, high = band = bets.BANDS[bet.index]
            share = np.mean((np.abs(z) >= low) & (np.abs(z) <= high))
            extent = f"{low:g} to {high:g}" if high < math.inf else f"over {low:g}"
            return (
                f"Your noise is not normal: {share:.1%} of it lies {extent} scales from the mean, "
                f"where {bets.band_probability(band):.1%} is expected."
            )
        feature = self._all(lambda draws: bets.features(draws)[bet.index])
        z = z[feature != 0]
        correlation = feature[feature != 0] @ z / math.sqrt((feature @ feature) * (z @ z))
        return (
            f"Your noise, the action less the expected mean, has a correlation of "
            f"{correlation:.2f} with {bets.FEATURES[bet.index]}, where 0 is expected."
        )

    def _length(self, scales: float) -> str:
        """Return a distance in the action's own units, if all the draws have one scale."""
        if np.allclose(self._scale, self._scale[0], rtol=1e-3, atol=0):
            return number(scales * self._scale[0], 3)
        return "1 scale" if scales == 1 else f"{number(scales, 3)} scales"

    def _shares(self) -> dict[str, tuple[float, float]]:
        """Return the student's share of the draws in each range, and the expected one."""
        z = self._z
        return {
            label: (float(np.mean((low < z) & (z <= high))), bets.band_probability((low, high)) / 2)
            for label, (low, high) in RANGES.items()
        }

    def table(self) -> str:
        rows = [["from the mean", "yours", "expected"]]
        rows += [[label, f"{a:.1%}", f"{b:.1%}"] for label, (a, b) in self._shares().items()]
        text = f"Where {plural(len(self._z), 'number')} lay. A scale is a standard deviation:\n"
        text += table(rows)
        if clipped := int(self._all(lambda draws: draws.censored).sum()):
            text += f"\n\nThe {clipped:,} at a bound count as right draws from beyond that bound."
        return text

    def chart(self, threshold: float) -> Chart:
        actual, expected = np.array(list(self._shares().values())).T
        margin = chart_margin(expected, len(self._z), threshold)
        return Chart("frequencies", [*RANGES], actual.tolist(), expected.tolist(), margin.tolist())


def _clipped(draws: Standardised) -> str:
    return (
        f"Of the {plural(draws.actions.size, 'number')} that your code gave to env.step, "
        f"{draws.on_space_bound.sum():,} lay exactly on a bound of the action space, where none "
        f"is expected. Pass the action as it was drawn, unclipped.\n\n"
        f"{called_with(draws.run)}"
    )


def _impossible(draws: Standardised) -> str:
    tape = draws.run.tape
    step = int(draws.impossible.any(axis=1).argmax())
    mean, scale, low, high = (part[step] for part in draws.normals)
    rule = f"The rule gives mean {show(mean)} and standard deviation {show(scale)}"
    if not scale.any():
        rule = f"The rule gives {show(mean)}, with no noise"
    if np.isfinite([low, high]).any():
        rule += f", clipped to lie from {show(low)} to {show(high)}"
    paragraphs = [
        "Your code took an action that has no chance under the docstring's rule.",
        called_with(draws.run),
    ]
    if step:
        paragraphs.append(experience(tape, step))
    when, state = "Then" if step else "At the start", show(tape.states[step])
    paragraphs.append(f"{when}, in state {state}, it took {show(tape.actions[step])}. {rule}.")
    return "\n\n".join(paragraphs)
