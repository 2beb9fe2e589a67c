import contextlib
import json
import math

from hypothesis import given, settings
from hypothesis import strategies as st

from grader.sandbox.calls import Outcome
from grader.sandbox.judge import replies

FIELDS = list(vars(Outcome()))
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["items", "other", "kind"]), inner, max_size=2)
    ),
    max_leaves=6,
)


def is_plain(value):
    if isinstance(value, dict):
        return isinstance(value.get("other"), str) or all(
            len(item) == 2 and is_plain(item) for item in value["items"]
        )
    if isinstance(value, list):
        return all(map(is_plain, value))
    return value is None or type(value) in (int, float)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(FIELDS), ANY_JSON)
def test_any_reply_is_refused_or_well_typed(field, value):
    line = json.dumps(["outcome", vars(Outcome()) | {field: value}]).encode()
    with contextlib.suppress(replies.MalformedError):
        outcome = replies.outcome(replies.message(line)[1], 2)
        assert is_plain(outcome.value)
        for action in outcome.log:
            if type(action) is list:
                assert all(type(number) is float and math.isfinite(number) for number in action)
            else:
                assert type(action) is int and action >= -1
        assert set(outcome.modified) <= {0, 1}
        assert type(outcome.same_seed) is bool


def test_an_integer_too_large_for_a_float_is_infinite():
    assert replies.outcome(vars(Outcome([-(10**400), 3])), 0).value == [-math.inf, 3]


def test_a_dump_names_files_outside_ascii():
    dump = b'  File "\\xe9.py", line 3 in g\n  File "lib.py", line 9 in h\n'
    assert replies.dumped_frames(dump, ["é.py"]) == [("é.py", 3, "g")]
