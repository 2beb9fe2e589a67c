import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from grader.checks.values import FormError, differing, to_array
from grader.sandbox.plain_data import to_plain

tables = arrays(float, (3, 2), elements=st.sampled_from([0.0, 1.5, -2.25, 2.0**70]))
plain_data = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=2),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["items", "other", "x"]), inner, max_size=2)
    ),
)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(tables)
def test_every_allowed_form_reads_as_the_same_table(Q):
    sparse = {(s, np.int64(a)): Q[s, a] for s, a in np.argwhere(Q)}
    rows = {s: row for s, row in enumerate(Q) if row.any()}
    nested = {s: dict(enumerate(row)) for s, row in enumerate(Q)}
    for form in (Q, Q.astype(np.float32), Q.tolist(), list(Q), sparse, rows, nested):
        assert np.array_equal(to_array(to_plain(form), Q.shape), Q)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(plain_data, st.sampled_from([(), (2,), (2, 2)]))
def test_any_reply_is_an_array_of_that_shape_or_a_form_error(plain, shape):
    try:
        array = to_array(plain, shape)
    except FormError as error:
        assert "is expected" in str(error)
    else:
        assert (array.shape, array.dtype) == (shape, float)


@pytest.mark.parametrize("value", [None, "12", [1, None], [[1, 2]], {5: 1.0}, {"a": 1.0}, {1, 2}])
def test_other_forms_are_refused(value):
    with pytest.raises(FormError):
        to_array(to_plain(value), (2,))


def test_nan_and_infinity_are_close_to_nothing_finite():
    odd, finite = np.array([np.nan, np.inf]), np.ones(2)
    assert differing(odd, finite, 1e300).all()
    assert differing(finite, odd, np.abs(odd)).all()
