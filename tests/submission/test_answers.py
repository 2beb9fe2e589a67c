import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import InputError, UngradableError

GOOD = "def sarsa():\n    return 7\n"
OTHER = "def sarsa():\n    return 8\n"
STUB = 'def sarsa():\n    """Do it."""\n    raise NotImplementedError\n'
BROKEN = "def sarsa():\n    return max(1，7)\n"
V3 = {"nbformat": 3, "worksheets": [{"cells": [{"cell_type": "code", "input": [GOOD]}]}]}
EXPORTED = f"get_ipython().run_cell_magic('time', '', {GOOD!r})"

SAME_AS_CLEAN = [
    {"td_control.py": b"\xef\xbb\xbf" + GOOD.replace("\n", "\r\n").encode()},
    {"td_control.py": GOOD.replace("\n", "\r")},
    {"td_control.py": b"# coding: gbk\n" + f"# 作业\n{GOOD}".encode("gbk")},
    {"td_control.py.txt": GOOD},
    {"anything.py": "!pip install numpy\n" + GOOD},
    {"hw.py": EXPORTED},
    {"Copy of TD_Control (1).py": GOOD, "a.py": OTHER},
    {"exercises/td_control.py": GOOD, "td_control.py": OTHER},
    {"td_control.py": GOOD, "td_control-2.py": OTHER},
    {"exercises/td_control.py": STUB, "notebooks/hw.ipynb": [GOOD]},
    {"exercises/td_control.py": GOOD, "notebooks/hw.ipynb": [STUB]},
    {"td_control.py": STUB + "x = (", "hw.ipynb": [GOOD]},
    {"td_control.py": STUB.replace("raise", "Q = 0; raise"), "hw.ipynb": [GOOD]},
    {"td_control.py": "sarsa = lambda: 7"},
    {"td_control.py": "import functools\n@functools.cache\n" + GOOD},
    {"td_control.py": "from mine import f as sarsa", "mine.py": "def f(): return 7"},
    {"td_control.py": "from mine import *", "mine.py": GOOD, "a.py": OTHER},
    {"td_control.py": "if True:\n    def sarsa(): return 7"},
    {"hw.ipynb": [OTHER, GOOD, STUB]},
    {"hw.ipynb": [GOOD, BROKEN, "x = ("]},
    {"hw.ipynb": [GOOD, "sarsa = sarsa()"]},
    {"hw.ipynb": [GOOD, "from exercises.td_control import sarsa"], "td_control.py": STUB},
    {"hw.ipynb": json.dumps(V3)},
    {"hw.ipynb": b"\xef\xbb\xbf" + json.dumps({"cells": [{"source": GOOD}, {}]}).encode()},
    {"hw.ipynb": ["%%time\n" + GOOD]},
    {"hw.ipynb": ["#@title A\n%%capture out\n" + GOOD, "%%bash\n" + OTHER]},
    {"hw.ipynb": ["pip install x\n!echo it's \\\n  long\n%matplotlib inline\nnp?\n" + GOOD]},
    {"hw.ipynb": ["if True:\n    !ls\nout = !ls\n%time x = 7\ndef sarsa(): return x"]},
    {"hw.ipynb": ["!ls\ndef sarsa():\n    return len('''\n!ls 67''')"]},
    {"hw.ipynb": ["from google.colab import drive\ndrive.mount('/x')\nawait f()\n" + GOOD]},
    {"hw.ipynb": ["  def sarsa():\n      return 7"]},
    {"hw.ipynb": [">>> def sarsa():\n...     return 7"]},
    {"hw.ipynb": ["%%writefile mine.py\nX = 7", "from mine import X\ndef sarsa(): return X"]},
    {"hw.ipynb": ["%%a_course_magic -a answers.py\n" + GOOD]},
    {"hw.ipynb": ["!mkdir -p a/b\nimport os\ndef sarsa(): return 7 * os.path.isdir('a/b')"]},
    {"hw.ipynb": ["%%writefile n.txt\n7", "def sarsa(): return int(open('n.txt').read())"]},
    {"hw.ipynb": ["def sarsa():\n    get_ipython().run_line_magic('x', '')\n    return 7"]},
    {"a.py": "# café\n".encode("cp1252") + GOOD.encode()},
    {"a.py": GOOD + "return 1"},
    {"a.py": 'def f(:\n    """\nText\n"""\n' + GOOD + "def g():\n    for x in y\n"},
    {"a.py": "print(1\nX = 7\ny = [\ndef sarsa(): return X\nprint 'old'"},
    {"a.py": "def f():\n    return (1\nX = 7\ndef sarsa(): return X"},
    {"a.py": "print(f'{d['a']}' 1)\n@(lambda f: f)\n" + GOOD},
    {"a.py": GOOD + 'X = """\ndef sarsa(): 1\n"""\nx = = 1\nY = """'},
    {"a.py": GOOD + "del sarsa"},
    {"hw.ipynb": ["%run mine.py\ndef sarsa(): return X"], "mine.py": "X = 7"},
]


@pytest.mark.parametrize("files", SAME_AS_CLEAN)
def test_costs_nothing(submit, load, files):
    answer = submit(files).find("sarsa")
    assert answer.started and answer.problem is None
    assert load(files)() == 7


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "No Python code"),
        ({"a.py": "# to do\n", "notes.txt": "text"}, "No Python code"),
        ({"a.py": ""}, "a.py is empty"),
        ({"a.ipynb": '{"cells": [{"cell_ty'}, "cut short"),
        ({"a.ipynb": "<!DOCTYPE html><html>"}, "web page"),
        ({"a.ipynb": "%PDF-1.7"}, "PDF"),
        ({"a.ipynb": "[1]"}, "not a notebook"),
        ({"a.ipynb": []}, "no code"),
    ],
)
def test_ungradable(submit, files, cause):
    with pytest.raises(UngradableError, match=cause):
        submit(files)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.py": BROKEN}, ["a.py, line 2", "full-width", "plain ,"]),
        ({"a.ipynb": [STUB, BROKEN]}, ["a.ipynb, cell 2, line 2"]),
        ({"a.py": GOOD + "    break"}, ["line 3", "outside loop"]),
        ({"a.py": "x = 1\n    def sarsa():\n        return 7"}, ["line 2", "indent"]),
        ({"a.py": "def sarsa():\n    x = !done"}, ["line 2"]),
        ({"a.py": GOOD.encode("utf-16")}, ["cannot decode", "UTF-8"]),
        ({"a.py": GOOD.encode() + b"x = '\xe9'"}, ["line 3", "cannot decode"]),
    ],
)
def test_broken_code_is_explained(submit, files, words):
    answer = submit(files).find("sarsa")
    assert answer.started
    assert all(word in answer.problem for word in words), answer.problem


def test_where_the_answer_is(submit):
    answer = submit({"hw.ipynb": ["x = 1", "%%time\n\n" + GOOD]}).find("sarsa")
    assert (answer.file, answer.line, answer.code) == ("hw.ipynb, cell 2", 3, GOOD.strip())


@pytest.mark.parametrize("body", ["pass", "...", "raise NotImplementedError('to do')"])
def test_stub(submit, body):
    assert not submit({"a.py": f"def sarsa():\n    'Doc.'\n    {body}"}).find("sarsa").started


def test_an_import_is_not_an_answer(submit):
    guarded = (
        "try:\n    from .td_control import sarsa\nexcept ImportError:\n    from x import sarsa"
    )
    assert not submit({"td_control.py": STUB, "a.py": guarded}).find("sarsa").started
    assert submit({"a.py": guarded}).find("sarsa") is None


def test_flags(submit):
    same = submit({"a.py": GOOD, "b.py": GOOD + "    # a copy", "c.py": STUB})
    same.find("sarsa")
    assert same.flags == []
    mixed = submit({"a.py": GOOD, "b.py": OTHER, "c.ipynb": "%PDF"})
    mixed.find("sarsa")
    assert "c.ipynb" in mixed.flags[0] and "different answers in a.py and in b.py" in mixed.flags[1]


def test_too_many_statements(submit):
    with pytest.raises(UngradableError, match="5,000 top-level"):
        submit({"a.py": GOOD + "x = 1\n" * 5000}).find("sarsa")


def test_near_misses(submit):
    submission = submit({"a.py": "def Qlearning(): pass\ndef plot(): pass\n" + GOOD})
    assert submission.find("q_learning") is None
    assert submission.near_misses("q_learning") == ["Qlearning"]


PIECES = [GOOD, STUB, BROKEN, "from a import *\n", "from b import sarsa\n", "import a, b\n", "\0"]
PIECES += [
    "sarsa = b.sarsa\n",
    "sarsa()\n",
    "from . import a\n",
    "%%time\n",
    "(",
    "'''",
    "\\\n",
    " ",
]
texts = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(texts, texts, st.lists(texts, max_size=3))
def test_any_text_gives_an_answer_or_none(submit, load, a, b, cells):
    files = {"a.py": a, "b.py": b, "c.ipynb": cells, "d.py": "x = 1"}
    answer = submit(files).find("sarsa")
    backwards = submit(dict(reversed(files.items()))).find("sarsa")
    assert answer == backwards
    if GOOD in (a, b):
        assert answer.started
    if answer:
        with suppress(InputError):  # the definition may have failed
            load(files)
