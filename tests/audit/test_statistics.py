import itertools
import json
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.audit.binomial import at_least, beyond_rank, too_many
from grader.audit.tie_breaks import TieBreaker
from grader.checks import frequencies
from grader.checks.discrete.bets import History
from grader.checks.draws import Draw, Draws
from grader.course import Exercise

DRAWING = {
    "reference/draws.py": '''import numpy as np


def act(epsilon, rng):
    """Return 0 or 1, which tie for best, or else explore among four actions."""
    return rng.choice(4, p=epsilon / 4 + (1 - epsilon) * np.array([0.5, 0.5, 0, 0]))
''',
    "assignments/03-draws/assignment.toml": 'format = 1\ntitle = "Draws"\n[exercises]\nact = 1\n',
    "assignments/03-draws/checks.py": """from grader.checks import Frequencies

CASES = [{"epsilon": 0.75, "repeat": 1500}]
CHECKS = {"act": [Frequencies("draws", lambda rng: CASES, ties=True)]}
""",
}


@pytest.fixture
def drawer(author):
    author.write(DRAWING)
    return author


def test_a_sound_test_keeps_its_level_and_has_power(drawer):
    result = drawer.run(
        "--json", "--seeds=2", "--part=levels", "--part=calibration", "--part=power"
    )
    assert result.exit_code == 0, result.output
    levels, calibration, power = json.loads(result.stdout)["parts"]
    assert levels["records"][0]["figures"] == {"level": 5e-7}
    assert calibration["counts"]["gradings"] == 6  # three tie-breaks
    assert power["counts"] == {"gradings": 4, "caught": 4}


def test_too_few_draws_lack_power(drawer):
    drawer.edit("assignments/03-draws/checks.py", "1500", "20")
    assert len(drawer.failures("power")) == 2


def test_a_test_that_ignores_ties_is_found_out(drawer, monkeypatch):
    def without_ties(*given, ties, **named):
        return History(*given, ties=False, **named)

    monkeypatch.setattr(frequencies, "History", without_ties)
    failures = drawer.failures("calibration", "--seeds=8")
    assert "act: draws, ties to the first" in failures
    assert "act: draws, as written" not in failures


def test_levels_that_add_up_to_more_than_the_bound_fail(drawer, monkeypatch):
    monkeypatch.setattr(Exercise, "level", 2e-6)
    assert "add up to 2e-06" in drawer.failures("levels")["The whole course"]


@pytest.mark.parametrize("which", [0, -1])
def test_the_other_tie_breaks_are_right_code(which):
    rng = TieBreaker(np.random.default_rng(0), 0.6, which)
    counts = Counter(rng.choice(3, p=[0.4, 0.2, 0.4]) for _ in range(4000))
    expected = [0.6, 0.2, 0.2][:: 1 if which == 0 else -1]
    assert [counts[action] / 4000 for action in range(3)] == pytest.approx(expected, abs=0.04)


@settings(derandomize=True, max_examples=8, deadline=None)
@given(st.floats(0.05, 0.95), st.floats(0, 1), st.lists(st.integers(0, 1), min_size=4, max_size=4))
def test_every_bet_has_mean_one_under_any_tie_break(epsilon, lean, states):
    """Over all sequences of four draws, whose greedy actions depend on the draw before."""
    mean = 0.0
    for choices in itertools.product(range(3), repeat=4):
        draws, chance = [], 1.0
        for t, choice in enumerate(choices):
            best = [[0.5, 0.5, 0], [0, 0, 1], [1, 0, 0]][choices[t - 1] if t else 0]
            taken = [lean, 1 - lean, 0] if best[1] else best
            chance *= epsilon / 3 + (1 - epsilon) * taken[choice]
            chances = [epsilon / 3 + (1 - epsilon) * share for share in best]
            draws.append(Draw(t, chances, choice, False, False))
        mean += chance * np.exp(History(Draws(draws), states, [0, 2], 2, True).log_wealth())
    assert mean == pytest.approx(np.ones_like(mean))


@settings(derandomize=True, max_examples=30)
@given(st.integers(0, 12), st.integers(0, 12), st.floats(0.01, 0.99))
def test_binomial_tails_match_their_definition(count, trials, chance):
    terms = [
        math.comb(trials, k) * chance**k * (1 - chance) ** (trials - k) for k in range(trials + 1)
    ]
    assert at_least(count, trials, chance) == pytest.approx(sum(terms[count:]))
    limit = too_many(trials, chance, 0.005)
    assert sum(terms[limit:]) <= 0.005 < sum(terms[limit - 1 :])


@pytest.mark.parametrize("count", range(5))
def test_the_tail_beyond_a_rank_matches_a_count_of_orders(count):
    orders = list(itertools.combinations(range(9), 5))  # the places of the earlier values
    beyond = [sum(n > earlier[-2] and n not in earlier for n in range(9)) for earlier in orders]
    share = sum(each >= count for each in beyond) / len(orders)
    assert beyond_rank(count, 4, 2, 5) == pytest.approx(share)
