"""The mistakes that authors make. Each is reported with the file and the field or line."""

import json

import pytest

from grader.authoring.proofreading import proofread
from grader.course.fingerprint import fingerprint
from grader.errors import CourseError
from grader.sandbox.host import Sandbox

REFERENCE, MISTAKES = "reference/boltzmann_q.py", "reference/mistakes/boltzmann_q.toml"
FOLDER = "assignments/17-boltzmann-q/"
CHECKS, SETTINGS, HINTS = (FOLDER + n for n in ("checks.py", "assignment.toml", "hints.toml"))
DRAW = "rng.choice(len(weights), p=weights / weights.sum())"
SLIPS = [
    (REFERENCE, DRAW, "round(rng.random())", "boltzmann_q.py, line 19: `action = round(rng.ran"),
    (REFERENCE, DRAW, "np.random.permutation(2)[0]", "line 19: `action = np.random.permut"),
    (REFERENCE, DRAW, "np.argmax(rng.random(2))", "leave out the size"),
    (REFERENCE, "env.observation_space.n", "env.unwrapped.nS", "line 13"),
    (REFERENCE, "Q[next_state]", "Q[next_stat]", "line 21"),
    (REFERENCE, "    return Q\n", "", "boltzmann_q.py, line 6"),
    (REFERENCE, "return Q\n", "return lambda: Q\n", "line 6: boltzmann_q: return a number"),
    (REFERENCE, "while not done:", "while not done", "line 17"),
    (REFERENCE, "import numpy", "import nympy", "boltzmann_q.py, line 3"),
    (REFERENCE, "beta, rng", "beta, rng, *more", "boltzmann_q.py, line 6"),
    (CHECKS, '{"beta": rng', '{"tau": rng', "checks.py: boltzmann_q: update rule: the cas"),
    (CHECKS, "rng.choice([0.3", "rng.choise([0.3", "checks.py, line 46"),
    (CHECKS, '["update rule"]', '["update rules"]', "Did you mean update rule?"),
    (CHECKS, '["update rule"]', '"update rule"', "needs: expected a list"),
    (CHECKS, 'needs=["update rule"]', 'weight="2"', "weight above 0"),
    (CHECKS, 'needs=["update rule"]', 'mistake="divides-by-b"', "Did you mean divides-by-beta?"),
    (CHECKS, '"by preference"', '"by preferences"', "checks.py, line 42: ValueError: acts"),
    (CHECKS, "case: OPTIMAL", "case: OPTIMAL[0]", "finds the optimal values: truth: it has shape"),
    (CHECKS, "lambda case: OPTIMAL", "OPTIMAL", "truth: expected a function"),
    (CHECKS, "Gym(ladder)", "ladder()", "env: expected Natural(table) or Gym(make)"),
    (CHECKS, "Gym(ladder)", "Gym(ladder())", "env: give the class"),
    (CHECKS, "self.np_random.uniform", "__import__('random').uniform", "only from self.np_ra"),
    (CHECKS, "        super().reset(seed=seed)\n", "", "super().reset(seed=seed)"),
    (CHECKS, "self.rung + 1", "self.rang + 1", "checks.py, line 21"),
    (CHECKS, "not Q.any()", "not Q.anny()", "checks.py, line 37"),
    (CHECKS, '    """Learns nothing when alpha is 0."""\n', "", "with a docstring"),
    (CHECKS, "*gym_checks", "gym_checks", "checks.py: CHECKS: boltzmann_q: expected checks"),
    (CHECKS, '"boltzmann_q": [', '"boltzman_q": [', "checks.py: CHECKS: boltzmann_q"),
    (SETTINGS, "boltzmann_q", "boltzman_q", "assignment.toml: exercises: boltzman_q"),
    (SETTINGS, "[exercises]", 'due = "Friday"\n[exercises]', "assignment.toml: due"),
    (HINTS, "boltzmann_q", "boltzman_q", "hints.toml: boltzman_q"),
    (MISTAKES, '["boltzmann_q"]', "[1]", "boltzmann_q.toml: divides-by-beta: forms: exercises"),
    (MISTAKES, '"actions"', '["actions"]', "divides-by-beta: shows_in"),
    (FOLDER + "experiments.py", '["boltzmann_q"]', '["q"]', "experiments.py: EXPERIMENTS"),
]


@pytest.fixture(scope="module")
def complaint():
    with Sandbox() as sandbox:

        def complaint(desk):
            with pytest.raises(CourseError) as raised:
                proofread(desk.course().select(), sandbox)
            return str(raised.value)

        yield complaint


@pytest.mark.parametrize(("file", "old", "new", "words"), SLIPS, ids=[s[2] for s in SLIPS])
def test_a_slip_is_placed(example, complaint, file, old, new, words):
    example.edit(file, old, new)
    assert words in complaint(example)


def test_a_misnamed_file_is_noticed(example, complaint):
    (example.root / HINTS).rename(example.root / FOLDER / "hint.toml")
    assert "hint.toml: nothing reads it. Name it hints.toml" in complaint(example)


def test_grading_the_reference_places_a_slip_too(example):
    example.edit(REFERENCE, DRAW, "round(rng.random())")
    assert "line 19" in example.run("reference", status=2)


def test_an_environment_may_have_a_file_of_its_own(example):
    head, _, rest = example.read(CHECKS).partition("CLIMB = ")
    example.write(FOLDER + "ladders.py", head)
    example.write(FOLDER + "notes.py", "# For staff only.\n")
    rest = rest.replace("Converges(", "# ")
    example.write(CHECKS, f"from ladders import *\nCLIMB = {rest}")
    assert json.loads(example.run("reference", "--json"))["score"] == 5
    example.run("release", "--out", "release", "--jobs=1")
    wheel = next(example.root.glob("release/student/*.whl")).read_bytes()
    assert b"ladders.py" in wheel and b"boltzmann-q/notes.py" not in wheel

    before = fingerprint(example.course().exercises["boltzmann_q"])
    example.edit(FOLDER + "ladders.py", "2**self", "3**self")
    assert fingerprint(example.course().exercises["boltzmann_q"]) != before
