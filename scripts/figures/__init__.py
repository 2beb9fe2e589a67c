"""Draws the figures of the built-in lessons. Run `python -m scripts.figures` in the repository."""

from collections.abc import Callable

from matplotlib.figure import Figure

from . import backups, curves, networks, problems

# The function that draws each figure, by the assignment's folder and the file's name.
FIGURES: dict[tuple[str, str], Callable[[], Figure]] = {
    ("01-returns", "weights"): curves.weights,
    ("02-dynamic-programming", "backups"): backups.dynamic_programming,
    ("02-dynamic-programming", "contraction"): curves.contraction,
    ("03-monte-carlo", "averaging"): curves.averaging,
    ("04-importance-sampling", "infinite-variance"): problems.infinite_variance,
    ("05-td-prediction", "backups"): backups.prediction,
    ("05-td-prediction", "random-walk"): problems.random_walk,
    ("06-td-control", "backups"): backups.control,
    ("06-td-control", "cliff"): problems.cliff,
    ("07-bandits", "bounds"): curves.confidence_bounds,
    ("08-off-policy", "backups"): backups.off_policy,
    ("09-more-td-control", "backups"): backups.expected_sarsa,
    ("09-more-td-control", "maximization-bias"): curves.maximization_bias,
    ("10-planning", "maze"): problems.maze,
    ("11-eligibility-traces", "traces"): curves.traces,
    ("12-linear-methods", "divergence"): problems.divergence,
    ("12-linear-methods", "tiles"): problems.tiles,
    ("13-policy-gradients", "corridor"): problems.corridor,
    ("13-policy-gradients", "baseline"): curves.baseline,
    ("14-deep-q", "loop"): networks.dqn_loop,
    ("15-ppo", "clip"): networks.clipped_objective,
    ("16-continuous-control", "squashing"): networks.squashing,
}
