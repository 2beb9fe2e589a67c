"""Builds small references, runs them as a student's code is run, and replays them."""

import textwrap
from random import Random

import numpy as np

from grader.checks import Scenario
from grader.checks.recipes.worlds import Worlds, script
from grader.checks.runs import Run
from grader.checks.solution import LiveSolution
from grader.course.reference import Reference
from grader.sandbox.child.execution import execute

PARAMETERS = ("env", "n_episodes", "alpha", "epsilon", "gamma", "rng")
IMPORTS = """
import random
import random as rnd
from random import randrange, random as flip

import numpy as np
from numpy import random as npr
"""
LOOP = """
def learn(env, n_episodes, alpha, epsilon, gamma, rng):
    n = env.action_space.n
    Q = np.zeros((env.observation_space.n, n))
    {setup}
    for episode in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
{choose}
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
{update}
            s = s2
    return Q
"""
Q_LEARNING = "Q[s, a] += alpha * (r + (0 if terminated else gamma * Q[s2].max()) - Q[s, a])"
# The standard: one draw from the probabilities, with ties split evenly.
ONE_DRAW = """
best = Q[s] == Q[s].max()
a = rng.choice(n, p=epsilon / n + (1 - epsilon) * best / best.sum())
"""


def learner(choose, helpers="", setup="", update=Q_LEARNING):
    choose, update = (textwrap.indent(textwrap.dedent(t), " " * 12) for t in (choose, update))
    return textwrap.dedent(helpers) + LOOP.format(choose=choose, setup=setup, update=update)


def build(folder, source, name="learn", edits=()):
    (folder / "agent.py").write_text(IMPORTS + source, encoding="utf-8")
    return Reference(folder).function(name, edits, may_hang=bool(edits))


def run_of(function, episodes=None, driver=None, seed=0, **settings):
    """Negative rewards leave the untried actions tied for best."""
    episodes = episodes or script([4, 3, 5] * 3)
    case = Worlds().case(Random(seed), 3, 4, episodes, **{"mean": -2, "epsilon": 0.3} | settings)
    scenario = Scenario("runs", lambda rng: [case], driver=driver)
    [(case, call)] = scenario.calls(PARAMETERS, seed)
    return Run(scenario, seed, 0, case, call, execute(function, call))


def replay(function, run, ties=True):
    return LiveSolution(function, ties=ties).candidates(run)


def chances(candidate):
    return np.array([draw.probabilities for draw in candidate.draws])
