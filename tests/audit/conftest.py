import json

import pytest
from click.testing import CliRunner

from grader.cli import main
from grader.course import load_course

FILES = {
    "course.toml": 'format = 1\ntitle = "A small course"\n',
    "reference/sums.py": '''"""Sums."""


def weighted(values: list[float], weights: list[float]) -> float:
    """Return the sum of each value times its weight."""
    total = 0.0
    for value, weight in zip(values, weights, strict=True):
        total += value * weight
    return total
''',
    "reference/mistakes/sums.toml": """format = 1
[no-weights]
explanation = "The weights are left out."
[[no-weights.forms]]
exercises = ["weighted"]
edits = [["value * weight", "value"]]
""",
    "assignments/01-sums/assignment.toml": """format = 1
title = "Sums"
[exercises]
weighted = 2
""",
    "assignments/01-sums/checks.py": """from grader.checks import Exact


def cases(rng):
    for n in (1, 3):
        yield {name: [rng.uniform(2, 5) for _ in range(n)] for name in ("values", "weights")}


CHECKS = {"weighted": [Exact("sum", cases)]}
""",
    "reference/equivalent.toml": """format = 1
[[equivalent]]
reason = "The product is the same either way round."
mutants = []
""",
}

WALKING = {
    "reference/walks.py": '''"""Walks."""

import numpy as np


def mean_reward(env, policy, n_episodes, rng):
    """Return V, the mean reward of a step from each state."""
    V, counts = np.zeros(len(policy)), np.zeros(len(policy))
    for _ in range(n_episodes):
        state, _ = env.reset()
        _, reward, _, _, _ = env.step(rng.choice(2, p=policy[state]))
        counts[state] += 1
        V[state] += (reward - V[state]) / counts[state]
    return V
''',
    "assignments/02-walks/assignment.toml": """format = 1
title = "Walks"
[exercises]
mean_reward = 1
""",
    "assignments/02-walks/checks.py": """import numpy as np

from grader.checks import Converges
from grader.environments.problems import Natural
from grader.environments.table import Table

ARMS = Table([[[(1.0, 0, 4.0, True)], [(1.0, 0, 2.0, True)]]], [1.0])
CASE = {"env": Natural(ARMS), "policy": np.full((1, 2), 0.5), "n_episodes": 9}
CHECKS = {"mean_reward": [Converges("converges", CASE, lambda case: [3.0])]}
""",
}


class Author:
    """An instructor's own course on disk."""

    def __init__(self, root):
        self.root = root

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text, encoding="utf-8")

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write({name: self.read(name).replace(old, new)})

    def run(self, *arguments):
        load_course.cache_clear()
        return CliRunner().invoke(main, ["audit", "--seed=1", "--jobs=1", *arguments])

    def part(self, name, *arguments):
        result = self.run("--quick", "--json", "--part", name, *arguments)
        [part] = json.loads(result.stdout)["parts"]
        assert result.exit_code == (not part["passed"])
        return part

    def failures(self, name, *arguments):
        records = self.part(name, *arguments)["records"]
        return {record["subject"]: record["failure"] for record in records if record["failure"]}


@pytest.fixture
def author(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    author = Author(tmp_path)
    author.write(FILES)
    return author


@pytest.fixture
def walker(author):
    author.write(WALKING)
    return author
