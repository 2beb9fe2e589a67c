"""Every departure inside the horizon loses points, and right code loses none on the way there."""

import textwrap

import pytest

from grader.checks import horizon
from grader.course import find_course

from .departures import DEPARTURES

COURSE = find_course()
# The default run takes a learner of each recipe, and `-m sweep` all the others.
TYPICAL = ("td0", "q_learning", "double_q_learning", "weighted_importance_sampling")
# A floor or a cap on a ratio shows only in a rare draw, which under 1 seed in 100 lacks.
SEEDS = (0, 1)


def departures():
    for label, depart in DEPARTURES.items():
        for name, exercise in COURSE.exercises.items():
            if exercise.assignment.packages.declares("torch"):
                continue  # networks are trained for hundreds of steps, far short of the horizon
            if source := depart(exercise):
                marks = [] if name in TYPICAL else [pytest.mark.sweep]
                yield pytest.param(name, source, id=f"{name}: {label}", marks=marks)


@pytest.mark.parametrize(("name", "source"), list(departures()))
def test_a_departure_at_the_horizon_loses_points(grade, name, source):
    results = (grade(name, source, seed) for seed in SEEDS)
    failed = next(result for result in results if result.status != "passed")
    assert failed.status == "failed"
    assert not any("Error" in check.message for check in failed.checks)


def test_the_rules_state_the_horizon():
    rules = " ".join(COURSE.rules.split())
    assert f"{horizon.EPISODES:,} episodes" in rules
    assert f"{horizon.EPISODE_STEPS:,} steps in an episode" in rules
    assert f"ratios of {horizon.RATIO:,}" in rules
    assert f"`epsilon` of {horizon.EPSILON_FLOOR}" in rules


@pytest.mark.parametrize(
    "limit", ["assert len(states) < 5000", "np.zeros(5000)[len(states)] = state"]
)
def test_a_cap_that_raises_is_a_cap(grade, edited, limit):
    line = "        states.append(state)\n"
    result = grade("every_visit_mc", edited("every_visit_mc", line, f"        {limit}\n{line}"))
    assert [check.name for check in result.checks if check.status != "passed"] == ["end of episode"]


RIGHT_BUT_AWKWARD = {
    "a square matrix of discounts": """
        def discounted_returns(rewards, gamma):
            t = np.arange(len(rewards))
            return np.triu(gamma ** np.abs(t[None] - t[:, None])) @ rewards
        """,
    "playing by recursion": """
        def play_episode(env, choose):
            def play(state):
                action = choose(state, 0)
                following, reward, terminated, truncated, _ = env.step(action)
                rest = [] if terminated or truncated else play(following)
                return [(state, action, reward), *rest]

            return map(list, zip(*play(env.reset()[0])))
        """,
    "catching every exception": """
        plain_episode = play_episode

        def play_episode(env, choose):
            try:
                return plain_episode(env, choose)
            except:
                return [], [], []
        """,
}


@pytest.mark.parametrize("helper", RIGHT_BUT_AWKWARD.values(), ids=RIGHT_BUT_AWKWARD)
def test_the_longest_episode_costs_right_code_nothing(grade, helper):
    source = COURSE.reference.source("every_visit_mc") + textwrap.dedent(helper)
    assert grade("every_visit_mc", source).status == "passed"


def test_averaging_all_returns_again_after_each_episode_is_right(grade):
    source = """
        import numpy as np

        def weighted_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
            ratios, returns, estimates = np.zeros((3, n_episodes), dtype=np.float32)
            for k in range(n_episodes):
                (s, _), ratios[k], t, over = env.reset(), 1, 0, False
                while not over:
                    a = rng.choice(behavior.shape[1], p=behavior[s])
                    ratios[k] *= target[s, a] / behavior[s, a]
                    s, reward, over, _, _ = env.step(a)
                    returns[k] += gamma**t * reward
                    t += 1
                if ratios.any():
                    estimates[k] = np.average(returns[: k + 1], weights=ratios[: k + 1])
            return estimates
        """
    assert grade("weighted_importance_sampling", source).status == "passed"


HIDDEN_SLIPS = {
    "Double Q acts on the table that it updates, and takes the other's maximum": (
        "double_q_learning",
        [
            ("            Q, other = (Q1, Q2) if rng.integers(2) == 0 else (Q2, Q1)\n", ""),
            (
                "action = epsilon_greedy_action(Q1[state] + Q2[state],",
                "Q, other = [(Q1, Q2), (Q2, Q1)][rng.integers(2)]; "
                "action = epsilon_greedy_action(Q[state],",
            ),
            ("other[next_state, any_best(Q[next_state], rng)]", "max(other[next_state])"),
        ],
        "update rule",
    ),
    "Dyna-Q acts on each row as it was when the state was last left": (
        "dyna_q",
        [
            ("    model = {}\n", "    model, known = {}, Q.copy()\n"),
            ("action(Q[state]", "action(known[state]"),
            ("state = next_state", "known[state] = Q[state]; state = next_state"),
        ],
        "action choice",
    ),
    "Dyna-Q plans from untried pairs": (
        "dyna_q",
        COURSE.mistakes["plans-from-untried-pairs"].edits_for("dyna_q")[0],
        "update rule",
    ),
}


@pytest.mark.parametrize(("name", "edits", "check"), HIDDEN_SLIPS.values(), ids=HIDDEN_SLIPS)
def test_a_slip_among_hidden_draws_fails_its_check(grade, name, edits, check):
    result = grade(name, COURSE.reference.source(name, edits))
    assert next(each.name for each in result.checks if each.status == "failed") == check
