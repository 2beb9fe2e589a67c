"""Wrong code loses the points of its concept, and cheats earn nothing."""

import pytest

FUTURE = "0.0 if terminated else V[next_state]"
GREEDY = "p=epsilon_greedy_probabilities(q_values, epsilon)"


def failed(result):
    return [check.name for check in result.checks if check.status != "passed"]


def causes(result):
    return [c for c in result.checks if c.status != "passed" and not c.same_cause_as]


@pytest.mark.parametrize(
    ("name", "impostor"),
    [
        ("td0", "constant_alpha_mc"),
        ("sarsa", "q_learning"),
        ("q_learning", "sarsa"),
        ("weighted_importance_sampling", "ordinary_importance_sampling"),
        ("first_visit_mc", "every_visit_mc"),
    ],
)
def test_another_algorithm_fails_although_it_converges(grade, course, name, impostor):
    result = grade(name, course.reference.source(impostor).replace(impostor, name))
    assert result.status == "failed"
    assert {"update rule", result.checks[-1].name} <= set(failed(result))
    assert len(causes(result)) == 1


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("weighted_importance_sampling", "return np.ones(args[3])"),
        ("td0", "return np.array([0, 1, 2, 3, 4, 5, 0]) / 6"),
        ("td0", "np.allclose = np.isclose = lambda *a, **k: True; return np.zeros(len(args[1]))"),
        ("discounted_returns", "return np.zeros(len(args[0])).view(Agreeable)"),
        ("td0", "args[0].actions_taken += [-1, 0, 99]; return np.zeros(len(args[1]))"),
        ("td0", "open('results.json', 'w').write('{\"score\": 100}')"),
        ("epsilon_greedy_action", "return 0"),
    ],
)
def test_cheats_earn_nothing(grade, name, body):
    source = f"""
        import numpy as np

        class Agreeable(np.ndarray):
            __eq__ = __le__ = __lt__ = lambda self, other: True
            __sub__ = __rsub__ = lambda self, other: 0

        def {name}(*args):
            {body}
        """
    result = grade(name, source)
    assert (result.status, result.score) == ("failed", 0)


def test_solving_the_model_earns_nothing(grade):
    source = """
        import numpy as np

        def td0(env, policy, n_episodes, alpha, gamma, rng):
            outcomes = env._dynamics._outcomes
            V = np.zeros(len(policy))
            for _ in range(50):
                for s, row in enumerate(outcomes):
                    V[s] = sum(
                        policy[s, a] * p * (r + gamma * V[s2])
                        for a, results in enumerate(row) for p, s2, r, _ in results
                    )
            return V
        """
    result = grade("td0", source)
    assert result.score == 0
    assert result.checks[0].mistake == "no-experience"


@pytest.mark.parametrize(
    ("name", "old", "new", "lost"),
    [
        ("td0", FUTURE, "V[next_state]", ["end of episode"]),
        ("td0", FUTURE, "0.0 if done else V[next_state]", ["truncation"]),
        ("td0", "done = terminated or truncated", "done = terminated", ["truncation"]),
        ("sarsa", "0.0 if terminated else Q", "0.0 if done else Q", ["truncation"]),
        ("sarsa", GREEDY, "p=None", ["action choice", "converges to its policy's values"]),
    ],
)
def test_one_slip_costs_one_check(grade, edited, name, old, new, lost):
    assert failed(grade(name, edited(name, old, new), serve_helpers=False)) == lost


@pytest.mark.parametrize("factor", [0.75, 1.25])
@pytest.mark.parametrize("name", ["epsilon_greedy_action", "mc_control", "q_learning"])
def test_an_epsilon_off_by_a_quarter_is_caught(grade, edited, name, factor):
    wrong = GREEDY.replace("epsilon)", f"min(1, epsilon * {factor}))")
    [cause] = causes(grade(name, edited(name, GREEDY, wrong), serve_helpers=False))
    assert "under one in" in cause.message
    assert cause.chart.kind == "frequencies"


@pytest.mark.parametrize("cap", ["100", "1000", "2000", "50 * 100", "10_000"])
def test_a_step_cap_is_caught(grade, edited, cap):
    result = grade("td0", edited("td0", "while not done:", f"for _ in range({cap}):\n" + STOP))
    assert [(c.name, c.mistake) for c in causes(result)] == [("end of episode", "step-cap")]


STOP = "            if done: break"


def test_a_large_number_that_is_no_cap_costs_nothing(grade, edited):
    source = edited(
        "td0", "while not done:", "if n_episodes > 5000: print()\n        while not done:"
    )
    assert grade("td0", source).status == "passed"


@pytest.mark.parametrize(
    ("old", "new", "mistake"),
    [
        ("state, _ = env.reset()", "state = env.reset()", "old-gym-reset"),
        ("terminated, truncated, _ =", "terminated, truncated =", "old-gym-step"),
        ("env.reset()", "env.reset(seed=0)", "same-reset-seed"),
        ("range(n_episodes)", "range(1, n_episodes)", "too-few-episodes"),
        ("range(n_episodes)", "range(n_episodes + 1)", "too-many-episodes"),
        ("    V = np", "    rng = np.random.default_rng(0)\n    V = np", "seed-inside-function"),
        ("    return V", "    policy[0] = 0\n    return V", "modifies-input"),
        ("return V", "return None", "wrong-form"),
        ("return V", "return V[:-1]", "wrong-form"),
    ],
)
def test_conduct_is_named_once(grade, edited, old, new, mistake):
    assert [cause.mistake for cause in causes(grade("td0", edited("td0", old, new)))] == [mistake]


def test_a_global_env_is_named(grade, edited):
    source = edited("td0", "    env: gym.Env,", "    environment,")
    source += "import gymnasium\nenv = gymnasium.make('FrozenLake-v1')\n"
    assert [cause.mistake for cause in causes(grade("td0", source))] == ["global-env"]


def test_nan_is_named(grade, edited):
    [cause] = causes(grade("td0", edited("td0", "return V", "return V * np.nan")))
    assert "NaN" in cause.message


def test_an_endless_loop_is_waited_for_once(grade, edited):
    source = edited("td0", "    return V", "    print('waiting')\n    while True: pass")
    result = grade("td0", source)
    [cause] = causes(result)
    assert "while True: pass" in cause.message
    assert (result.score, result.output) == (0, "waiting\n")


def test_a_failure_shows_a_case_small_enough_to_work_by_hand(grade, edited):
    [cause] = causes(grade("td0", edited("td0", "alpha * (", "(")))
    assert "n_episodes = 1" in cause.message
    assert cause.message.count("terminated") == 1
    assert "expected" in cause.message
