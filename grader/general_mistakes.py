"""The names of the mistakes that the engine recognises in any course.

`course/general_mistakes.toml` gives each its title, cost and explanation. All other mistakes belong
to a course, and nothing in this package names them.
"""

OLD_GYM_STEP = "old-gym-step"
OLD_GYM_RESET = "old-gym-reset"
GLOBAL_ENV = "global-env"
MODIFIES_INPUT = "modifies-input"
TOO_FEW_EPISODES = "too-few-episodes"
TOO_MANY_EPISODES = "too-many-episodes"
TOO_FEW_STEPS = "too-few-steps"
TOO_MANY_STEPS = "too-many-steps"
NO_EXPERIENCE = "no-experience"
STEP_CAP = "step-cap"
ABANDONS_EPISODE = "abandons-episode"
MISSING_RESET = "missing-reset"
STEPS_AFTER_TERMINATED = "steps-after-terminated"
STEPS_AFTER_TRUNCATED = "steps-after-truncated"
SAME_RESET_SEED = "same-reset-seed"
SEED_INSIDE_FUNCTION = "seed-inside-function"
KEEPS_STATE = "keeps-state"
WRONG_FORM = "wrong-form"
LEARNS_NOTHING = "learns-nothing"
