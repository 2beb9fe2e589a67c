"""The bandit, off-policy, Double Q and Dyna exercises: unfair draws fail."""

from pathlib import Path

import pytest

from grader.course import load_course
from grader.engine import grade_exercise
from grader.environments import solving, textbook
from grader.sandbox.host import Sandbox
from grader.submission import Submission

COURSE = load_course(Path(__file__).parents[2])
RIGHT = Path(__file__).parents[1] / "solutions" / "right" / "float32_first_tie" / "homework.py"
COIN, DRAW = "np.random.rand() < 0.5", "np.random.randint(len(pairs), size=n_planning)"


@pytest.fixture(scope="module")
def lost():
    """The checks of an exercise that some source text fails in its own right."""
    with Sandbox() as sandbox:

        def lost(name, source):
            submission = Submission({"answer.py": source.encode()}, COURSE.modules)
            result = grade_exercise(
                COURSE.exercises[name], submission, sandbox, 0, serve_helpers=False
            )
            return [c.name for c in result.checks if c.status != "passed" and not c.same_cause_as]

        yield lost


@pytest.mark.parametrize(
    ("name", "old", "new", "check"),
    [
        ("double_q_learning", COIN, "True", "fair coin"),
        ("double_q_learning", COIN, "np.random.rand() < 0.7", "fair coin"),
        ("double_q_learning", COIN, "next(TURNS) % 2", "fair coin"),
        ("double_q_learning", "mean(0), epsilon", "mean(0), epsilon / 2", "action choice"),
        ("dyna_q", DRAW, "[pairs.index((s, a))] * n_planning", "choice of what to replay"),
        ("dyna_q", DRAW, f"{DRAW}[:1].repeat(n_planning)", "choice of what to replay"),
    ],
)
def test_a_wrong_draw_costs_its_own_check(lost, name, old, new, check):
    source = RIGHT.read_text(encoding="utf-8").replace(old, new) + "TURNS = iter(range(10**9))\n"
    assert lost(name, source) == [check]


def test_the_mazes_shortest_path_has_14_steps():
    maze = textbook.dyna_maze()
    start = solving.optimal_action_values(maze, 0.95)[maze.start.index(1)]
    assert start.max() == pytest.approx(0.95**13)
