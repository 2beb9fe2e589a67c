import sys
import traceback

import pytest

STUB = "def choose():\n    raise NotImplementedError\n"
CHOOSE = "def choose():\n    return 7\n"
USES_X = "def sarsa():\n    return X[0]\n"


def statements_run(submit, files):
    program, announced = submit(files).find("sarsa").program, set()
    loaded = program.load(announce=announced.add)
    return loaded, [program.describe(n).split(": ", 1)[1] for n in sorted(announced)]


@pytest.mark.parametrize(
    "set_up",
    [
        "X = [0]\nX[0] = 7",
        "X = []\nX.append(7)",
        "X = []\nX += [7]",
        "X = []\nfor n in range(7, 9):\n    X.append(n)",
        "def setup():\n    global X\n    X = [7]\nsetup()",
        "X = None\ndef setup():\n    global X\n    X = [7]\ndef main(): setup()\nmain()",
        "X = []\ndef fill(table): table.append(7)\nfill(X)",
        "X = [0]\nalias = X\nalias[0] = 7",
        "X = []\ndef add(f): X.append(f())\n@add\ndef seven(): return 7",
        "class C: pass\ndef on(c): return lambda f: setattr(c, 'n', f())\n"
        "@on(C)\ndef seven(): return 7\nX = [C.n]",
        "X = []\nclass A:\n    def __init_subclass__(cls): X.append(7)\n"
        "class B(A): pass\nX += A.mro()",
        "class C:\n    def __init__(self): X.append(7)\nX = []\nC()",
        "def h(): return 7\ndef g(): return h()\nX = [g()]\ndef h(): return 8",
        "n = 7\nX = [n for n in [n]]\nn = input()",
        "n = 7\nclass C:\n    n = n\nX = [C.n]",
        "try:\n    import missing_package\nexcept ImportError:\n    X = [7]",
        "if __name__ == '__main__':\n    X = []\n    X.append(7)\n    exit()",
        "X = [7]\nif __name__ == '__main__':\n    X = [8]",
        "from math import *\nX = [floor(7.5)]",
        "import missing_package, math\nX = [math.floor(7.5)]",
        "def f(a: missing.Type) -> missing.Type: return [a]\nX: Missing = f(7)",
        "from dataclasses import dataclass\n@dataclass\nclass C:\n    n: int = 7\nX = [C().n]",
        "Y = 7\nX = [globals()['Y']]",
    ],
)
def test_set_up_runs(load, set_up):
    assert load({"a.py": USES_X + set_up}).function() == 7


def test_demos_do_not_run(submit):
    source = """
import random, missing_package
import matplotlib.pyplot as plt
random.seed(0)
LOG = []
def sarsa(env=None):
    Q = [random.random() for state in range(2)]
    LOG.append(Q)
    return env.result if env else Q
name = input()
env = missing_package.make()
Q = result = sarsa(env)
for state in range(10**9):
    LOG.append(sarsa(env))
print(LOG)
plt.plot(LOG)
plt.show()
exit()
"""
    loaded, lines = statements_run(submit, {"a.py": source})
    assert lines == ["import random, missing_package", "LOG = []", "def sarsa(env=None):"]
    assert len(loaded.function()) == 2
    assert "a.py, line 10" in loaded.notes[-1]


def test_demo_in_another_file_does_not_run(submit):
    files = {
        "a.py": "import b\ndef sarsa(): return b.X\nb.demo()",
        "b.py": "X = 7\ndef demo(): input()\ndemo()",
    }
    assert statements_run(submit, files)[1] == ["import b", "def sarsa(): return b.X", "X = 7"]


SPELLINGS = [
    ("from .exploration import choose", "choose"),
    ("from exploration import choose as c", "c"),
    ("from exercises.exploration import choose", "choose"),
    ("from hw3.work.exploration import *", "choose"),
    ("from . import exploration", "exploration.choose"),
    ("from exercises import exploration as e", "e.choose"),
    ("import exploration", "exploration.choose"),
    ("import exercises.exploration", "exercises.exploration.choose"),
    ("import exercises.exploration as e", "e.choose"),
    ("try: from .gone import choose\nexcept ImportError: from exploration import choose", "choose"),
]


@pytest.mark.parametrize(("line", "call"), SPELLINGS)
@pytest.mark.parametrize(
    "others",
    [
        {"w/exploration.py": CHOOSE},
        {"w/Exploration (1).py": CHOOSE, "w/__init__.py": "print('hello')"},
        {"w/exploration.py": STUB, "notebooks/hw.ipynb": [CHOOSE]},
    ],
)
def test_import_spellings(load, line, call, others):
    assert load({"w/a.py": f"{line}\ndef sarsa(): return {call}()", **others}).function() == 7
    if "*" not in line:
        inside = "".join(f"    {part}\n" for part in [*line.split("\n"), f"return {call}()"])
        assert load({"w/a.py": f"def sarsa():\n{inside}", **others}).function() == 7


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": f"{CHOOSE}from .exploration import choose\ndef sarsa(): return choose()"},
        {"a.py": "from .exploration import choose\ndef sarsa(): return choose()", "b.py": CHOOSE},
        {"a.py": f"{STUB}def sarsa(): return choose()", "b.py": CHOOSE},
        {"a.py": "import random\ndef sarsa(): return random.randint(7, 7)", "random.py": "exit()"},
        {"a.py": f"from types import X\n{USES_X}", "types.py": "X = [7]"},
        {
            "a.py": f"from p import X\n{USES_X}",
            "p/__init__.py": "from .m import X",
            "p/m.py": "X=[7]",
        },
        {
            "a.py": f"import b\nb.setup()\nfrom b import X\n{USES_X}",
            "b.py": "X=[]\ndef setup(): X.append(7)",
        },
        {
            "a.py": "import b\nb.N = 7\ndef sarsa(): return b.f()",
            "b.py": "N = 0\ndef f(): return N",
        },
        {"a.py": "import b\ndef sarsa(): return getattr(b, 'N')", "b.py": "N = 7"},
        {
            "a.py": "from b import f\ndef g(): return 7\ndef sarsa(): return f()",
            "b.py": "from a import g\ndef f(): return g()",
        },
    ],
)
def test_files_work_together(load, files):
    assert load(files).function() == 7


@pytest.mark.parametrize(
    ("files", "words", "broken"),
    [
        ({"a.py": f"import missing_package as X\n{USES_X}"}, "No module named", False),
        ({"a.py": f"Y = 1 / 0\nX = [Y]\n{USES_X}"}, "ZeroDivisionError", False),
        ({"a.py": f"import sys\nX = sys.exit(3)\n{USES_X}"}, "SystemExit", False),
        ({"a.py": f"from .gone import X\n{USES_X}"}, "gone.py is not among", False),
        ({"a.ipynb": ["X = [1，2]", USES_X]}, "cell 1, line 1", True),
        ({"a.ipynb": ["X, Y = [1，2]", USES_X]}, "cell 1, line 1", True),
        ({"a.py": f"from b import X\n{USES_X}", "b.py": "X = [1]\ndef ("}, "b.py, line 2", True),
        ({"a.py": "import b\ndef sarsa(): b.f()", "b.py": "def f(:"}, "b.py, line 1", True),
    ],
)
def test_the_first_failure_is_the_cause(load, files, words, broken):
    loaded = load(files)
    with pytest.raises((NameError, AttributeError)) as raised:
        loaded.function()
    message, does_not_compile = loaded.cause(raised.value)
    assert words in message and does_not_compile == broken


def test_a_plain_name_error_has_no_earlier_cause(load):
    loaded = load({"a.ipynb": ["Y = (", USES_X]})
    with pytest.raises(NameError) as raised:
        loaded.function()
    assert loaded.cause(raised.value) is None
    frame = traceback.extract_tb(raised.tb)[-1]
    assert (frame.filename, frame.lineno, frame.line) == ("a.ipynb, cell 2", 2, "return X[0]")


def test_skipping_a_statement(submit):
    program = submit({"a.py": f"X = [7]\nwhile True: X.append(1)\n{USES_X}"}).find("sarsa").program
    assert program.describe(1) == "a.py, line 2: while True: X.append(1)"
    assert not program.is_import(1)
    loaded = program.load(skip={1})
    assert loaded.function() == 7 and "line 2" in loaded.notes[0]


@pytest.mark.parametrize("guard", ["", "if __name__ == '__main__': "])
def test_global_env(load, guard):
    start = f"import gymnasium\n{guard}env = gymnasium.Env()\n"
    assert load({"a.py": start + "def sarsa(e): env.reset()"}).global_envs == ["env"]
    assert load({"a.py": start + "def sarsa(env): env.reset()"}).global_envs == []


def test_recursion_limit_is_set_up(submit):
    line = f"sys.setrecursionlimit({sys.getrecursionlimit()})"
    assert line in statements_run(submit, {"a.py": f"import sys\n{line}\n{USES_X}"})[1]


def test_only_named_data_files_travel(submit):
    files = {"w/a.py": f"X = open('d/x.csv')\n{USES_X}", "w/d/x.csv": "7", "w/y.csv": "8"}
    assert submit(files).find("sarsa").program.files == {"d/x.csv": b"7"}
