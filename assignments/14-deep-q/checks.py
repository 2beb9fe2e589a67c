from grader.checks import (
    Batch,
    Buffer,
    Network,
    Optimizer,
    Steps,
    buffer_checks,
    tensor_checks,
    training_checks,
)
from grader.environments.vectors import Vectors

INPUTS = 2
# The horizon that the docstring of `dqn` states.
MOST_STEPS, MOST_UPDATES = 1000, 100


def loss_case(rng, terminated, n_actions=3, gamma=None, reward_size=2.0, **outputs):
    return {
        "q_net": Network.random(rng, INPUTS, n_actions, **outputs),
        "target_net": Network.random(rng, INPUTS, n_actions, **outputs),
        "batch": Batch.random(rng, terminated, INPUTS, n_actions, reward_size=reward_size),
        "gamma": rng.choice([0.6, 0.7, 0.85]) if gamma is None else gamma,
    }


def small_batches(rng):
    # As many rows as actions hide a wrong axis from torch, and so let it be named.
    for terminated in ([0, 0, 0], [0, 1, 0], [1, 0, 0, 0], [0, 0], [0, 0, 1, 0, 0]):
        yield loss_case(rng, terminated)
    yield loss_case(rng, [0, 1, 0, 0, 0, 0], n_actions=5, reward_size=6.0)


def extreme_batches(rng):
    yield loss_case(rng, [0])
    yield loss_case(rng, [1, 1, 1])
    yield loss_case(rng, [0, 0, 1], gamma=0.0)
    yield loss_case(rng, [0, 1, 0], gamma=1.0, n_actions=2)
    yield loss_case(rng, [0, 0, 1, 0], shift=-6.0)  # every value is negative
    yield loss_case(rng, [0, 1, 0, 0] * 3, n_actions=4, scale=60.0, reward_size=150.0)


def loss_checks():
    cases = {"value and gradient": small_batches, "extreme batches": extreme_batches}
    return tensor_checks(cases, squared_error=["q_net"])


def run(rng, episodes, n_steps, batch_size, target_every, epsilon=0.5, n_actions=2, **options):
    held = options.get("held", 0)
    rows = Batch.random(rng, [0] * held, INPUTS, n_actions) if held else None
    q_net = Network.random(rng, INPUTS, n_actions)
    return {
        "env": Vectors(INPUTS, n_actions, episodes, noise=options.get("noise", 3.0)),
        "q_net": q_net,
        "optimizer": Optimizer(q_net, move=options.get("move", 0.5)),
        "buffer": Buffer.random(rng, rows=rows),
        "n_steps": Steps(n_steps),
        "batch_size": batch_size,
        "target_every": target_every,
        "epsilon": epsilon,
        "gamma": options.get("gamma", rng.choice([0.6, 0.7, 0.85])),
    }


def short_runs(rng):
    yield run(rng, [(9, "terminated")], 3, batch_size=2, target_every=9)
    # Greedy code takes the very actions for which a kit knows the mistakes.
    yield run(rng, [(1, "aliased"), (2, "truncated")], 5, batch_size=2, target_every=3, epsilon=0.0)
    yield run(rng, [(2, "both"), (9, "truncated")], 5, batch_size=3, target_every=2)


def other_settings(rng):
    # The buffer is ready before the steps alone would make it so.
    yield run(rng, [(2, "truncated")], 4, batch_size=3, target_every=3, held=2, gamma=1.0)
    yield run(rng, [(3, "aliased")], 4, batch_size=1, target_every=1, noise=900.0, epsilon=1.0)
    yield run(rng, [(2, "aliased")], 2, batch_size=3, target_every=1, epsilon=0.0)


def longer_runs(rng):
    endings = [(3, "aliased"), (2, "truncated"), (5, "aliased"), (1, "truncated")]
    yield run(rng, endings, 14, batch_size=4, target_every=3, n_actions=4)
    yield run(rng, [(19, "truncated")], 28, batch_size=6, target_every=7, n_actions=3)


def actions(rng):
    yield run(rng, [(2, "aliased")], 4, batch_size=5, target_every=5, epsilon=0.7)
    # With no exploration, one action from the wrong network or the wrong state is enough.
    greedy = {"epsilon": 0.0, "n_actions": 4, "move": 2.0}
    yield run(rng, [(2, "aliased"), (3, "truncated")], 16, batch_size=1, target_every=8, **greedy)
    yield run(rng, [(3, "aliased")], 20, batch_size=30, target_every=30, **greedy)
    # Among many actions even a little greed shows, as when epsilon falls with each update.
    # At 1 all actions would be tied, and any way to break a tie is right.
    exploring = {"epsilon": 0.99, "n_actions": 20}
    # The test for a fixed seed repeats the shortest improbable run, and this one has few updates.
    yield run(rng, [(4, "aliased")], 20, batch_size=18, target_every=19, **exploring)
    yield run(rng, [(4, "aliased")], MOST_UPDATES, batch_size=1, target_every=50, **exploring)


def actions_in_a_long_run(rng):
    # A batch that is never ready leaves only the steps, which are quick.
    never = MOST_STEPS + 1
    yield run(rng, [(6, "aliased")], MOST_STEPS, never, never, epsilon=0.75, n_actions=6)


CHECKS = {
    "ReplayBuffer": buffer_checks(),
    "dqn_loss": loss_checks(),
    "double_dqn_loss": loss_checks(),
    "dqn": training_checks(
        {"short runs": short_runs, "other settings": other_settings, "longer runs": longer_runs},
        draws=actions,
        long_draws=actions_in_a_long_run,
        acts="greedily",
        squared_error=["q_net"],
        constant_copies=True,
    ),
}
