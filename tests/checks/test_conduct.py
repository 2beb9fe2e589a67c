"""Runs that are counted in steps, and continuous actions, from the environment to the tape."""

from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pytest

from grader.checks import Scenario, Steps
from grader.checks.conduct import examine_conduct
from grader.checks.runs import Run
from grader.checks.solution import LiveSolution
from grader.checks.tape import Tape
from grader.environments.problems import Gym, Interval
from grader.environments.vectors import Vectors
from grader.sandbox.calls import RESET, Outcome
from grader.sandbox.child.execution import execute
from grader.sandbox.child.recording import Misuse, RecordingEnv
from grader.sandbox.judge import replies

EPISODES = [(3, "terminated"), (2, "truncated"), (4, "both")]


def run_of(function, n_steps, **options):
    case = {"env": Vectors(2, 3, EPISODES, **options), "n_steps": Steps(n_steps)}
    scenario = Scenario("steps", lambda rng: [case])
    [(_, call)] = scenario.calls(("env", "n_steps", "rng"), 0)
    return Run(scenario, 0, 0, case, call, execute(function, call))


def complaint(run):
    finding = examine_conduct(SimpleNamespace(runs=lambda scenario: [run]), run)
    return finding and finding.describe()


def resets_after(env, n_steps, rng):
    (state, _), total = env.reset(), 0.0
    for _ in range(n_steps):
        total += float(state[0])
        state, reward, terminated, truncated, _ = env.step(rng.choice(3))
        total += reward
        if terminated or truncated:
            state, _ = env.reset()
    return total


def resets_before(env, n_steps, rng, every=None):
    done = True
    for step in range(n_steps):
        if done or (every and step % every == 0):
            env.reset()
        done = any(env.step(rng.choice(3))[2:4])


@pytest.mark.parametrize("reuses_array", [False, True])
@pytest.mark.parametrize("n_steps", [1, 3, 4, 5, 12])
def test_a_run_may_end_anywhere_and_is_replayed(n_steps, reuses_array):
    run = run_of(resets_after, n_steps, reuses_array=reuses_array)
    assert not complaint(run)
    [candidate] = LiveSolution(resets_after).candidates(run)
    assert candidate.result[0] == run.outcome.value
    other = run_of(resets_before, n_steps)
    assert not complaint(other) and LiveSolution(resets_after).candidates(other)


def test_a_spare_reset_in_the_last_episode_is_right():
    assert not complaint(run_of(lambda env, *rest: (resets_before(env, *rest), env.reset()), 4))


def test_too_few_steps_too_many_and_an_episode_left_early():
    assert "took 6 steps of 7" in complaint(run_of(lambda e, n, r: resets_before(e, n - 1, r), 7))
    assert "left episode 1 after 2" in complaint(run_of(lambda *a: resets_before(*a, every=2), 7))
    with pytest.raises(Misuse, match="began step 8, but it should take 7"):
        run_of(lambda env, n, rng: resets_before(env, n + 1, rng), 7)


def box_env(size):
    problem = Vectors(2, Interval(size, -1, 1), EPISODES)
    env = RecordingEnv(problem, 5, None, np.random.default_rng(0))
    env.reset()
    return problem, env


class Tensor:
    def tolist(self):
        return [0.5, -3.0]


def test_an_action_is_copied_from_any_form_and_simulated_again():
    problem, env = box_env(2)
    array = np.array([0.5, -3.0], np.float32)
    rewards = [env.step(action)[1] for action in (array, (0.5, -3), Tensor())]
    array[:] = 0
    assert env.actions_taken == [RESET, *[[0.5, -3.0]] * 3]
    log = replies.outcome(vars(Outcome(log=env.actions_taken)), 0).log
    assert [step[1] for step in Tape(problem, 5, log).steps] == rewards
    assert env.action_space.contains(env.action_space.sample())


def test_a_bare_number_is_an_action_only_where_the_environment_takes_one():
    _, env = box_env(1)
    env.step(0.25)
    assert env.actions_taken == [RESET, [0.25]]
    env = RecordingEnv(Gym(lambda: gym.make("Pendulum-v1")), 0, None, np.random.default_rng(0))
    env.reset()
    with pytest.raises(Misuse, match=r"with shape \(1,\)"):
        env.step(0.25)


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (None, "lack a `return`"),
        (0.5, r"has shape \(\)"),
        ([[0.5, 0.5]], "batch of one"),
        ([0.5, np.nan], "NaN"),
        ([0.5, 1e300], "infinity"),
        (([0.5, 0.5], -1.2), "numbers alone"),
    ],
)
def test_a_bad_continuous_action_is_explained(action, cause):
    with pytest.raises(Misuse, match=cause):
        box_env(2)[1].step(action)


@pytest.mark.parametrize("entry", [[np.nan, 0.0], [[0.0], 0.0], ["0", 0.0], 1])
def test_a_malformed_log_is_refused(entry):
    with pytest.raises(replies.MalformedError):
        replies.outcome(vars(Outcome(log=[RESET, [0.0, 0.0], entry])), 0)


@pytest.mark.parametrize("entry", [[0.0], [], [1e300, 0.0], 1])
def test_a_log_that_does_not_fit_the_space_is_impossible(entry):
    assert not Tape(box_env(2)[0], 5, [RESET, entry]).possible
