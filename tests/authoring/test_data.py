"""A course whose observations, inputs and results are dicts, tuples and text."""

import zipfile

import pytest

from grader.audit.bands import update_bands
from grader.authoring.proofreading import proofread
from grader.checks.bands import read_bands
from grader.course import load_course
from grader.engine import grade_exercise
from grader.errors import CourseError
from grader.sandbox.host import Sandbox
from grader.submission import Submission

REFERENCE = '''
from collections import defaultdict, namedtuple

Learned = namedtuple("Learned", "V lengths")


def fit(steps, gamma):
    """Return each pair's latest return, and a best action for each state."""
    Q, G = defaultdict(dict), 0.0
    for state, action, reward in reversed(steps):
        G = reward + gamma * G
        Q[state].setdefault(action, G)
    return Q, {state: max(row, key=row.get) for state, row in Q.items()}


def best(Q):
    """Return a function that gives a state's best action."""
    return lambda state: max(range(2), key=lambda action: Q[state, action])


def predict(world, policy, num_episodes, lr):
    """Return V by (room, lit), and any statistics."""
    V, lengths = defaultdict(float), []
    for _ in range(num_episodes):
        seen, _ = world.reset()
        done = False
        while not done:
            key = int(seen["room"][0]), seen["lit"]
            seen, reward, done, _, _ = world.step(policy(seen))
            V[key] += lr * (reward - V[key])
        lengths.append(len(V))
    return Learned(V, lengths)
'''
CHECKS = '''
import gymnasium as gym
import numpy as np
from gymnasium import spaces

from grader.checks import Converges, Exact, Greedy, check, gym_checks
from grader.environments.problems import Gym


class Rooms(gym.Env):
    def __init__(self):
        room = spaces.MultiDiscrete([3])
        self.observation_space = spaces.Dict(room=room, lit=spaces.Discrete(2))
        self.action_space, self.room = spaces.Discrete(2), np.zeros(1, int)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.room[0] = 0
        return {"room": self.room, "lit": True}, {}

    def step(self, action):
        self.room += 1  # in place, so the tape has to copy it
        reward = self.room[0] + self.np_random.uniform(-0.1, 0.1)
        return {"room": self.room, "lit": bool(action)}, reward, self.room[0] == 2, False, {}


def episodes(rng):
    yield {"steps": [("A", "up", 1.0), ("A", "down", 1.0)], "gamma": 0.0}
    for length in range(1, 9):
        pairs = [(rng.choice("AB"), rng.choice(["up", "down"])) for _ in range(length)]
        yield {"steps": [(*pair, rng.uniform(-2, 2)) for pair in pairs], "gamma": 0.9}


def tables(rng):
    yield {"Q": {((1, 2), 0): 1.0, ((1, 2), 1): 1.0, ((0, 0), 0): -2.0, ((0, 0), 1): -1.0}}


def off(seen):
    return 0


@check
def first_room(predict):
    """Learns of the first room."""
    V, _ = predict(Rooms(), off, 1, 1.0)
    assert V[0, True] > 0.5 and V[2, True] == 0


CASE = {"world": Gym(Rooms), "policy": off, "num_episodes": 6, "lr": 0.7}
CHECKS = {
    "fit": [Exact("fit", episodes, results=("Q", Greedy("policy")))],
    "best": [Exact("best", tables, results=(Greedy("policy"),))],
    "predict": [
        first_room,
        *gym_checks(
            Rooms,
            Converges("converges", CASE, lambda case: {(1, False): 2.0}),
            extra=lambda rng, case: {"policy": off},
            names={"world": "env"},
            results=("V", None),
        ),
    ],
}
'''
FOLDER = "assignments/1-data/"


def write_course(desk):
    desk.write("course.toml", 'format = 1\ntitle = "Mine"\n')
    desk.write("reference/tables.py", REFERENCE)
    points = "fit = 1\nbest = 1\npredict = 5"
    desk.write(FOLDER + "assignment.toml", f'format = 1\ntitle = "Data"\n[exercises]\n{points}')
    desk.write(FOLDER + "checks.py", CHECKS)
    return desk


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture(scope="module", params=["marking", "kit"])
def course(request, tmp_path_factory, desk_at):
    desk = write_course(desk_at(tmp_path_factory.mktemp("course")))
    course = desk.course()
    update_bands(course.assignments[0], jobs=1)
    if request.param == "marking":
        return course
    desk.write(FOLDER + "lesson.md", "# Data\n")
    desk.write(FOLDER + "hints.toml", 'format = 1\nfit = ["?"]\nbest = ["?"]\npredict = ["?"]')
    desk.run("release", "--out", "release", "--jobs=1")
    with zipfile.ZipFile(next(desk.root.glob("release/student/*.whl"))) as wheel:
        wheel.extractall(desk.root / "site")
    return load_course(desk.root / "site" / "grader" / "builtin")


def graded(course, sandbox, name, old, new):
    assert old in REFERENCE
    submission = Submission({"tables.py": REFERENCE.replace(old, new).encode()}, course.modules)
    return grade_exercise(course.exercises[name], submission, sandbox, 0)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("fit", "max(row,", "max(reversed(row),"),
        ("best", "max(range(2),", "max((1, 0),"),
        ("predict", "Learned(V, lengths)", "[dict(V), iter(int, 1)]"),
    ],
)
def test_another_tie_break_or_other_statistics_are_right(course, sandbox, name, old, new):
    assert graded(course, sandbox, name, old, new).status == "passed"


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("fit", "gamma * G", "G", "steps = [('A', 'up', 1), ('A', 'down', 1)]"),
        ("fit", "max(row,", "min(row,", "Your policy is not greedy in state '"),
        ("best", "max(range", "min(range", "Your policy is not greedy in state (0, 0)"),
        ("predict", " - V[key]", "", "{'room': [0], 'lit': True}"),
        ("predict", "lr * ", "", "V[(0, True)]"),
    ],
)
def test_wrong_code_is_shown_the_data_as_it_is(course, sandbox, name, old, new, words):
    result = graded(course, sandbox, name, old, new)
    assert result.status == "failed"
    assert any(words in check.message for check in result.checks)


def test_a_band_keeps_the_keys_of_its_truth(course):
    [band] = read_bands(course.assignments[0].folder).values()
    assert band.true_values().label("V", 0) == "V[(1, False)]"
    assert 0 < band.width < 0.2


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("reference/tables.py", "max(row,", "min(row,", "the reference's own policy is not Greedy"),
        (FOLDER + "checks.py", '"Q", Greedy', '"q", Greedy', "no part or parameter is called 'Q'"),
        (FOLDER + "checks.py", '("Q", Greedy', '("Q", None, Greedy', "a tuple of 3 results"),
    ],
)
def test_results_that_do_not_describe_the_reference(desk, sandbox, file, old, new, words):
    write_course(desk).edit(file, old, new)
    with pytest.raises(CourseError, match=words):
        proofread(desk.course().select(only=["fit"]), sandbox)
