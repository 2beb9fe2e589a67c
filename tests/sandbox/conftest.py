import textwrap

import pytest

from grader.sandbox.calls import Call
from grader.sandbox.host import Sandbox
from grader.submission import Submission


def _program(source, **data):
    files = {"answer.py": textwrap.dedent(source).lstrip().encode(), **data}
    return Submission(files, {"f": "answer"}).find("f").program


@pytest.fixture(scope="session")
def program():
    """Makes the program of the function `f` in some source."""
    return _program


@pytest.fixture(scope="session")
def call():
    """Calls `f` once in a sandbox, and gives the outcome."""

    def call(sandbox, source, *arguments, seconds=10):
        with sandbox.open(_program(source)) as runner:
            (outcome,) = runner.run([Call(arguments, 0)], seconds)
        return outcome

    return call


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox
