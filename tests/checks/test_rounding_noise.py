"""An estimate that was huge for a moment keeps an error, which must not cost right code a point."""

from random import Random

import numpy as np
import pytest

from grader.checks.rounding_noise import PROBES, float32_error
from grader.checks.tape import NUDGE


def overshoot(first, second, ratio, number=np.float64):
    """A large ratio throws the estimate far off, and a step size of 1 then brings it back."""
    estimate = number(ratio * first)
    return float(estimate + (number(second) - estimate))


def allowed(rule, first, second):
    results = [[rule(first + 0.7 * NUDGE * size, second - 0.9 * NUDGE * size)] for size in PROBES]
    return float32_error(np.array(results)).item()


def rewards():
    rng = Random(0)
    return [(rng.uniform(0.5, 1), rng.uniform(-1, 1)) for _ in range(300)]


@pytest.mark.parametrize("ratio", [1e2, 1e3, 1e4])
def test_it_covers_what_float32_keeps_of_an_overshoot(ratio):
    for first, second in rewards():
        error = abs(overshoot(first, second, ratio, np.float32) - second)
        assert error <= allowed(lambda a, b: overshoot(a, b, ratio), first, second) < 1e-5 * ratio


@pytest.mark.parametrize(
    "rule",
    [
        lambda a, b: a + 0.3 * (b - a),
        lambda a, b: float(np.exp(a) / (np.exp(a) + np.exp(b))),
        lambda a, b: overshoot(a, b, 1.0, np.float32),
    ],
    ids=["linear", "curved", "a reference in float32"],
)
def test_it_allows_an_ordinary_rule_next_to_nothing(rule):
    assert max(allowed(rule, *each) for each in rewards()) < 1e-5
