import random
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.sandbox.child import quick_choice

weights = st.lists(st.integers(0, 9), min_size=1, max_size=6).filter(any).map(np.array)


def draws(choice, p):
    n = len(p)
    values = np.arange(n) * 1.5
    options = (n, np.int64(n), values, list(range(n)), range(n), [*"abcdef"[:n]])
    made = [choice(a, p=q) for a in options * 3 for q in (p, p.tolist(), list(p), None)]
    made += [*choice(n, 2, p=p), choice(n, None, False, p)]
    return [(type(each), str(each)) for each in made]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(weights, st.integers(0, 2**32 - 1))
def test_draws_are_numpys_own(weights, seed):
    p = weights / weights.sum()
    quick = quick_choice.QuickGenerator(np.random.PCG64(seed))
    assert draws(quick.choice, p) == draws(np.random.default_rng(seed).choice, p)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(np.random, "choice", np.random.choice)
        patch.setattr(random, "choices", random.choices)
        quick_choice.install()
        random.seed(seed)
        assert random.choices(p, p, k=9) == random.Random(seed).choices(p, p, k=9)
        np.random.seed(seed)
        assert draws(np.random.choice, p) == draws(np.random.RandomState(seed).choice, p)


@pytest.mark.parametrize("p", [[0.5, 0.6], [1.5, -0.5], [np.nan, 1.0], [1.0], [[0.5, 0.5]]])
@pytest.mark.parametrize("form", [np.array, list])
def test_invalid_chances_get_numpys_error(p, form):
    with pytest.raises(ValueError):
        quick_choice.QuickGenerator(np.random.PCG64(0)).choice(2, p=form(p))


@pytest.mark.parametrize("options", [0, -1, [], 2.5, "ab", {1, 2}])
def test_invalid_options_get_numpys_error(options):
    with pytest.raises(ValueError) as numpys:
        np.random.default_rng(0).choice(options)
    with pytest.raises(ValueError, match=re.escape(str(numpys.value))):
        quick_choice.QuickGenerator(np.random.PCG64(0)).choice(options)
