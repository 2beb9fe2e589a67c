"""Continuous actions: the replay of each way to draw them, and the test of their distribution."""

import math
import re
from types import SimpleNamespace

import numpy as np
import pytest

from grader.checks import Actions, Replay, Scenario, Steps, Trial
from grader.checks.betting import log_mean_wealth
from grader.checks.continuous import bets
from grader.checks.continuous.replaying import Normals
from grader.checks.continuous.standardised import Standardised
from grader.checks.solution import CrashedError, LiveSolution, MistakenSolution
from grader.environments.problems import Interval
from grader.environments.vectors import Vectors
from grader.errors import CourseError
from grader.sandbox.child.execution import execute

PROBLEM = Vectors(3, Interval(2, -1, 1), [(7, "terminated"), (12, "truncated")])
LEARNER = """
def learn(env, n_steps, std, alpha, rng):
    W = np.array([[0.5, -0.3, 0.2], [-0.4, 0.1, 0.6]], {dtype}) * {start}
    state, _ = env.reset()
    z, own = np.zeros(2), np.random.default_rng(1)
    for t in range(n_steps):
        mean = W @ state
        {draw}
        following, reward, terminated, truncated, _ = env.step({sent})
        W += alpha * reward * np.outer({gradient}, state)
        state = env.reset()[0] if terminated or truncated else following
    return W
"""
PLAIN = "a = rng.normal(mean, std)"
CLIPPED = "a = np.clip(mean + rng.normal(0, std, size=2), -1, 1)"


def learner(draw=PLAIN, gradient="a - mean", sent="a", dtype="float", start=1):
    namespace = {"np": np}
    text = LEARNER.format(draw=draw, gradient=gradient, sent=sent, dtype=dtype, start=start)
    exec(text, namespace)
    return namespace["learn"]


def judge(student, reference, kind=Actions, n_steps=300, std=0.5, alpha=0.01, runs=3, seed=0):
    """Return the finding of one check, with the student's code in this process."""
    case = {"env": PROBLEM, "n_steps": Steps(n_steps), "std": std, "alpha": alpha}
    exercise = SimpleNamespace(
        parameters=(*case, "rng"), level=1e-6, record=None, result_names=["W"]
    )
    runner = SimpleNamespace(run=lambda calls, _: [execute(student, call) for call in calls])
    check = kind("check", [Scenario("runs", lambda rng: [case] * runs)])
    solution = reference if isinstance(reference, LiveSolution) else LiveSolution(reference)
    return check.examine(Trial(exercise, runner, seed), solution)


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"draw": "a = mean + std * rng.standard_normal(2)"},
        {"draw": "a = mean + rng.normal(0, std, 2)", "sent": "list(a)"},
        {"draw": "z = rng.standard_normal(2); a = mean - z / (1 / std)", "gradient": "-z * std"},
        {"draw": "a = mean.copy(); a += rng.normal(scale=std, size=2).astype(np.float32)"},
        {"draw": "a = rng.standard_normal(2); a *= std; a += mean"},
        {"draw": PLAIN + "; g = np.sin(np.arcsin((a - mean) / 9)) * 9", "gradient": "g"},
        {"draw": "a = rng.normal(mean[None], std)[0]", "sent": "a.astype(np.float32)"},
    ],
)
def test_each_way_to_draw_gives_the_same_result_and_distribution(options, start):
    student, reference = learner(start=start), learner(**options, start=start)
    assert not judge(student, reference, Replay, n_steps=20)
    assert not judge(student, reference, runs=1)
    assert judge(learner(gradient="a", start=start), reference, Replay, n_steps=20)


@pytest.mark.parametrize(
    "draw",
    [
        CLIPPED,
        "a = rng.normal(mean, std).clip(-1, 1).astype(np.float32)",
        "a = np.minimum(np.maximum(mean + std * rng.standard_normal(2), -1), 1)",
        "a = rng.normal(mean, std); np.clip(a, -1, 1, out=a)",
        "a = 2 * np.clip(rng.normal(mean / 2, std / 2), -0.5, 0.5)",
    ],
)
def test_clipped_draws_are_censored(draw):
    student, reference = learner(CLIPPED), learner(draw)
    assert not judge(student, reference, Replay, n_steps=20)
    assert not judge(student, reference, std=1.5, runs=1)
    assert "clipped to lie from [-1, -1]" in judge(learner(), reference, runs=1).describe()


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (
            {"sent": "np.clip(a, -1, 1)"},
            "depends on a normal draw that the environment never sees",
        ),
        ({"sent": "np.tanh(a)"}, "np.clip alone"),
        ({"sent": "[min(x, 1) for x in a]"}, "np.clip alone"),
        ({"draw": PLAIN + "; rng.normal()"}, "draws once for each step"),
        ({"draw": "a = mean + rng.uniform(-1, 1, 2)"}, "uniform"),
    ],
)
def test_a_reference_that_cannot_be_replayed_is_refused(options, advice):
    with pytest.raises(CourseError, match=advice):
        judge(learner(), learner(**options), Replay, n_steps=3)
    with pytest.raises(CrashedError):
        judge(learner(), MistakenSolution(learner(**options)), Replay, n_steps=3)


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        ("a = rng.normal(mean, std**2)", r"spread 0.2\d* around the mean, where 0.5 is"),
        ("a = rng.normal(mean, 1.2 * std)", "Your actions spread 0.[56]"),
        ("a = rng.normal(mean + 0.15, std)", r"lie 0.1\d* above the mean"),
        ("a = rng.normal(mean / 2, std)", "correlation of -0.* with the mean"),
        ("a = rng.normal(mean + 0.3 * state[2], std)", "entry 2 of the observation"),
        ("a = mean + std * rng.standard_normal()", "previous entry"),
        ("z = 0.6 * z + 0.8 * rng.normal(size=2); a = mean + std * z", "the step before"),
        ("a = mean + std * 3**0.5 * rng.uniform(-1, 1, 2)", "not normal"),
        ("a = rng.laplace(mean, std / 2**0.5)", "not normal"),
        ("a = rng.normal(mean, std * (1 if t < 240 else 0.6))", "last fifth"),
        (CLIPPED, "exactly on a bound"),
        ("a = own.normal(mean, std)", "same .* draws both times"),
        ("a = mean + 6", "no chance"),
    ],
)
def test_wrong_draws_are_worded_by_measurement(draw, words):
    assert re.search(words, judge(learner(draw), learner()).describe())


@pytest.mark.parametrize("draw", [PLAIN, CLIPPED, "a = mean + std * rng.standard_normal(2)"])
def test_with_no_noise_the_action_is_the_mean_to_rounding(draw):
    single = learner(draw, dtype="np.float32", sent="a.astype(np.float32)", gradient="a")
    reference = learner(draw, gradient="a")
    assert not judge(single, reference, std=0.0, n_steps=50)
    found = judge(learner("a = mean + 1e-3", gradient="a"), reference, std=0.0, n_steps=50)
    assert "with no noise" in found.describe()


@pytest.mark.parametrize("std", [1e-2, 1e-4, 1e-6, 1e-8])
def test_rounding_that_a_small_scale_amplifies_fails_no_right_code(std):
    options = {"gradient": "(a - mean) / std"}
    single = learner(**options, sent="a.astype(np.float32)", dtype="np.float32")
    settings = {"std": std, "alpha": 0.1 * std}
    assert not judge(single, learner(**options), runs=1, **settings)
    assert not judge(single, learner(**options), Replay, n_steps=1, std=std, runs=10)
    assert not judge(single, learner(**options), Replay, n_steps=30, **settings)


@pytest.mark.parametrize("alpha", [0.3, 2.0, 6.0])
def test_a_replay_that_drifts_from_float32_code_does_not_fail_it(alpha):
    """Given the actions, a large step size multiplies any difference in the weights."""
    single = learner(dtype="np.float32", sent="a.astype(np.float32)")
    for kind in (Replay, Actions):
        assert not judge(single, learner(), kind, n_steps=100, alpha=alpha, runs=3)


def test_a_mistake_may_share_one_draw_among_the_entries():
    shared = learner("a = mean + std * rng.standard_normal()")
    assert not judge(shared, shared, runs=1)
    assert judge(learner(), shared, runs=1)


def test_calibration():
    """Right draws, clipped or not, with means that follow the past. No bet may gain on average,
    and the evidence may reach 1 / level in at most that share of the runs."""
    rng, n_runs, n_steps, level = np.random.default_rng(0), 800, 12, 0.2
    tape = SimpleNamespace(spaces=PROBLEM.spaces(), episodes=[range(6), range(6, n_steps)])
    wealths = []
    for number in range(n_runs):
        bound, mean, rows = (1.0 if number % 2 else np.inf), np.zeros(2), []
        for _ in range(n_steps):
            scale = 0.4 + np.abs(mean)
            action = np.clip(rng.normal(mean, scale), -bound, bound).astype(np.float32)
            rows.append([mean, scale, [-bound] * 2, [bound] * 2, action])
            mean = np.tanh(action[::-1].astype(float))
        *normals, tape.actions = np.moveaxis(np.array(rows), 1, 0)
        tape.states = list(normals[0])
        call = SimpleNamespace(seed=number, max_steps=n_steps)
        run = SimpleNamespace(tape=tape, call=call, case={})
        wealths.append(bets.log_wealth(Standardised(run, Normals(*normals))))
    rejected = np.mean([log_mean_wealth(each) >= -math.log(level) for each in wealths])
    assert 0 < rejected <= level
    # A mean can be estimated only for the milder bets, whose wealth has no heavy tail.
    mild = np.exp(wealths)[:, np.std(wealths, axis=0) < 1]
    assert mild.shape[1] > len(bets.BETS) / 3
    assert (mild.mean(0) < 1 + 5 * mild.std(0) / math.sqrt(n_runs) + 1e-9).all()
    assert mild.mean() > 0.98  # nor does the allowance for rounding cost much
