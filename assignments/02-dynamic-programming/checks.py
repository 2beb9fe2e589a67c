import numpy as np

from grader.checks import Exact
from grader.checks.values import rounding
from grader.environments.generated import random_model, random_policy, random_values

# States, actions, gamma, the chance of ending, and where the values lie.
SHAPES = [
    (1, 2, 0.5, 0.4, (1, 5)),
    (2, 2, 0.6, 0.4, (1, 9)),
    (2, 3, 0.7, 0.2, (-30, -28)),
    (3, 3, 0.0, 0.4, (-5, 5)),
    (4, 2, 0.8, 0.8, (-9, 9)),
    (6, 5, 0.85, 0.1, (-9, 9)),
    (8, 3, 0.9, 0.1, (-9, 9)),
    (7, 2, 0.9, 0.0, (-9, 9)),
]


def model(rng, n_states, n_actions, gamma, ending, values):
    low, high = values
    return {
        "P": random_model(rng, n_states, n_actions, ending),
        "R": random_values(rng, n_states, n_actions, low=low / 3, high=high / 3),
        "V": random_values(rng, n_states, low=low, high=high),
        "policy": random_policy(rng, n_states, n_actions, zeros=n_states > 3),
        "gamma": gamma,
        "tol": 1e-5,
    }


def usual_models(rng):
    for shape in SHAPES:
        yield model(rng, *shape)
    yield model(rng, 3, 2, 1.0, 0.8, (-9, 3))
    yield model(rng, 1, 2, 1.0, 0.2, (-9, -3))


def look_aheads(rng):
    """In the last, all that is to be had lies behind a chance of one in ten thousand."""
    yield from usual_models(rng)
    P, V = np.array([[[0.9999, 0.0001]] * 2] * 2), np.array([0.0, rng.randint(2, 9) * 1e4])
    yield model(rng, *SHAPES[1]) | {"P": P, "V": V}


def with_a_quick_state(rng):
    """One state's value is settled after a sweep, while the others' go on falling."""
    case = model(rng, 4, 2, 0.9, 0.1, (-9, -3))
    case["P"] = case["P"] / 2 + np.eye(4)[:, None] * 0.45
    case["P"][0] = 0
    case["V"][1:] -= 20
    return case


def with_one_slow_state(rng):
    """Only the largest change, and no mean of them, shows that one state is still moving."""
    case = model(rng, 9, 2, 0.8, 0.0, (3, 9))
    slow = rng.randrange(1, 8)
    case["P"][:] = 0
    case["P"][slow, :, slow] = 1
    return case | {"tol": 1e-3}


def large_values(rng, values):
    """`tol` is a millionth of the value, so a rule that is relative to the value stops early."""
    return model(rng, 1, 2, 0.9, 0.0, values) | {"tol": 1e-3}


def slow_model(rng, values):
    """The first state needs 1,400 sweeps, in place or not, long after the last has settled."""
    P = np.array([[[1.0, 0.0]] * 2, [[0.0, 0.5]] * 2])
    return model(rng, 2, 2, 0.995, 0.0, values) | {"P": P, "tol": 1e-3}


def slow_models(rng):
    """Tiny values and a tinier `tol`, states that settle unevenly, and 1,400 sweeps."""
    case = model(rng, 3, 2, 0.8, 0.2, (3, 9))
    yield case | {"R": case["R"] / 1000, "tol": 1e-8}
    yield with_a_quick_state(rng)
    yield with_one_slow_state(rng)
    yield large_values(rng, (270, 300))
    yield slow_model(rng, (3, 4))


def with_clear_optimum(rng, case, best=None, unit=1.0, regrets=(0.2, 0.3, 4, 9)):
    """Set the rewards so that every action is optimal or clearly worse.

    Rounding then decides nothing, and the book's policy iteration cannot cycle.
    """
    n_states, n_actions = case["R"].shape
    regret = np.array([[rng.choice(regrets) for _ in row] for row in case["R"]])
    regret[range(n_states), best or [rng.randrange(n_actions) for _ in regret]] = 0
    onward = np.inner(case["P"], case["V"] * case["gamma"])
    rewards = np.round(case["V"][:, None] - regret * unit - onward, 2 - round(np.log10(unit)))
    return case | {"R": rewards, "twin": list(range(n_actions))}


def second_thoughts(rng):
    """Once the last state's better action is found, the others swap theirs, one each way."""
    P = np.zeros((3, 2, 3))
    P[0, 0, 2] = P[1, 1, 2] = 1
    R = np.array([[0, 4], [4, 0], [1, 9]]) + random_values(rng, 3, 2, low=0, high=0.9)
    return {"P": P, "R": R, "gamma": 0.8, "tol": 1e-5, "twin": [0, 1]}


def usual_plans(rng):
    for best in ([0], [1]):
        yield with_clear_optimum(rng, model(rng, *SHAPES[0]), best)
    for shape in SHAPES[1:] + SHAPES[-2:]:
        yield with_clear_optimum(rng, model(rng, *shape))
    yield second_thoughts(rng)
    case = with_clear_optimum(rng, model(rng, 3, 2, 0.7, 0.4, (-9, 9)))
    twin = [0, 1, 0, 1]  # every action twice, so that the best ones tie
    yield case | {"P": case["P"][:, twin], "R": case["R"][:, twin], "twin": twin}


def slow_plans(rng):
    # No likely first policy is the best, and every gain is too small for a fixed margin to see.
    case = model(rng, 8, 2, 0.8, 0.2, (3, 9))
    case |= {"V": case["V"] / 1000, "tol": 1e-8}
    yield with_clear_optimum(rng, case, rng.sample([0, 1] * 4, 8), 0.001, regrets=(0.2, 0.3))
    yield with_clear_optimum(rng, with_a_quick_state(rng))
    yield with_clear_optimum(rng, with_one_slow_state(rng))
    yield with_clear_optimum(rng, large_values(rng, (900, 1000)))
    yield with_clear_optimum(rng, slow_model(rng, (200, 201)), unit=10)


def stopping_error(case, expected):
    """A last change of at most `tol` leaves an error of at most `tol` times the horizon.

    Both the reference and the student stop early, and may do so on opposite sides.
    """
    horizon = 1 / (1 - case["gamma"] * case["P"].sum(axis=2).max())
    largest = max(np.abs(expected).max(), np.abs(case["R"]).max())
    return (2 * case["tol"] + rounding(0) * largest) * horizon


def any_tied_action(case, expected, actual):
    twin = dict(enumerate(case["twin"]))
    tied = [twin.get(a) == twin.get(b) for a, b in zip(actual[0], expected[0], strict=True)]
    return [np.where(tied, actual[0], expected[0]), expected[1]]


def planning():
    rules = {"tolerance": stopping_error, "nearest": any_tied_action}
    return [
        Exact("optimal actions and values", usual_plans, weight=3, **rules),
        Exact("stopping rule", slow_plans, needs=["optimal actions and values"], **rules),
    ]


CHECKS = {
    "action_values": [Exact("look-ahead", look_aheads)],
    "policy_evaluation": [
        Exact("values of the policy", usual_models, weight=3, tolerance=stopping_error),
        Exact(
            "stopping rule", slow_models, needs=["values of the policy"], tolerance=stopping_error
        ),
    ],
    "policy_iteration": planning(),
    "value_iteration": planning(),
}
