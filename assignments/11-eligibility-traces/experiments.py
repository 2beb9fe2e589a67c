"""TD(lambda) on the 19-state random walk (Figure 12.6)."""

import numpy as np

from grader.environments.textbook import random_walk
from grader.plots import Experiment

STATES, EPISODES = 19, range(1, 11)
TRUE_VALUES = np.linspace(-1, 1, STATES + 2)[1:-1]
# Accumulating traces diverge once alpha is too large for lambda, so each curve has its own end.
LARGEST_ALPHA = {0.0: 1.0, 0.4: 1.0, 0.8: 0.6, 0.9: 0.4, 0.975: 0.16, 1.0: 0.05}
SHARES = np.array([0.1, 0.25, 0.45, 0.65, 0.82, 1.0])
WORST_SHOWN = 0.55


def walk_error(run, setting):
    lam, alpha = setting
    env = run.env(random_walk(STATES, left_reward=-1.0))
    policy = np.full((STATES + 2, 2), 0.5)
    # The book averages the errors after 1 to 10 episodes, so the runs take those lengths in turn.
    n_episodes = EPISODES[run.index % len(EPISODES)]
    arguments = (env, policy, n_episodes, alpha, lam, 1.0, run.rng)
    V = run.call("td_lambda", *arguments, shape=(STATES + 2,))
    return np.sqrt(np.mean((V[1:-1] - TRUE_VALUES) ** 2))


def alphas_for(lam):
    return (SHARES * LARGEST_ALPHA[lam]).tolist()


def draw_errors(figure, results):
    axes = figure.subplots()
    lowest = {}
    for lam in LARGEST_ALPHA:
        errors = np.array([np.mean(results[lam, alpha]) for alpha in alphas_for(lam)])
        lowest[lam] = errors.min()
        label = f"λ = {lam:g}: at best {errors.min():.2f}"
        axes.plot(alphas_for(lam), errors, "o-", markevery=[errors.argmin()], label=label)
    axes.set(xlabel="Step size α", ylabel="RMS error over the first 10 episodes", xlim=(0, 1.01))
    axes.set_ylim(min(lowest.values()) - 0.02, max(WORST_SHOWN, max(lowest.values()) + 0.02))
    axes.legend(loc="center left", bbox_to_anchor=(1.02, 0.5))


EXPERIMENTS = [
    Experiment(
        name="lambda",
        description="TD(λ) on the 19-state random walk",
        needs=["td_lambda"],
        settings=[(lam, alpha) for lam in LARGEST_ALPHA for alpha in alphas_for(lam)],
        repeats=40,
        run=walk_error,
        draw=draw_errors,
    )
]
