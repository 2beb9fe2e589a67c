"""Wrong solutions at the edge of the horizon: the reference, with one late or rare departure.

Each function returns the source for an exercise, or None where the departure does not apply.
"""

import re

from grader.checks import horizon

EPISODE_LOOP = re.compile(r"    for \w+ in range\((?:1, )?n_episodes.*\n")
RESULT = re.compile(r"^    return (\w+)", re.M)
IN_THE_TOTAL = ("total += ratio", "total += (ratio := min(ratio, CAP))")
RATIOS = {
    "ordinary_importance_sampling": IN_THE_TOTAL,
    "weighted_importance_sampling": IN_THE_TOTAL,
    "off_policy_mc_control": ("W /= behavior[s, a]", "W = min(W / behavior[s, a], CAP)"),
    "off_policy_mc_prediction": ("if W == 0:", "if (W := min(W, CAP)) == 0:"),
    "per_decision_importance_sampling": ("* ratio *", "* min(ratio, CAP) *"),
    "off_policy_n_step_sarsa": ("* rho *", "* min(rho, CAP) *"),
}


def before_each_episode(exercise, line, setup="pass"):
    """The reference, which runs `line` before episode number `k`, counted from 0."""
    source = exercise.course.reference.source(exercise.name)
    if loop := EPISODE_LOOP.search(source):
        edited = f"    k = -1\n    {setup}\n{loop[0]}        k += 1\n        {line}\n"
        return source.replace(loop[0], edited)
    return None


def changing(exercise, parameter, formula):
    """The reference, with a parameter set by a formula in `k` and its `given` value."""
    if parameter not in exercise.parameters:
        return None
    return before_each_episode(exercise, f"{parameter} = {formula}", f"given = {parameter}")


def falls_late(parameter):
    formula = f"given * (0.8 if k >= {horizon.EPISODES} else 1)"
    return lambda exercise: changing(exercise, parameter, formula)


def falls_slowly(parameter):
    formula = f"given * 0.8 ** (k / {horizon.EPISODES})"
    return lambda exercise: changing(exercise, parameter, formula)


def epsilon_floor(exercise):
    return changing(exercise, "epsilon", f"max(given, {horizon.EPSILON_FLOOR})")


def episode_cap(exercise):
    return before_each_episode(exercise, f"if k == {horizon.EPISODES}: break")


def early_stop(exercise):
    """Stops once 500 episodes have changed all but nothing."""
    if "n_episodes" not in exercise.parameters:
        return None
    table = RESULT.findall(exercise.course.reference.source(exercise.name))[-1]
    if table == "estimates":
        table = "estimates[k - 1]"
    look = f"if k % 500 == 0 and k and np.abs(old - (old := {table}.copy())).max() < 1e-8: break"
    return before_each_episode(exercise, look, setup="old = np.inf")


def step_cap(exercise):
    source = exercise.course.reference.source(exercise.name)
    if not (loop := re.search(r"( +)while not done:\n", source)):
        return None
    capped = f"{loop[1]}for _ in range({horizon.EPISODE_STEPS}):\n{loop[1]}    if done: break\n"
    return source.replace(loop[0], capped)


def ratio_cap(exercise):
    if exercise.name not in RATIOS:
        return None
    old, new = RATIOS[exercise.name]
    edit = old, new.replace("CAP", str(horizon.RATIO))
    return exercise.course.reference.source(exercise.name, [edit])


VARYING = ("epsilon", "alpha", "alpha_theta", "alpha_w")
DEPARTURES = {
    **{f"{name} falls late": falls_late(name) for name in VARYING},
    **{f"{name} falls slowly": falls_slowly(name) for name in VARYING},
    "epsilon floor": epsilon_floor,
    "episode cap": episode_cap,
    "early stop": early_stop,
    "step cap": step_cap,
    "ratio cap": ratio_cap,
}
