"""Losses and training loops: what a failure shows, and what rounding may not cost."""

import subprocess
import sys
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from grader.checks import Network, Optimizer, Steps, Trial, tensor_checks, training_checks
from grader.checks.solution import LiveSolution
from grader.course import load_course
from grader.course.discovery import builtin_root
from grader.drivers.networks.events import Kind
from grader.environments.vectors import Vectors
from grader.sandbox.calls import Outcome
from grader.sandbox.child.execution import execute

torch = pytest.importorskip("torch")
COURSE = load_course(builtin_root())


def first_finding(checks, student, reference, parameters, runner=None):
    """Return what the checks first find, with the student's code in this process."""
    exercise = SimpleNamespace(
        parameters=parameters, level=1e-6, record=None, result_names=["loss"]
    )
    run = runner or (lambda calls, _: [execute(student, call) for call in calls])
    trial, solution = Trial(exercise, SimpleNamespace(run=run), 0), LiveSolution(reference)
    return next(filter(None, (check.examine(trial, solution) for check in checks)), None)


def message(name, old, new):
    """Return the first failure of the reference with one edit."""
    exercise, function = COURSE.exercises[name], COURSE.reference.function
    student = function(name, [(old, new)])
    return first_finding(exercise.checks, student, function(name), exercise.parameters).describe()


def test_reading_the_checks_imports_no_torch():
    code = (
        "import sys; from grader.course import find_course; "
        "[s.cases(0) for c in find_course().exercises['dqn'].checks for s in c.scenarios]; "
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=builtin_root()).returncode == 0


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("dqn_loss", "no_grad", "enable_grad", "`target_net` has a gradient, and should have none"),
        ("dqn_loss", "(errors**2).mean()", "errors**2", "shape (3,), where one number"),
        ("dqn_loss", "(errors**2).mean()", "None", "returned no tensor"),
        ("dqn", "step % target_every", "step % 99", "In update 3 of `optimizer`, after step 4"),
        ("dqn", "next_state, terminated)", "state, terminated)", "After step 1, you added a wrong"),
        ("dqn", "(errors**2).mean()", "(errors**2).sum()", "2 times the gradient"),
        ("dqn", "optimizer.zero_grad()", "pass", "something was added to it"),
        ("dqn", ">= batch_size", "> batch_size", "drawn a sample of 2 after step 2"),
        ("dqn", "return q_net", "return None", "should return `q_net`"),
        ("ppo", "- entropy_coef", "+ entropy_coef", "`actor` has the wrong gradient"),
        ("ReplayBuffer", "pop(0)", "pop()", "`sample` gave transition 1, which should have been"),
    ],
)
def test_a_failure_says_what_went_wrong(name, old, new, words):
    assert words in message(name, old, new)


def test_a_failure_shows_the_target_that_the_gradient_implies():
    text = message("dqn", "targets = rewards +", "targets = rewards + 1 +")
    rows = text.partition("implies, where they differ:\n")[2].partition("\n\n")[0].splitlines()
    gaps = [float(row.split()[-2]) - float(row.split()[-1]) for row in rows[1:]]
    assert gaps == pytest.approx([1, 1], abs=1e-3)


def kinked(offset):
    """Return a loss with a kink, which is `offset` from where a network with no nudge is."""

    def loss(net):
        at_rest = Network(net.described.seed, 1, 1).weights()
        hidden = np.tanh(at_rest[:3] + at_rest[3:6])
        edge = float(hidden @ at_rest[6:9] + at_rest[9])
        return (net(torch.ones(1)) - edge + offset).abs().sum()

    return loss


def in_a_loop(loss):
    def train(env, net, optimizer, n_steps, rng):
        env.reset()
        env.step(rng.choice(2))
        loss(net).backward()
        optimizer.step()

    return train


def kinked_cases(rng):
    for _ in range(5):
        net = Network.random(rng, 1, 1)
        env = Vectors(1, 2, [(3, "truncated")])
        yield {"net": net, "env": env, "optimizer": Optimizer(net), "n_steps": Steps(1)}


@pytest.mark.parametrize(("distance", "passes"), [(1e-6, True), (0.05, False)])
def test_only_rounding_may_put_code_on_the_other_side_of_a_kink(distance, passes):
    mine, right = kinked(distance), kinked(-distance)
    losses = tensor_checks({"loss": lambda rng: ({"net": c["net"]} for c in kinked_cases(rng))})
    assert (first_finding(losses, mine, right, ["net"]) is None) == passes
    loops = training_checks({"runs": kinked_cases})
    names = ["env", "net", "optimizer", "n_steps", "rng"]
    assert (first_finding(loops, in_a_loop(mine), in_a_loop(right), names) is None) == passes


@pytest.mark.parametrize(
    "value",
    [None, {"other": "str"}, [1.0], [99, 0, 0, 0], [4, 0, 0, 1e18], [float("nan")] * 4, []]
    + [[kind, 77, 3, 2, float("nan"), -1e300] for kind in Kind],
)
def test_a_forged_record_fails_with_a_message(value):
    exercise = COURSE.exercises["dqn_loss"]
    reference, forged = COURSE.reference.function("dqn_loss"), Outcome(value)

    def runner(calls, _):
        return [forged] * len(calls)

    assert first_finding(exercise.checks, None, reference, exercise.parameters, runner).describe()


def test_weights_add_up_exactly_in_float32():
    network = Network.random(Random(0), 3, 2, heads=2, scale=(60.0, 0.5), shift=(0.0, -1.0))
    weights = network.weights().astype(np.float32)
    for update in range(1, 50):
        move = network.weights(update, 0.5) - network.weights(update - 1, 0.5)
        weights += move.astype(np.float32)
    assert weights.tolist() == network.weights(49, 0.5).tolist()
