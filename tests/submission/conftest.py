import json
import pickle
from dataclasses import replace

import pytest

from grader.sandbox.child.in_process import LocalFunction
from grader.sandbox.program import Plan
from grader.submission import Submission

EXPECTED = {"sarsa": "td_control", "q_learning": "td_control", "choose": "exploration"}


def _encode(content):
    if isinstance(content, list):
        cells = [{"cell_type": "code", "source": text.splitlines(True)} for text in content]
        content = json.dumps({"cells": cells, "nbformat": 4})
    return content.encode() if isinstance(content, str) else content


@pytest.fixture(scope="session")
def submit():
    """Makes a submission of files given as text, bytes or a notebook's list of cells."""
    return lambda files: Submission({n: _encode(c) for n, c in files.items()}, EXPECTED)


@pytest.fixture(scope="session")
def load(submit):
    """Loads `sarsa` as the sandbox does, from a pickled program."""

    def load(files, **plan):
        program = replace(submit(files).find("sarsa").program, plan=Plan(**plan))
        return LocalFunction(pickle.loads(pickle.dumps(program)))

    return load
