"""The horizon: how far the checks look for late, slow or rare departures from a docstring.

The `rules` of course.toml state these figures to students, so change the two together.
"""

EPISODES = 3_000  # in one run
EPISODE_STEPS = 10_000  # in one episode
RATIO = 1_000  # the largest cap on an importance ratio
EPSILON_FLOOR = 0.001  # the lowest

# A test of draws goes a fifth past the horizon, so that a change there has time to show.
RUN_EPISODES = EPISODES * 6 // 5
# Right code takes a sequence of actions whose ratio is R with probability at most 1 / R, so no
# problem shows a cap in fewer episodes than one rare action does. Its ratio is a fifth above the
# horizon, and it is missed in all these episodes with probability exp(-6.75), or 0.1%.
RARE_PROBABILITY, RARE_TARGET = 0.75 / RATIO, 0.9
RARE_ACTION_EPISODES = 9 * RATIO
# With ten actions, the lowest floor stays hidden for this long with probability exp(-6.3), or 0.2%.
FLOOR_STEPS = round(7 / EPSILON_FLOOR)
# The CPU allowance of a long run. It is ample even for code that goes over all its earlier
# episodes again after each one.
SECONDS = 60.0
