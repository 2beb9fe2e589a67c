"""Habits from tutorials and notebooks cost nothing, or get a message that names them."""

import json

import pytest

from grader.errors import UngradableError
from grader.submission import time_limit

START = "    V = np.zeros(n_states)\n"


@pytest.mark.parametrize(
    "line",
    [
        "env.render(); env.render(mode='human')",
        "env.log = ['mine']",
        "print('Training on', env.spec.id, env.spec.max_episode_steps or 'no limit')",
        "from tqdm.notebook import tqdm; b = tqdm(total=3); b.update(); assert b.format_dict['n']",
        "from IPython.display import clear_output; clear_output(wait=True)",
        "import shutil; open('a', 'w').close(); shutil.copy('a', 'b'); shutil.copy2('b', 'c')",
        "np.save('never/handed/in/V.npy', V)",
        "from tqdm import tqdm\n    class Bar(tqdm): pass\n    assert list(Bar([1, 2])) == [1, 2]",
        "from tqdm.contrib.itertools import product; assert len([*product('ab', 'c')]) == 2",
        "import pylab; assert 0 <= pylab.rand() < 1 and pylab.choice([3]) == 3",
        "import matplotlib.pyplot as plt; assert plt.cm.jet([0.0, 1.0]).shape == (2, 4)",
        "np.random.seed = 0",
    ],
)
def test_a_leftover_line_costs_nothing(grade, edited, line):
    assert grade("td0", edited("td0", START, f"{START}    {line}\n")).status == "passed"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("env.nS", "env.observation_space.n"),
        ("env.unwrapped.P", "model is hidden"),
        ("gym.Wrapper(env).P", "model is hidden"),
        ("env.seed(0)", "old Gym"),
        ("env.max_episode_steps", "until `terminated`"),
        ("gym.Space().sample()", "NotImplementedError"),
    ],
)
def test_asking_for_what_is_not_there_fails_with_the_cause(grade, edited, line, said):
    result = grade("td0", "import gymnasium as gym\n" + edited("td0", START, f"    {line}\n"))
    assert result.status == "failed"
    assert said in result.checks[0].message


@pytest.mark.parametrize("name", ["env", "lake"])
def test_a_global_env_is_named_even_if_it_cannot_be_made(grade, name):
    source = f"import gym\n{name} = gym.make('FrozenLake-v0')\ndef td0(*args):\n    {name}.reset()"
    assert grade("td0", source).checks[0].mistake == "global-env"


def test_parameters_in_another_order_are_named(grade):
    source = "def incremental_mean(value, mean, count):\n    return mean + (value - mean) / count"
    assert "`value` is out of place" in grade("incremental_mean", source).checks[0].message


def test_notebook_lines_and_decimals_cost_nothing(grade):
    cells = [
        "!echo\n" * 120 + "sudo apt-get install xvfb\n%pylab inline\nfrom decimal import Decimal",
        "def incremental_mean(m, v, n):\n    return Decimal(np.add(m, (v - m) / n))",
    ]
    notebook = json.dumps({"cells": [{"source": cell} for cell in cells]})
    assert grade("incremental_mean", {"hw.ipynb": notebook}).status == "passed"


def test_a_glob_finds_data_files_where_they_are(grade):
    source = """
        import glob
        def incremental_mean(m, v, n):
            assert glob.glob("*/one.txt")
            return m + (v - m) / n * len(glob.glob("data/*.txt")) / 2
    """
    files = {"hw.py": source, "data/one.txt": "1", "data/two.txt": "2"}
    assert grade("incremental_mean", files).status == "passed"


def test_code_that_is_too_slow_to_read_is_refused(grade, monkeypatch):
    monkeypatch.setattr(time_limit, "MAX_SECONDS", 0.01)
    with pytest.raises(UngradableError, match="just to read"):
        grade("td0", "def td0(): return 1\n" + "!echo\n" * 20_000)


def test_a_function_that_cannot_take_its_arguments_is_told_what_they_are(grade):
    message = grade("incremental_mean", "def incremental_mean(a, b): return a").checks[0].message
    assert "`incremental_mean(mean, value, count)`" in message


def test_a_method_is_told_to_move_to_the_top_level(grade):
    result = grade("td0", "class Agent:\n    def td0(self): return 1")
    assert "top level" in result.checks[0].message


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        ("state: int = game.reset(); np.zeros(9)[state]", "old-gym-reset"),
        ("game.reset()\n    out = game.step(0)\n    s, r, done, info = out", "old-gym-step"),
    ],
)
def test_the_old_interface_is_named_in_other_spellings(grade, body, mistake):
    source = f"import numpy as np\ndef td0(game, *args):\n    {body}"
    assert grade("td0", source).checks[0].mistake == mistake


def test_a_harmless_global_env_does_not_hide_the_true_mistake(grade, edited):
    source = edited("q_learning", "max(Q[next_state])", "min(Q[next_state]) + 0 * id(DEMO)")
    result = grade("q_learning", f"import gym\nDEMO = gym.make('FrozenLake-v1')\n{source}")
    assert result.checks[0].mistake == "target-worst-action"


def test_a_timed_cell_of_a_colab_export_and_its_output_folder_count(grade):
    source = """
        import os
        if not os.path.exists("logs"):
            os.makedirs("logs")

        # Commented out IPython magic to ensure Python compatibility.
        # %%time
        # def incremental_mean(m, v, n):
        #     open("logs/calls", "w").close()
        #     return m + (v - m) / n
    """
    assert grade("incremental_mean", source).status == "passed"


def test_a_helper_that_canvas_renamed_with_a_uuid_is_still_imported(grade):
    files = {
        "hw.py": "from tools import *\ndef incremental_mean(m, v, n): return m + share(v - m, n)",
        "tools-3f2b8c1e-9a4d-4e6f-8b7a-0c1d2e3f4a5b.py": "def share(x, n): return x / n",
    }
    assert grade("incremental_mean", files).status == "passed"


def test_data_that_lost_its_folder_is_found_beside_the_code(grade):
    files = {
        "lib/setup.py": "from pathlib import Path\nHERE = Path(__file__).parent\n"
        "def one():\n    return int((HERE / 'data/n.txt').read_text())\n",
        "n.txt": "1",
        "hw.py": "from lib.setup import one\n"
        "def incremental_mean(m, v, n):\n    return m + one() * (v - m) / n\n",
    }
    assert grade("incremental_mean", files).status == "passed"


def test_files_are_where_they_were_handed_in(grade, edited):
    reading = "assert (Path(__file__).parent / '..' / 'n.json').read_text() == '1'"
    files = {
        "hw/lib/setup.py": f"from pathlib import Path\ndef ready():\n    {reading}\n",
        "hw/n.json": "1",
        "hw/results/notes.txt": "empty",
        "hw/td.py": "from lib.setup import ready\n"
        + edited("td0", START, f"{START}    ready(); np.save('results/V.npy', V)\n").replace(
            "from __future__ import annotations", ""
        ),
    }
    assert grade("td0", files).status == "passed"
