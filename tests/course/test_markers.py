"""What students get of a reference with markers, of a class without, and of given modules."""

import ast
import json
from textwrap import dedent

import pytest

from grader.course import Course
from grader.course.given import students_write
from grader.course.model import RECORDED
from grader.course.stubs import kit_reference, stub_files
from grader.disk import write_new
from grader.errors import CourseError
from grader.student.workspace import workspace_files

MARKED = '''\
"""Returns."""

import numpy as np

from .util import clip

### BEGIN SOLUTION
def _secret_helper(x):
    return x
### END SOLUTION

GAMMA = 0.9  # given


def returns(rewards):
    total, found = 0.0, []
    for reward in reversed(rewards):
        ### BEGIN SOLUTION
        total = _secret_helper(clip(reward)) + GAMMA * total
        ### END SOLUTION
        found.append(total)
    # BEGIN SOLUTION: any comment may follow
    secret = np.array(found[::-1])
    return secret
    # END SOLUTION


### BEGIN SOLUTION
def whole(x):
    """Return x, doubled."""
    # a secret remark
    return 2 * x + secret
### END SOLUTION


class Agent:
    def __init__(self):
        self.total = 0

    def update(self, reward):
        ### BEGIN SOLUTION
        self.total += reward * secret
        ### END SOLUTION

    ### BEGIN SOLUTION
    def value(self): return self._secret()

    def _secret(self):
        return self.total
    ### END SOLUTION


### BEGIN HIDDEN TESTS
assert whole(1) == secret
### END HIDDEN TESTS
'''
STARTER = '''\
# Use numpy only.

"""Returns."""

import numpy as np

from .util import clip

GAMMA = 0.9  # given


def returns(rewards):
    total, found = 0.0, []
    for reward in reversed(rewards):
        # YOUR CODE HERE
        raise NotImplementedError
        found.append(total)
    # YOUR CODE HERE
    raise NotImplementedError


def whole(x):
    """Return x, doubled."""
    # YOUR CODE HERE
    raise NotImplementedError


class Agent:
    def __init__(self):
        self.total = 0

    def update(self, reward):
        # YOUR CODE HERE
        raise NotImplementedError

    def value(self):
        # YOUR CODE HERE
        raise NotImplementedError
'''
UTIL = "def clip(x):\n    return max(-1, min(1, x))\n"


def make_course(root, exercises, **modules):
    points = "".join(f"{name} = 1\n" for name in exercises)
    texts = {
        "course.toml": 'format = 1\ntitle = "T"\nrules = "Use numpy only."\n',
        "assignments/01-a/assignment.toml": f'format = 1\ntitle = "A"\n[exercises]\n{points}',
        **{f"reference/{stem}.py": dedent(text) for stem, text in modules.items()},
    }
    write_new(root, {name: text.encode() for name, text in texts.items()})
    return Course(root)


@pytest.fixture
def course(tmp_path):
    names = ["returns", "whole", "Agent"]
    return make_course(tmp_path / "course", names, work=MARKED, util=UTIL, private="secret = 1")


def test_all_outside_the_markers_is_given_and_nothing_inside(course):
    assert stub_files(course) == {"work.py": STARTER, "util.py": UTIL}


def test_a_kits_reference_gives_the_same_stubs(course, tmp_path):
    texts = kit_reference(course, course.select())
    assert not any("secret" in text for text in texts.values())
    (tmp_path / "kit" / RECORDED).mkdir(parents=True)
    modules = {name.removesuffix(".py"): text for name, text in texts.items()}
    kit = make_course(tmp_path / "kit", course.exercises, **modules)
    assert stub_files(kit) == stub_files(course)


def test_which_lines_students_write(course):
    def written(stem):
        module = course.reference.modules[stem]
        lines = enumerate(module.lines, start=1)
        return "".join(line for number, line in lines if students_write(course, module, number))

    assert "GAMMA * total" in written("work")
    assert "found.append" not in written("work")
    assert (written("util"), written("private")) == ("", "secret = 1")


def test_a_notebook_has_the_given_code_once_and_in_order(course):
    files = workspace_files(course, course.select())
    assert files["exercises/util.py"] == UTIL
    cells = json.loads(files["notebooks/01-a.ipynb"])["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    assert code[1] == f"%%writefile util.py\n{UTIL}".strip()
    own = [text for text in code[2:] if not text.startswith("grade.")]
    expected = STARTER.replace(".util", "util").replace('"""Returns."""', "")
    assert ast.dump(ast.parse("\n".join(own))) == ast.dump(ast.parse(expected))


def test_a_class_without_markers_gets_signatures_and_docstrings(tmp_path):
    work = '''\
    from .base import Base
    from .private import secret

    class Agent(Base):
        """An agent."""
        rate = secret

        def __init__(self, n):
            # a secret remark
            self.n = secret

        @property
        def value(self):
            """Return the value."""; return secret

        def _secret(self): ...
    '''
    course = make_course(
        tmp_path, ["Agent"], work=work, base="class Base: ...\n", private="secret = 1"
    )
    files = stub_files(course)
    assert files.pop("base.py") == "class Base: ...\n"
    assert files.pop("work.py").partition("from ")[2] == dedent('''\
        .base import Base


        class Agent(Base):
            """An agent."""

            def __init__(self, n):
                raise NotImplementedError

            @property
            def value(self):
                """Return the value."""
                raise NotImplementedError
        ''')
    assert not files


BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"


@pytest.mark.parametrize(
    ("lines", "line", "complaint"),
    [
        (["def f(x):", BEGIN, "  return x"], 2, "has no `### END"),
        (["def f(x):", "  return x", END], 3, "has no `### BEGIN"),
        (["def f(x):", BEGIN, BEGIN, "  return x", END], 3, "inside the region"),
        (["def f(x):", BEGIN, "  return x", "### END HIDDEN TESTS"], 4, "BEGIN HIDDEN TESTS"),
        (["def f(x):", f"  y = x  {BEGIN}", "  return y", END], 2, "line of its own"),
        (["def f(x):", '  """', BEGIN, '  """', "  return x", END], 3, "outside any string"),
        (["def f(x):", BEGIN, END, "  return x"], 2, "no code between"),
        (["def f(x):", "  return [", BEGIN, "  x,", END, "  ]"], 3, "whole statements"),
        (["def f(x):", BEGIN, "  if x:", END, "    return x"], 2, "whole statements"),
        (["def f(x):", BEGIN, "  return x", "def g():", "  return 1", END], 2, "cut in two"),
        ([BEGIN, "def f(x):", "  y = x", END, "  return y"], 1, "cut in two"),
        (["def f(x):", "  return x", "def g():", BEGIN, "  return 1", END], 1, "f has no"),
        (["def f(x):", "  # begin_solution", "  return x"], 2, "has no `### END"),
        (["def f(x):", BEGIN, "  y = x", END, "  return y  # SOLUTION"], 5, "would not hide"),
        (["from .other import h", "def f(x):", BEGIN, "  return x", END], 1, "h is hidden"),
    ],
)
def test_a_misplaced_marker_is_an_error_with_its_line(tmp_path, lines, line, complaint):
    other = 'def h(): ...\ndef e():\n    "Return 1."\n    return 1\n'
    with pytest.raises(CourseError) as error:
        make_course(tmp_path, ["f", "e"], work="\n".join(lines), other=other)
    assert f"work.py, line {line}: " in str(error.value)
    assert complaint in str(error.value)
