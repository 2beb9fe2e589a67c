from grader.checks import Actions, Converges, Replay, Scenario, Worlds, horizon, long_run
from grader.environments.problems import Natural
from grader.environments.table import Table

WORLDS = Worlds()


def bandit(rng, n_arms, pulls, **settings):
    settings = {"c": round(rng.uniform(0.5, 3), 1), "use_baseline": True} | settings
    return WORLDS.case(rng, 1, n_arms, [(1, "aliased")] * pulls, **settings)


def arms(means, noise=0.0):
    return Table([[[(1.0, 0, mean, True)] for mean in means]], [1.0], noise)


def tiny(rng):
    for n_arms, pulls in ((2, 1), (2, 2), (2, 3), (3, 2), (2, 5), (3, 6), (3, 9)):
        yield bandit(rng, n_arms, pulls, decimals=1, alpha=0.4, epsilon=0.6)


def varied(rng):
    yield bandit(rng, 4, 14, epsilon=1.0, c=0.0, alpha=1.0)
    yield bandit(rng, 3, 12, epsilon=0.0, c=8.0, alpha=0.003, mean=-4)
    yield bandit(rng, 5, 30, c=2e3, alpha=2e-4, mean=4, scale=1e3)
    yield bandit(rng, 2, 12, c=2e-3, mean=1, scale=1e-3)
    yield bandit(rng, 12, 40, alpha=0.1)


def many_pulls(rng):
    yield bandit(rng, 2, 100, epsilon=0.45, alpha=0.1)
    yield bandit(rng, 5, 300, epsilon=0.75, alpha=0.05)


def exploring(rng):
    """A large epsilon shows a wrong one in the fewest draws."""
    yield bandit(rng, 5, 1100, epsilon=0.75)


def never_exploring(rng):
    return WORLDS.never_exploring(rng, steps=1)


def thousands_of_pulls(rng):
    """With so small a step size the preferences never settle, so a late change of it shows."""
    for case in WORLDS.always_exploring(rng):
        yield case | {"c": 2.0, "use_baseline": True, "alpha": 0.01}


def equal_arms(rng):
    """Shows an early stop: nothing changes after the first pulls."""
    yield bandit(rng, 2, horizon.EPISODES + 1, env=Natural(arms([1.0, 1.0])))


def sure_pulls(rng):
    """Positive rewards keep the first arm greedy, and negative ones keep it changing."""
    yield bandit(rng, 3, 4, decimals=1, epsilon=0.0, mean=4)
    for n_arms, pulls in ((2, 4), (2, 8), (3, 12), (5, 30), (4, 60)):
        yield bandit(rng, n_arms, pulls, epsilon=0.0, mean=-2)


def close_bounds(rng):
    """Whether t is off by one shows only in the first few pulls, and only now and then."""
    for _ in range(60):
        yield bandit(rng, 2, 10, c=6.0)
    for mean in (3, -3):
        yield bandit(rng, 4, 8, c=0.0, mean=mean)
        yield bandit(rng, 3, 6, c=1e4, mean=mean, scale=1e4)
    for means in ([0.0, 1.3, 0.0], [-0.7, 0.0, 0.0, 0.0]) * 2:  # a mean of 0 is no sign of untried
        yield bandit(rng, len(means), 12, env=Natural(arms(means)))


def whole_rewards(rng):
    """Rewards, means and totals of exactly zero, at the start and later on."""
    for paid in ((0.0, 0.0, 1.0), (1.0, -1.0), (1.0, -1.0), (0.0, 2.0, -2.0)):
        outcomes = [(1 / len(paid), 0, reward, True) for reward in paid]
        yield bandit(rng, 3, 16, env=Natural(Table([[outcomes] * 3], [1.0])), alpha=0.3)


def no_baseline(rng):
    for n_arms, pulls in ((2, 1), (2, 3), (3, 8)):
        yield bandit(rng, n_arms, pulls, decimals=1, alpha=0.2, mean=1, use_baseline=False)
    for case in whole_rewards(rng):
        yield case | {"use_baseline": False}


def strong_preferences(rng):
    """Large steps make the chances uneven, and different from one pull to the next."""
    for _ in range(8):
        yield bandit(rng, 3, 25, alpha=0.8)


TINY, VARIED = Scenario("tiny runs", tiny), Scenario("varied runs", varied)
MANY, SURE = Scenario("many pulls", many_pulls, seconds=20), Scenario("sure pulls", sure_pulls)
WHOLE = Scenario("whole rewards", whole_rewards)
THOUSANDS = long_run("thousands of pulls", thousands_of_pulls)
EXPLORING = Scenario("exploring", exploring, seconds=20)
NEVER_EXPLORING = long_run("no exploring", never_exploring)
SETTLED = long_run("equal arms", equal_arms)
THREE_ARMS = {
    "env": Natural(arms([1.0, -0.5, 2.0], noise=1)),
    "n_episodes": 200,
    "epsilon": 1.0,  # so that no tie-break matters
}
UPDATE, CHOICE = "update rule", "action choice"


def update_rule(*more, weight):
    return Replay(UPDATE, [TINY, VARIED, WHOLE, SURE, MANY, THOUSANDS, *more], weight=weight)


def choice(*scenarios, weight, ties):
    return Actions(CHOICE, scenarios, weight=weight, needs=[UPDATE], ties=ties, learned=True)


CHECKS = {
    "epsilon_greedy_bandit": [
        update_rule(weight=3),
        choice(SURE, MANY, EXPLORING, THOUSANDS, NEVER_EXPLORING, weight=2, ties=True),
        Converges(
            "converges to the arms' means",
            THREE_ARMS,
            lambda case: [mean for [(_, _, mean, _)] in case["env"].table.outcomes[0]],
            needs=[UPDATE, CHOICE],
        ),
    ],
    "ucb_bandit": [
        update_rule(SETTLED, weight=1),
        # Not THOUSANDS: in a long run the bounds come so close that rounding may choose the arm.
        choice(TINY, Scenario("close bounds", close_bounds), VARIED, MANY, weight=3, ties=True),
    ],
    "gradient_bandit": [
        Replay(UPDATE, [Scenario("no baseline", no_baseline)], weight=2),
        Replay(
            "baseline", [TINY, VARIED, WHOLE, MANY, THOUSANDS, SETTLED], weight=2, needs=[UPDATE]
        ),
        Actions(
            CHOICE,
            [Scenario("strong preferences", strong_preferences), MANY, THOUSANDS],
            needs=["baseline"],
            learned=True,
        ),
    ],
}
