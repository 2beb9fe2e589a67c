"""A recipe serves a function whatever its parameters are called, and however they are passed."""

import ast

import pytest

from grader.audit.bench import Bench
from grader.audit.budget import QUICK
from grader.audit.statistics import NO_EPSILON, plan_power
from grader.authoring.proofreading import proofread
from grader.checks import Converges, Scenario, gym_checks, hidden_draw_checks, learning_checks
from grader.errors import CourseError
from grader.parameters import Parameters
from grader.sandbox.calls import Rng
from grader.sandbox.host import Sandbox

REFERENCE = '''
import numpy as np


def learn(num_episodes, environment, lr, verbose=False, discount_factor=1.0, *, eps, generator):
    """Return Q, by epsilon-greedy Q-learning."""
    Q = np.zeros((environment.observation_space.n, environment.action_space.n))
    for _ in range(num_episodes):
        state, _ = environment.reset()
        done = False
        while not done:
            best = Q[state] == Q[state].max()
            p = eps / len(best) + (1 - eps) * best / best.sum()
            action = generator.choice(len(p), p=p)
            following, reward, terminated, truncated, _ = environment.step(action)
            future = 0.0 if terminated else Q[following].max()
            Q[state, action] += lr * (reward + discount_factor * future - Q[state, action])
            state, done = following, terminated or truncated
    return Q
'''


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


def bench_of(desk, sandbox, reference=REFERENCE, options=""):
    desk.write("course.toml", 'format = 1\ntitle = "Mine"\n')
    desk.write("reference/learning.py", reference)
    desk.write("assignments/1-a/assignment.toml", 'format = 1\ntitle = "A"\n[exercises]\nlearn = 4')
    desk.write(
        "assignments/1-a/checks.py",
        "from grader.checks import learning_checks\n"
        f"CHECKS = {{'learn': learning_checks(acts='greedily', {options})}}",
    )
    course = desk.course()
    return Bench(course, course.select(), sandbox, 0, QUICK)


def call_of(signature, case, **options):
    parameters = Parameters.of_definition(ast.parse(f"def f({signature}): ...").body[0].args)
    [(_, call)] = Scenario("s", lambda rng: [case], **options).calls(parameters, 0)
    return call


def test_synonyms_defaults_and_keywords_are_graded_in_the_authors_words(desk, sandbox):
    bench = bench_of(desk, sandbox)
    [exercise] = bench.exercises
    assert bench.grade(exercise, REFERENCE, 0).score == 4
    wrong = bench.grade(exercise, REFERENCE.replace("discount_factor * future", "future"), 0)
    assert 0 < wrong.score < 4
    assert "discount_factor = " in wrong.checks[0].message
    assert "gamma" not in repr(wrong)


@pytest.mark.parametrize(("name", "options"), [("eps", ""), ("odds", "names={'odds': 'epsilon'}")])
def test_epsilon_gets_its_test_of_power_under_any_name(desk, sandbox, name, options):
    bench = bench_of(desk, sandbox, REFERENCE.replace("eps", name), options)
    record = plan_power(bench).tasks[0]()
    assert name in record.subject
    assert record.counts["caught"] == record.counts["gradings"] > 0


def test_the_audit_says_so_where_it_knows_of_no_epsilon(desk, sandbox):
    bench = bench_of(desk, sandbox, REFERENCE.replace("eps,", "odds=0.5,").replace("eps", "odds"))
    assert [record.note for record in plan_power(bench).tasks] == [NO_EPSILON]


def test_names_the_wrong_way_round_are_refused(desk, sandbox):
    bench = bench_of(desk, sandbox, options="names={'epsilon': 'eps'}")
    with pytest.raises(CourseError, match="no parameter `epsilon`"):
        proofread(bench.exercises, sandbox)


def test_a_case_fills_what_it_can_and_leaves_the_defaults():
    call = call_of("lr, quiet=True, eps=1e-8, epsilon=0.1", {"alpha": 0.5, "epsilon": 0.3})
    assert call.make(lambda *given, **named: (given, named), call.arguments) == (
        (0.5,),
        {"epsilon": 0.3},
    )
    with pytest.raises(CourseError, match="no value for `tau`"):
        call_of("tau", {"alpha": 0.5})


def test_names_win_over_the_cases_own_keys():
    call = call_of("n, dice", {"n": 2, "n_episodes": 7}, names={"n": "n_episodes", "dice": "rng"})
    assert (call.arguments[0], call.max_episodes) == (7, 7)
    assert isinstance(call.arguments[1], Rng)


def test_of_two_counts_the_parameter_says_which_is_played():
    case = {"n_episodes": 7, "total_episodes": 100}
    assert call_of("n_episodes, total_episodes", case).max_episodes == 7
    assert call_of("total_episodes", case).max_episodes == 100


@pytest.mark.parametrize(
    ("recipe", "first"), [(learning_checks, []), (hidden_draw_checks, ["x"]), (gym_checks, [dict])]
)
def test_a_recipe_gives_its_driver_to_every_scenario(recipe, first):
    shared = Converges("converges", {}, None)
    checks = recipe(*first, shared, driver=print, results=("Q",))
    scenarios = [each for check in checks for each in (*check.scenarios, *check.probes)]
    assert {(each.driver, each.results) for each in scenarios} == {(print, ("Q",))}
    assert shared.scenarios[0].driver is None
