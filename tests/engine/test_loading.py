"""Files that plain Python runs rightly get full marks, and untidiness hides no mistake."""

import json

import pytest

DEFINE = "def incremental_mean(mean, value, count):\n    return mean + {}\n"
BY_SHARE = DEFINE.format("share(value - mean, count)")
BY_ONE = DEFINE.format("ONE * (value - mean) / count")
BY_TABLE = DEFINE.format("TABLE['one'] * (value - mean) / count")
SHARE = "def share(x, n): return x / n"
CALL = "incremental_mean(1, 2, 3)"
OTHER_EXERCISE = "def discounted_returns(rewards, gamma): return rewards"
SLOW = "import time\nend = time.process_time() + {}\n"

RIGHT = {
    "a helper's name is reused": [SHARE, BY_SHARE, CALL, "share = 0.5"],
    "a helper is redefined": [SHARE, BY_SHARE, "def share(a, b, c): pass"],
    "a helper comes later, and is reused": [BY_SHARE, SHARE, "share = 2"],
    "a builtin is shadowed": [DEFINE.format("sum([value, -mean]) / count"), "sum = 0"],
    "a module is shadowed": [
        "import random",
        DEFINE.format("random.choice([value - mean]) / count"),
        "from random import random",
    ],
    "a constant is set late, and changed": [BY_ONE, "ONE = 0", "ONE = 1", CALL, "ONE = 5"],
    "a setting is changed in a loop": [
        "TABLE = {'one': 1}",
        BY_TABLE,
        "for key in TABLE: TABLE[key] = 3",
    ],
    "an experiment follows the check": [
        "from grader.student import notebook as grade\nONE = 1",
        BY_ONE,
        "grade.check('incremental_mean')",
        f"ONE = 5\n{CALL}",
    ],
    "set-up calls an exercise": [
        OTHER_EXERCISE,
        "def set_up():\n    global ONE\n    [ONE] = discounted_returns([1], 1)\nset_up()",
        BY_ONE,
    ],
    "set-up is slow": [
        SLOW.format(0.4) + "TABLE = {'one': 0}",
        "while TABLE['one'] != 1: TABLE['one'] = time.process_time() > end",
        BY_TABLE,
    ],
    "set-up needs a slow demo": [
        SLOW.format(0.8),
        "def n_step_return():\n    while time.process_time() < end: pass\n    return 1",
        "ONE = n_step_return()",
        BY_ONE,
    ],
    "it needs a slow import": ["import matplotlib.colors as c\nONE = c.to_rgb('w')[0]", BY_ONE],
    "it writes a file to import": ["open('b.py', 'w').write('ONE = 1')\nfrom b import ONE", BY_ONE],
    "a decorator registers": [
        "TABLE = {}\ndef register(f): TABLE[f.__name__] = f()",
        "@register\ndef one(): return 1",
        BY_TABLE,
    ],
    "the environment is set up": [
        "import os\nos.environ.setdefault('ONE', '1')",
        DEFINE.format("int(os.environ['ONE']) * (value - mean) / count"),
    ],
    "numpy is made strict": [
        "import numpy as np, warnings\nnp.seterr(all='raise')\nwarnings.simplefilter('error')",
        DEFINE.format("(value - mean) / count * (np.ones(1) / 0 > 0)[0]"),
    ],
    "demos never end": [
        "ONE = 1\nwhile True: pass",
        BY_ONE,
        f"while True: {CALL}",
        "input()\nexit()",
    ],
    "parameters are keyword-only": [
        "def incremental_mean(mean, *, count, v, verbose=False): return mean + (v - mean) / count"
    ],
    "it is defined as the code runs": [
        "for name in ['incremental_mean']: globals()[name] = lambda m, v, n: m + (v - m) / n"
    ],
}
WRONG = {
    "the last definition is wrong": [SHARE, BY_SHARE, CALL, DEFINE.format("value")],
    "it is replaced by a lambda": [SHARE, BY_SHARE, CALL, "incremental_mean = lambda *a: 0"],
    "it is wrong wherever it is used": ["ONE = 1", BY_ONE, "ONE = 2", CALL],
    "a name is never defined": [BY_ONE, CALL, "import matplotlib"],
}


def as_notebook(cells):
    return {"hw.ipynb": json.dumps({"cells": [{"source": cell} for cell in cells]})}


@pytest.mark.parametrize("habit", RIGHT)
def test_a_habit_costs_nothing(grade, habit):
    result = grade("incremental_mean", as_notebook(RIGHT[habit]))
    assert result.status == "passed", result.checks[0].message


@pytest.mark.parametrize("fault", WRONG)
def test_no_plan_lets_wrong_code_pass(grade, fault):
    assert grade("incremental_mean", as_notebook(WRONG[fault])).status == "failed"


def test_a_script_may_set_up_in_its_main_part(grade):
    source = f"{BY_ONE}if __name__ == '__main__':\n    ONE = 1\n    {CALL}\n    ONE = 2"
    assert grade("incremental_mean", source).status == "passed"


def test_the_true_mistake_is_reported_and_not_the_reused_name(grade):
    tidy = ["def share(x, n): return x / (n + 1)", BY_SHARE]
    expected = grade("incremental_mean", as_notebook(tidy))
    result = grade("incremental_mean", as_notebook([*tidy, CALL, "share = 2"]))
    assert result.checks == expected.checks and expected.checks[0].mistake
    assert "as it stood at hw.ipynb, cell 3" in result.notes[0]


def test_a_report_does_not_list_demos_and_checks_as_faults(grade):
    cells = [DEFINE.format("value"), CALL, "grade.check('incremental_mean')", "plt.show()"]
    assert grade("incremental_mean", as_notebook(cells)).notes == []


@pytest.mark.parametrize(
    "draw",
    [
        "np.random.default_rng().random()",
        "np.random.RandomState().rand()",
        "(np.random.seed(), np.random.rand())",
        "env.np_random.random()",
        "gym.spaces.Box(0, 1).sample()",
        "random.Random().random()",
        "(random.seed(), random.random())",
        "random.SystemRandom().random()",
        "AT_THE_TOP",
    ],
)
def test_a_seed_repeats_generators_that_were_given_none(grade, draw):
    source = f"""
        import random, numpy as np, gymnasium as gym
        AT_THE_TOP = np.random.default_rng().random()
        def td0(env, *others): raise ValueError({draw})
    """
    first, again, other = (grade("td0", source, seed).checks[0].message for seed in (1, 1, 2))
    assert first.startswith("ValueError") and first == again
    assert first.splitlines()[0] != other.splitlines()[0]
