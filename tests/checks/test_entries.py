"""Results that are mappings, text or tuples, and parts that are not graded."""

import itertools
import json
from collections import defaultdict, namedtuple

import numpy as np
import pytest

from grader.checks.decoding import in_the_form_of
from grader.checks.discrete.bets import _previous_in_state
from grader.checks.entries import UNGRADED, with_the_same_keys
from grader.checks.values import FormError, parts_of, read_like
from grader.checks.wording import differences, show
from grader.recorded.answers import _arrays, stored_layout
from grader.sandbox import limits
from grader.sandbox.calls import Call
from grader.sandbox.child.execution import execute
from grader.sandbox.judge import replies

S, T, UNSEEN = (13, 2, False), (20, 10, True), (4, 1, False)
ROWS = {S: np.array([0.0, -0.5]), T: np.array([0.75, 0.0])}
GRID = np.zeros((32, 11, 2, 2))
GRID[13, 2, 0, 1], GRID[20, 10, 1, 0] = -0.5, 0.75
FORMS = {
    "rows": ROWS,
    "lists, with a row that a lookup made": {T: [0.75, 0], UNSEEN: [0, 0], S: [0, -0.5]},
    "pairs": {(S, 1): -0.5, (T, 0): 0.75},
    "flat keys": {(*S, 1): -0.5, (*T, 0): 0.75},
    "nested": {S: {1: -0.5}, T: {0: 0.75, 1: 0.0}},
    "numpy keys": {((np.int64(13), 2, np.False_), np.int32(1)): -0.5, ((20, 10, 1), 0): 0.75},
}


def sent(result):
    """Return the result as the judge receives it."""
    line = json.dumps(vars(execute(lambda: result, Call((), 0))))
    assert len(line) < limits.REPLY_SIZE
    return replies.outcome(json.loads(line), 0).value


def report(answer, result, names=("Q",)):
    """Return the table of what differs, or None."""
    expected = parts_of(answer)
    actual = read_like(sent(result), expected)
    wrong = [mine != right for mine, right in zip(actual, expected, strict=True)]
    return differences(names, actual, expected, wrong) if any(map(np.any, wrong)) else None


@pytest.mark.parametrize("answer", FORMS)
def test_every_form_of_a_table_equals_every_other(answer):
    assert [report(FORMS[answer], form) for form in [*FORMS.values(), GRID]] == [None] * 7
    assert report(GRID, FORMS[answer]) is None


def test_a_wrong_a_missing_and_a_stray_entry_are_shown_by_key():
    assert "Q[(13, 2, False)][1]" in report(ROWS, ROWS | {S: [0.0, 1.0]})
    assert "Q[(20, 10, True)][0]" in report(ROWS, {S: ROWS[S]})
    assert "Q[(4, 1, False)][0]" in report(ROWS, ROWS | {UNSEEN: [np.nan, 0]})
    assert "Q[(4, 1, False)][0]" in report({}, {UNSEEN: [1, 0]})


def test_a_missing_key_reads_as_the_references_default():
    optimistic = defaultdict(lambda: defaultdict(lambda: 5.0), {"a": {"up": 0.0}})
    assert report(optimistic, {("a", "up"): 0.0, ("b", "up"): 5.0}) is None
    assert "Q['a']['up']" in report(optimistic, {})


def test_states_of_several_lengths_stay_apart():
    assert report({((1, 2), (3,)): 1.0}, {((1,), (2, 3)): 1.0, ((1, 2), (3,)): 1.0})


@pytest.mark.parametrize(
    "result", [None, 3.0, len, {S: 0.5}, {str(S): [0, -0.5]}, ROWS | {(S, 1): 2.0}, (ROWS, ROWS)]
)
def test_another_form_is_said_to_be_one(result):
    with pytest.raises(FormError, match="is expected"):
        report(ROWS, result)


def test_text_and_lists_of_steps_are_graded():
    assert report("north", "north") is None
    assert "== 'north'" in report({S: "north"}, {S: "south"})
    steps = [(S, 1, 0.0), (T, 0, 1.0)]
    assert report(steps, list(map(list, steps))) is None
    assert report(steps, steps[:1])


class Touchy(list):
    def __iter__(self):
        raise RuntimeError


def never_yields():
    while True:
        pass
    yield


def cycle():
    items = []
    items += [items] * 50
    return items


@pytest.mark.parametrize(
    "make",
    [
        never_yields,
        itertools.count,
        cycle,
        Touchy,
        lambda: lambda state: 0,
        lambda: range(10**12),
        lambda: np.broadcast_to(0.1, (10**5, 10**5)),
        lambda: ["x" * 10**4] * 10**4,
        lambda: {"\ud800": 10**5000},
        lambda: np.ndarray,
    ],
)
def test_a_part_that_is_not_data_is_not_graded_whatever_the_student_puts_there(make):
    assert parts_of((ROWS, len))[1] is UNGRADED
    assert report((ROWS, len), (ROWS, make())) is None
    assert report((len, ROWS), (make(), {}), ("stats", "Q"))


def test_a_result_with_nothing_to_grade_is_refused():
    with pytest.raises(TypeError):
        parts_of((len, None))


def test_a_named_tuple_is_a_tuple():
    Result = namedtuple("Result", "Q steps")
    assert report(Result(ROWS, 3), [ROWS, 3]) is None
    assert "result[1]" in report((ROWS, 3), Result(ROWS, 4), ("result",))


def test_results_with_other_keys_can_be_stacked():
    [first], [second] = with_the_same_keys([parts_of({"a": 1.0}), parts_of({"b": 2.0})])
    assert (first.tolist(), second.tolist()) == ([1, 0, 0], [0, 2, 0])


def test_a_kit_stores_keys_and_ungraded_parts():
    parts = parts_of((ROWS, len, np.eye(2)))
    stored = json.dumps([[stored_layout(part), part.ravel().tolist()] for part in parts])
    table, ungraded, array = _arrays(json.loads(stored))
    assert table.paths == parts[0].paths and table.label("Q", 0) == "Q[(13, 2, False)][1]"
    assert ungraded is UNGRADED and np.array_equal(array, np.eye(2))


@pytest.mark.parametrize("form", FORMS)
def test_an_authors_check_gets_the_references_form(form):
    Q, rest = in_the_form_of((ROWS, len), sent((FORMS[form], len)))
    assert (Q[S][1], Q[UNSEEN][0], rest) == (-0.5, 0, None)
    assert in_the_form_of(FORMS["nested"], sent(FORMS[form]))[T][0] == 0.75
    if form != "flat keys":
        assert in_the_form_of(FORMS["pairs"], sent(FORMS[form]))[T, 0] == 0.75


def test_a_lookup_in_a_defaultdict_does_not_modify_it():
    call = Call((defaultdict(lambda: np.zeros(2), ROWS),), 0)
    assert execute(lambda Q: Q[UNSEEN][0], call).modified == []
    assert execute(lambda Q: Q[UNSEEN].fill(1), call).modified == [0]


@pytest.mark.parametrize("seen", [lambda n: (n, True), lambda n: {"at": np.array([n, 0])}])
def test_bets_know_a_state_again_whatever_its_type(seen):
    previous = _previous_in_state(np.arange(4), np.zeros(4, int), list(map(seen, (7, 8, 7, 7))))
    assert previous.tolist() == [-1, -1, 0, 2]


def test_inputs_are_shown_as_python_writes_them():
    assert show([(S, "hit", 0.5)]) == "[((13, 2, False), 'hit', 0.5)]"
    assert show({"at": np.array([1, 2])}) == "{'at': [1, 2]}"
    assert show(dict.fromkeys(range(99), 0.0)) == "(99 items)"
