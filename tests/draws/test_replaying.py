"""Draws that are hidden, never taken or translated, ties that matter, and what is refused."""

import numpy as np
import pytest

from grader.checks.discrete.bets import History
from grader.checks.draws import Draw, Draws
from grader.checks.recipes.worlds import script
from grader.checks.replaying.chooser import UnreplayableError
from grader.checks.solution import LiveSolution, TooManySequencesError
from grader.course.edits import Change, Rewrite
from tests.draws.replays import ONE_DRAW, build, chances, learner, replay, run_of

COIN = "a = rng.integers(n) if rng.random() < epsilon else np.argmax(Q[s])"
LAST = COIN.replace("np.argmax(Q[s])", "n - 1 - np.argmax(Q[s][::-1])")
SARSA = """
def choose(q, epsilon):
    if random.random() < epsilon:
        return random.randrange(len(q))
    return int(np.argmax(q))

def learn(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(n_episodes):
        s, _ = env.reset()
        a, done = choose(Q[s], epsilon), False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            a2 = choose(Q[s2], epsilon)
            Q[s, a] += alpha * (r + gamma * Q[s2, a2] * (not terminated) - Q[s, a])
            s, a, done = s2, a2, terminated or truncated
    return Q
"""
AGENT = """
class Agent:
    def __init__(self, epsilon, names):
        self.epsilon, self.names, self.Q = epsilon, names, {}

    def act(self, s):
        if random.random() < self.epsilon:
            return random.choice(self.names)
        return max(self.names, key=lambda name: self.Q.get((s, name), 0.0))

    def update(self, s, name, target, alpha):
        self.Q[s, name] = (1 - alpha) * self.Q.get((s, name), 0.0) + alpha * target
"""


def matches(candidates, run):
    return any(np.allclose(each.result[0], run.outcome.value) for each in candidates)


def test_sarsas_last_action_is_searched_only_where_it_counts(tmp_path):
    sarsa = build(tmp_path, SARSA)
    run = run_of(sarsa, script([2] * 150))
    [candidate] = replay(sarsa, run)
    assert matches([candidate], run) and len(candidate.draws) == 300
    run = run_of(sarsa, [*script([3] * 12), (2, "truncated")])
    candidates = replay(sarsa, run)
    assert matches(candidates, run) and len(candidates) == 4
    assert [sum(draw.hidden for draw in each.draws) for each in candidates] == [1] * 4


def test_a_step_costs_the_same_however_long_the_run(tmp_path):
    function = build(tmp_path, learner(COIN.replace("Q[s]", "read(Q[s])"), "read = None"))
    counts = []
    for episodes in (300, 3000):
        reads = []
        function.__globals__["read"] = lambda row, reads=reads: reads.append(0) or row
        run = run_of(function, script([1] * episodes))
        reads.clear()
        replay(function, run)
        counts.append(len(reads) / episodes)
    assert 1 <= counts[1] <= counts[0] < 1.5


def test_epsilon_may_follow_a_schedule(tmp_path):
    function = build(tmp_path, learner(f"eps = 0.5**episode\n{COIN.replace('epsilon', 'eps')}"))
    [candidate] = replay(function, run_of(function, script([1] * 6)), ties=False)
    np.testing.assert_allclose(chances(candidate).min(axis=1), 0.5 ** np.arange(6) / 4)


def test_without_ties_the_references_own_tie_break_is_the_rule(tmp_path):
    first, last = build(tmp_path, learner(COIN)), build(tmp_path, learner(LAST))
    [candidate] = replay(first, run_of(last, epsilon=0.0), ties=False)
    assert next(iter(candidate.draws)) == Draw(0, [1.0, 0, 0, 0], 3, False, False, ())


def test_equal_probabilities_are_no_tie_where_the_values_differ(tmp_path):
    function = build(tmp_path, learner(COIN))
    [candidate] = replay(function, run_of(function, epsilon=1.0))
    assert {draw.tied for draw in candidate.draws} == {()}


def test_a_tie_is_free_even_where_it_is_not_the_likeliest():
    def likelihoods(tied):
        draws = Draws(Draw(k, [0.1, 0.1, 0.8], k, False, False, tied) for k in range(3))
        return History(draws, [0] * 3, [0], 2, True).best_probability.tolist()

    assert likelihoods((0, 1)) == [0.2, 0.2, 0.8]
    assert likelihoods(()) == [0.1, 0.1, 0.8]


def test_a_tie_break_that_leaves_the_result_alone_is_not_searched(tmp_path):
    update = """
    p = np.full(n, epsilon / n)
    p[np.argmax(Q[s2])] += 1 - epsilon
    Q[s, a] += alpha * (r + gamma * (p @ Q[s2]) * (not terminated) - Q[s, a])
    """
    function = build(tmp_path, learner(COIN, update=update))
    run = run_of(function)
    candidates = replay(function, run)
    assert matches(candidates, run) and len(candidates) == 1


def test_every_tie_break_of_double_q_learning_is_a_candidate(tmp_path):
    update = """
    A, B = (Q, R) if np.random.rand() < 0.5 else (R, Q)
    A[s, a] += alpha * (r + gamma * B[s2, BEST] * (not terminated) - A[s, a])
    """
    first, last = (
        build(
            tmp_path, learner(COIN, setup="R = Q + range(n)", update=update.replace("BEST", best))
        )
        for best in ("np.argmax(A[s2])", "n - 1 - np.argmax(A[s2][::-1])")
    )
    runs = [run_of(last, script([3]), seed=seed) for seed in range(4)]
    assert all(matches(replay(first, run), run) for run in runs)
    assert not all(matches(replay(first, run, ties=False), run) for run in runs)


def test_a_stored_policy_keeps_its_ties_through_a_long_run(tmp_path):
    choose = "a = pi[s] if rng.random() > epsilon else rng.integers(n)"
    setup = "pi = {s: 0 for s in range(len(Q))}; pi.update({s: np.argmax(Q[s]) for s in pi})"
    function = build(tmp_path, learner(choose, setup=setup))
    [candidate] = replay(function, run_of(function, script([3] * 80)))
    assert {draw.tied for draw in candidate.draws} == {(0, 1, 2, 3)}


@pytest.mark.parametrize("names", [["north", "south", "east", "west"], [2, 0, 3, 1]])
def test_a_driver_may_translate_actions(tmp_path, names):
    def drive(make, env, n_episodes, alpha, epsilon):
        agent = make(epsilon, names)
        for _ in range(n_episodes):
            (s, _), done = env.reset(), False
            while not done:
                name = agent.act(s)
                s2, r, done, _, _ = env.step(names.index(name))
                agent.update(s, name, r, alpha)
                s = s2
        return np.array([[agent.Q.get((s, name), 0.0) for name in names] for s in range(4)])

    agent, standard = build(tmp_path, AGENT, "Agent"), build(tmp_path, learner(ONE_DRAW))
    [found] = replay(agent, run_of(agent, driver=drive))
    taken = run_of(standard, gamma=0.0)
    taken.outcome.log = run_of(agent, driver=drive).outcome.log
    [expected] = replay(standard, taken)
    np.testing.assert_allclose(found.result[0], expected.result[0])
    np.testing.assert_allclose(chances(found), chances(expected))


def test_an_edit_may_bring_a_coin_into_a_reference_that_had_none(tmp_path):
    edit = Rewrite((Change("a = rng.choice(n, p=$p)", COIN.replace("epsilon", "0.8")),))
    mistake = build(tmp_path, learner(ONE_DRAW), edits=[edit])
    [candidate] = replay(mistake, run_of(mistake))
    assert chances(candidate).min() == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("choose", "words"),
    [
        (COIN.replace("np.argmax(Q[s])", "np.argsort(Q[s])[-1]"), r"agent.py, line \d+: the chec"),
        ("a = np.argmax(Q[s] + rng.random(n))", "leave out the size"),
        ("a = np.argmax(Q[s]) if rng.normal() > 0 else 0", "cannot follow `normal`"),
        ("a = round(rng.random())", "only compare a uniform draw"),
    ],
)
def test_what_cannot_be_followed_is_refused(tmp_path, choose, words):
    function = build(tmp_path, learner(choose))
    with pytest.raises(UnreplayableError, match=words):
        replay(function, run_of(function))


def test_a_coin_with_another_effect_is_a_hidden_draw(tmp_path):
    choose = """
    a = np.argmax(Q[s])
    if rng.random() < epsilon:
        Q[s] -= 1
        a = rng.integers(n)
    """
    function = build(tmp_path, learner(choose))
    runs = [run_of(function, script([2]), seed=seed, epsilon=0.5) for seed in range(6)]
    assert all(matches(replay(function, run), run) for run in runs)
    with pytest.raises(TooManySequencesError):
        LiveSolution(function, 100, ties=True).candidates(run_of(function))


@pytest.mark.deep
@pytest.mark.parametrize(
    "choose",
    [
        "a = torch.distributions.Categorical(p).sample().item()",
        "a = int(torch.multinomial(p, 1))",
        "a = (torch.randint(n, (1,)) if torch.rand(1).item() < 0.4 else p.argmax()).item()",
    ],
)
def test_pytorchs_draws_are_followed(tmp_path, choose):
    source = learner(choose, "import torch", "p = torch.tensor([0.1, 0.7, 0.1, 0.1])")
    function = build(tmp_path, source)
    [candidate] = replay(function, run_of(function))
    np.testing.assert_allclose(chances(candidate), [[0.1, 0.7, 0.1, 0.1]] * 36, rtol=1e-6)
