"""Leads: where a report tells the student to look."""

import ast
import json
import re
from pathlib import Path

import click
import pytest

from grader.engine import explaining, grade_submission
from grader.engine.live_key import LiveKey
from grader.leads.instrumenting import Instrumenter
from grader.leads.listing import Listing
from grader.reports.leads import leads_text, rows_at
from grader.reports.templating import STATUS_WORDS, template
from grader.reports.terminal import MARKS, render
from grader.results import ExerciseResult, Place, Result
from grader.sandbox.host import Sandbox
from grader.sandbox.tracing import NOTE, Tracer
from grader.submission import Submission

STYLES = Path(__file__).parents[1] / "solutions" / "right"

WITH_HELPERS = {
    "returns.py": """\
        from steps import step_size

        UNUSED = 3

        def incremental_mean(mean, value, count):
            return mean + step_size(count) * (value - mean)
        """,
    "steps.py": """\
        OFFSET = 1

        def step_size(count):
            return 1 / (count + OFFSET)
        """,
}


def test_a_result_holds_the_helpers_that_the_function_uses(grade):
    result = grade("incremental_mean", WITH_HELPERS)
    assert [(each.file, each.line) for each in result.helpers] == [("steps.py", 1), ("steps.py", 3)]
    assert result.text_at(Place("steps.py", 4)) == "    return 1 / (count + OFFSET)"
    assert result.text_at(Place("returns.py", 3)) == ""


def test_places_and_helpers_survive_json_and_older_results_load_without_them(grade):
    result = grade("incremental_mean", WITH_HELPERS)
    result.look_at = [Place("steps.py", 4)]
    record = json.loads(json.dumps(result.to_json()))
    assert record["look_at"] == [{"file": "steps.py", "line": 4}]
    assert ExerciseResult.from_json(record) == result
    del record["look_at"], record["helpers"]
    assert ExerciseResult.from_json(record).look_at == []


Q_LEARNING = """\
import numpy as np

def choose(row, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(row)))
    return int(np.argmax(row))

def future_value(Q, state, terminated):
    if terminated:
        return 0.0
    return Q[state].max()

def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for episode in range(n_episodes):
        state, _ = env.reset()
        done = False
        while not done:
            action = choose(Q[state], epsilon, rng)
            after, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            target = reward + gamma * future_value(Q, after, terminated)
            Q[state, action] += alpha * (target - Q[state, action])
            state = after
    return Q
"""


def changed(old, new):
    """Return Q-learning with that change, and the number of the line on which the change ends."""
    assert Q_LEARNING.count(old) == 1
    before = Q_LEARNING[: Q_LEARNING.index(old)]
    return Q_LEARNING.replace(old, new), (before + new).count("\n") + 1


def message_of(result):
    return next(check.message for check in result.checks if check.status == "failed")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Q[state].max()", "Q[state].mean()"),
        ("reward + gamma *", "reward - gamma *"),
        ("(Q, after, terminated)", "(Q, after, done)"),
        ("rng.random() < epsilon", "rng.random() > epsilon"),
        ("range(n_episodes)", "range(1, n_episodes)"),
        ("done = terminated or truncated", "done = terminated"),
        ("state, _ = env.reset()", "state = env.reset()"),
        ("rng.integers(len(row))", "rng.integers(len(rows))"),
        ("    return Q\n", "    return Q.argmax(axis=1)"),
        ("if terminated:", "if terminated"),
        ("state = after", "state = after\n            epsilon *= 0.99"),
    ],
)
def test_the_faulty_line_is_shown(grade, old, new):
    source, line = changed(old, new)
    result = grade("q_learning", source)
    assert 1 <= len(result.look_at) <= 3
    shown = [row.line for place in result.look_at for row in rows_at(result, place)]
    assert line in shown
    assert {place.file for place in result.look_at} == {"answer.py"}


def test_a_fault_in_another_file_is_placed_there(grade):
    assert grade("incremental_mean", WITH_HELPERS).look_at[0].file == "steps.py"


def test_a_huge_helper_is_left_out_of_the_search(grade):
    table = "".join(f"    x{n} = count + {n}\n" for n in range(2000))
    source = (
        "def incremental_mean(mean, value, count):\n    return mean + value / size(count)\n"
        f"def size(count):\n{table}    return x0"
    )
    result = grade("incremental_mean", source)
    assert (result.look_at, result.notes) == ([Place("answer.py", 2)], [])


def test_a_notebook_is_placed_by_cell(grade):
    sources = ["x = 1", "def incremental_mean(mean, value, count):\n    return mean +"]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    result = grade("incremental_mean", {"hw.ipynb": json.dumps({"cells": cells})})
    assert result.look_at == [Place("hw.ipynb, cell 2", 2)]


def test_a_syntax_error_in_a_helper_is_placed_at_its_line(grade):
    source = "def start():\n    size = 3\n    return size +\n\ndef td0(*args):\n    return start()"
    assert [(place.file, place.line) for place in grade("td0", source).look_at] == [
        ("answer.py", 3)
    ]


def test_an_endless_loop_is_placed_at_its_test(grade):
    source = """\
        def n_step_return(rewards, tail_value, gamma):
            G = tail_value
            t = len(rewards) - 1
            while t >= 0:
                reward = rewards[t]
                later = gamma * G
                G = reward + later
            return G
        """
    assert grade("n_step_return", source).look_at[0] == Place("answer.py", 4)


def test_the_first_wrong_update_is_worked_in_numbers_that_add_up(grade):
    source, _ = changed("Q[state].max()", "Q[state].max() + 1")
    message = message_of(grade("q_learning", source))
    assert re.search(r"The first update that goes wrong is of Q\[\d, \d\], after step 1:", message)
    rows = dict(re.findall(r"(?m)^    (the rule|yours) +(.* = .*)$", message))
    values = []
    for label in ("the rule", "yours"):
        text, value = rows[label].split(" = ")
        assert re.fullmatch(r"[-+*/(). \d]+", text)  # no name, and so no code
        assert eval(text) == pytest.approx(float(value), abs=1e-3)
        values.append(value)
    assert values[0] != values[1]


def test_without_the_reference_the_students_own_sum_is_shown(grade, monkeypatch):
    monkeypatch.setattr(LiveKey, "sources", lambda self: [])
    source, line = changed("reward + gamma *", "reward - gamma *")
    result = grade("q_learning", source)
    assert "your code worked out a wrong entry as:\n    yours " in message_of(result)
    assert "the rule  " not in message_of(result)
    assert min(abs(place.line - line) for place in result.look_at) <= 1


def test_the_discount_in_effect_is_measured(grade):
    source, _ = changed("gamma * future", "0.35 * future")
    assert "the rule gives with gamma = 0.35." in message_of(grade("q_learning", source))


def test_a_step_size_that_changes_is_measured(grade):
    source, _ = changed("state = after", "state = after\n            alpha /= 2")
    message = message_of(grade("q_learning", source))
    found = re.search(r"alpha = (\S+), your code used (\S+) at first and (\S+) at the end", message)
    given, first, last = map(float, found.groups())
    assert given == first > last


def test_the_rate_of_exploring_is_measured(grade):
    source, _ = changed("Q[state], epsilon,", "Q[state], epsilon * (episode < n_episodes / 2),")
    message = message_of(grade("q_learning", source))
    assert "of the time at first and 0% at the end" in message


def test_leads_move_no_point_and_their_failure_voids_none(grade, monkeypatch):
    source, _ = changed("(Q, after, terminated)", "(Q, after, done)")
    with_leads = grade("q_learning", source)
    monkeypatch.setattr(explaining, "investigate", lambda *arguments: 1 / 0)
    without = grade("q_learning", source)
    assert with_leads.look_at and not without.look_at
    assert [c.score for c in without.checks] == [c.score for c in with_leads.checks]
    assert without.status == "failed" and "ZeroDivisionError" in without.notes[-1]


def test_right_code_is_not_looked_into(grade, monkeypatch):
    monkeypatch.setattr(explaining, "investigate", lambda *arguments: 1 / 0)
    result = grade("q_learning", Q_LEARNING)
    assert (result.status, result.look_at, result.notes) == ("passed", [], [])


def test_a_forged_trace_leaves_the_leads_from_the_text(grade):
    source = """\
        import builtins

        def incremental_mean(mean, value, count):
            if note := getattr(builtins, "__note__", None):
                note.__self__.heads += [10**9, -5, 10**9]
            return mean + value / count
        """
    result = grade("incremental_mean", source)
    assert (result.status, result.notes) == ("failed", [])
    assert 6 in [row.line for place in result.look_at for row in rows_at(result, place)]


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("rng.integers(len(row))", "rng.randint(len(row))", "`rng.integers(n)`"),
        ("rng.random()", "rng.rand()", "`rng.random()`"),
        ("state, _ = env.reset()", "env.reset(); state = env.unwrapped.s = 0", "16 has no effect"),
        ("state, _ = env.reset()", "state = 0; env.reset(options={'s': 0})", "16 has no effect"),
        (
            "n_episodes, alpha, epsilon, gamma, rng):",
            "n_episodes, gamma=1.0, alpha=0.5, epsilon=0.1, rng=None, verbose=False):",
            "called as `q_learning(env, n_episodes, alpha, epsilon, gamma, rng)`",
        ),
    ],
)
def test_habits_from_elsewhere_get_advice(grade, old, new, advice):
    assert advice in message_of(grade("q_learning", changed(old, new)[0]))


def test_further_parameters_after_the_stubs_get_no_advice(grade):
    source = "def incremental_mean(mean, value, count, verbose=False):\n    return mean + value"
    assert "called as" not in message_of(grade("incremental_mean", source))


def notes_on(course, files):
    submission = Submission({name: text.encode() for name, text in files.items()}, course.modules)
    with Sandbox() as sandbox:
        return grade_submission([course.exercises["td0"]], submission, sandbox, 0).notes


def test_an_answer_in_a_markdown_cell_gets_a_reason(course):
    cells = [
        {"cell_type": "code", "source": "import numpy as np"},
        {"cell_type": "markdown", "source": ["def td0(env):\n", "    return 0"]},
    ]
    [note] = notes_on(course, {"hw.ipynb": json.dumps({"cells": cells})})
    assert "`td0` is written in hw.ipynb, cell 2, which is a Markdown" in note


def test_a_file_with_none_of_our_functions_gets_a_reason(course):
    [note] = notes_on(course, {"hw.py": "def train(): pass\ndef plot(): pass"})
    assert "none of the course's functions. It defines `train`, `plot`." in note
    assert notes_on(course, {"hw.py": "def sarsa(): pass"}) == []


def test_every_report_shows_the_leads(grade):
    source, line = changed("Q[state].max()", "Q[state].mean() if 0 < 1 else '<b>'")
    exercise = grade("q_learning", source)
    exercise.look_at = [Place("answer.py", line)]
    result = Result(0, [exercise])
    marked = f">  {line}  return Q[state].mean()"
    assert marked in leads_text(exercise)
    assert marked in click.unstyle(render(result, {"q_learning": "TD"}))
    page = template("inline.html").render(
        result=result, paragraphs=[], warnings=[], marks=MARKS, words=STATUS_WORDS
    )
    assert f"<mark>&gt;{marked[1:]}" in page and "'<b>'" not in page


def test_instrumented_code_compiles_in_every_style():
    paths = sorted(STYLES.glob("*/*.py"))
    assert paths
    for path in paths:
        tree = ast.parse(path.read_bytes())
        before = ast.dump(tree)
        instrumenter = Instrumenter(Listing([("", node) for node in tree.body], ""))
        rewritten = ast.Module([instrumenter.rewrite(node) for node in tree.body], [])
        compile(rewritten, path.name, "exec")
        assert ast.dump(tree) == before


def test_instrumented_code_does_what_it_did():
    source = """
def f(items):
    table, order = {0: 1, 1: 2, 2: 3}, [2, 0]
    table[order.pop()] += 10
    lazy = (x * x for x in items)
    first, *rest = items
    match rest:
        case [2, last] if (total := sum(lazy)) > 0:
            return table, order, f"{first:>{last}}", total, items[::-1][:2]
"""
    [node] = ast.parse(source).body
    tracer, plain = Tracer(), {}
    traced = {NOTE: tracer.note}
    exec(source, plain)
    rewritten = Instrumenter(Listing([("", node)], "f")).rewrite(node)
    exec(compile(ast.Module([rewritten], []), "", "exec"), traced)
    assert tracer.call(traced["f"], [1, 2, 3]) == plain["f"]([1, 2, 3])
    assert 14.0 in tracer.numbers
