import textwrap

import pytest

from grader.course import find_course
from grader.engine import grade_exercise
from grader.sandbox.host import Sandbox
from grader.submission import Submission


@pytest.fixture(scope="session")
def course():
    return find_course()


@pytest.fixture(scope="session")
def grade(course):
    """Grades one exercise of some source text, or of files by name."""
    with Sandbox() as sandbox:

        def grade(name, source, seed=0, **options):
            files = source if isinstance(source, dict) else {"answer.py": source}
            files = {path: textwrap.dedent(text).encode() for path, text in files.items()}
            submission = Submission(files, course.modules)
            return grade_exercise(course.exercises[name], submission, sandbox, seed, **options)

        yield grade


@pytest.fixture(scope="session")
def edited(course):
    """The reference's function with `old` replaced by `new`."""
    return lambda name, old, new: course.reference.source(name, [(old, new)])
