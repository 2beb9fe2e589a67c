import itertools
import math

import numpy as np
import pytest

from grader.checks import COUNTING, Tally
from grader.checks.recipes.tallies import SLACK


def test_every_bet_on_a_count_has_mean_one():
    chances = [1.0, 0.5, 0.2, 0.9]
    mean = sum(
        math.prod(p if hit else 1 - p for p, hit in zip(chances, hits, strict=True))
        * np.exp(Tally("", chances, sum(hits)).log_wealth())
        for hits in itertools.product((0, 1), repeat=len(chances))
    )
    assert mean == pytest.approx(np.ones_like(mean))


@pytest.mark.parametrize(
    "update", [lambda q, a: q + a * (1 - q), lambda q, a: (1 - a) * q + a], ids=["error", "blend"]
)
def test_float32_keeps_a_count_readable(update):
    estimate, alpha = np.float32(0), np.float32(COUNTING["alpha"])
    for count in range(1, 501):
        estimate = np.float32(update(estimate, alpha))
        read = math.log1p(-float(estimate)) / math.log1p(-COUNTING["alpha"])
        assert abs(read - count) < SLACK / 5
