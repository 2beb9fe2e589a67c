"""Mistakes as patterns, functions and text: how they apply, and how they compose."""

import ast
import textwrap

import pytest

from grader.course import Course
from grader.course.edits import Change, EditError, Rewrite
from grader.course.fingerprint import fingerprint
from grader.disk import write_new
from grader.errors import CourseError

REFERENCE = '''
def scaled(x, factor):
    return x * factor


def learn(rewards, alpha, gamma):
    """Return v, a number."""
    v = 0.0
    for _ in range(2):
        for reward in rewards:
            v += alpha * (reward + scaled(v, gamma) - v)  # the update
    return v
'''
UPDATE = "v += alpha * (reward + scaled(v, gamma) - v)"


@pytest.fixture
def course_with(tmp_path):
    def load(form="changes = []", **files):
        root = tmp_path / str(len(list(tmp_path.iterdir())))
        texts = {
            "course.toml": 'format = 1\ntitle = "T"',
            "assignments/01-a/assignment.toml": 'format = 1\ntitle = "A"\nexercises.learn = 1',
            "reference/learning.py": REFERENCE,
            "reference/mistakes/own.toml": 'format = 1\n[slip]\nexplanation = "E"\n'
            f'[[slip.forms]]\nexercises = ["learn"]\n{form}',
            "reference/mistakes/own.py": files.get("python", ""),
            "reference/vocabulary.toml": f"format = 1\n{files.get('vocabulary', '')}",
        }
        write_new(root, {name: text.encode() for name, text in texts.items()})
        return Course(root)

    return load


@pytest.fixture
def edited(course_with):
    """Returns the source of `learn` with some mistakes, each a list of changes."""
    reference = course_with().reference

    def source(*mistakes):
        edits = [Rewrite(tuple(Change(*pair) for pair in changes)) for changes in mistakes]
        reference.function("learn", edits)([1.0], 0.5, 0.9)
        return ast.unparse(ast.parse(reference.source("learn", edits)))

    return source


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("alpha*( $error )", "$error / 2", "v += (reward + scaled(v, gamma) - v) / 2"),
        ("gamma", "1 - gamma", "scaled(v, 1 - gamma)"),
        ("factor", "1 + $0", "return x * (1 + factor)"),
        ("$v += alpha * ($target - $v)", "$v = $target", "v = reward + scaled(v, gamma)\n"),
        ("v = 0.0", "$0; alpha = 1", "v = 0.0\n    alpha = 1\n"),
        (UPDATE, "", "in rewards:\n            pass"),
        ("for reward in $all: ...", "reward = $all[0]\n...", "reward = rewards[0]\n        v +="),
        ("for $k in range(2): ...", "$0\nv = $k", "v = _1\n    return v"),
    ],
)
def test_a_pattern_is_replaced(edited, old, new, expected):
    assert expected in edited([(old, new)])


@pytest.mark.parametrize("old", ["alph", "reward + $x - reward", "$x * $x", "scaled(v)"])
def test_a_pattern_must_match_whole_nodes(edited, old):
    with pytest.raises(EditError, match="learn has no"):
        edited([(old, "0")])


@pytest.mark.parametrize("change", [("gamma", "1 +"), ("gamma", "$other"), ("v", "1"), ("", "v")])
def test_a_broken_pattern_is_a_syntax_error(edited, change):
    with pytest.raises(SyntaxError):
        edited([change])


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ((UPDATE, UPDATE.replace("+=", "=")), (UPDATE, UPDATE.replace("- v", "+ v")), "v = alpha"),
        ((UPDATE, UPDATE.replace("+=", "=")), (UPDATE, UPDATE.replace("- v", "+ v")), ") + v)"),
        (("gamma", "0.9"), ("scaled(v, gamma)", "scaled(gamma, 2)"), "scaled(0.9, 2)"),
        (("reward + $x", "$x"), ("scaled(v, gamma)", "v * gamma"), "alpha * (v * gamma - v)"),
        (("v = 0.0", "v = 1.0"), ("v = 0.0", "$0; alpha = 1"), "v = 1.0\n    alpha = 1"),
        (("range(2)", "range(1)"), ("for _ in range(2): ...", "v = 3\n$0"), "v = 3\n    for"),
    ],
)
def test_mistakes_in_one_statement_compose_in_either_order(edited, first, second, expected):
    assert edited([first], [second]) == edited([second], [first])
    assert expected in edited([first], [second])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("gamma", "0.9"), ("gamma", "0.5")),
        (("gamma", "0.9"), ("scaled($x, $y)", "$x")),
        (("x * factor", "x"), ("scaled(v, gamma)", "0")),
    ],
)
def test_a_mistake_that_would_undo_another_is_refused(edited, first, second):
    for order in ([first], [second]), ([second], [first]):
        with pytest.raises(EditError):
            edited(*order)


def test_two_mistakes_do_not_share_a_new_variable(edited):
    source = edited(
        [("v = 0.0", "$0; saved = alpha"), ("alpha * $x", "saved * $x")],
        [("v = 0.0", "$0; saved = gamma"), ("scaled(v, gamma)", "scaled(v, saved)")],
    )
    assert "saved_ = alpha" in source and "saved_ * (reward + scaled(v, saved) - v)" in source


def values(course, *more):
    forms = course.mistakes["slip"].edits_for("learn")
    return [course.reference.function("learn", [*each, *more])([1.0], 1, 0.5) for each in forms]


def test_each_makes_a_form_for_every_value(course_with):
    course = course_with('changes = [["gamma", "2 * $each"]]\neach = [1, "gamma - 2"]')
    assert values(course) == [3, -2]


def test_a_shared_change_need_not_match(course_with):
    shared = '[changes]\nonce = ["range(2)", "range(1)"]\nabsent = ["while True: ...", "pass"]'
    assert values(course_with('changes = ["once", "absent"]', vocabulary=shared)) == [1]


def test_text_edits_still_work_and_compose_with_patterns(course_with):
    course = course_with('edits = [["(reward +", "(3 * reward +"]]')
    assert values(course) == [4.5]
    assert values(course, Rewrite((Change("gamma", "1"),))) == [6]


def test_a_function_stands_in_for_the_exercise_or_a_helper(course_with):
    python = """
        import math

        def whole(rewards, alpha, gamma):
            return scaled(math.fsum(rewards), gamma)

        def added(x, factor):
            return x + factor"""
    python = textwrap.dedent(python)
    whole = course_with('function = "whole"', python=python)
    assert values(whole) == [0.5]
    assert values(whole, Rewrite((Change("gamma", "4"),))) == [4]
    assert values(course_with('function = "added"\nreplaces = "scaled"', python=python)) == [3]
    with pytest.raises(EditError):
        values(whole, *whole.mistakes["slip"].forms[0].edits)
    changed = course_with('function = "whole"', python=python.replace("fsum", "prod"))
    assert fingerprint(changed.exercises["learn"]) != fingerprint(whole.exercises["learn"])


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ("", "changes: expected a list"),
        ('changes = ["gamma", "1"]', "changes: gamma: unknown name"),
        ('changes = [["gamma"]]', "changes: expected pairs"),
        ('changes = [["gamma", "1"]]\neach = [1]', "no replacement has"),
        ('changes = [["gamma", "$each"]]\neach = []', "each: expected numbers"),
        ('function = "absent"', "function: absent: unknown name"),
        ('function = "absent"\nreplaces = "scale"', "Did you mean scaled"),
    ],
)
def test_a_bad_form_is_refused_by_file_and_field(course_with, form, message):
    with pytest.raises(CourseError, match=f"own.toml: slip: forms: .*{message}"):
        _ = course_with(form).mistakes
