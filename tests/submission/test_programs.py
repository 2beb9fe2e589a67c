import traceback

import pytest

STUB = "def choose():\n    raise NotImplementedError\n"
CHOOSE = "def choose():\n    return 7\n"
USES_X = "def sarsa():\n    return X[0]\n"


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
        "X = [7]\nif __name__ == '__main__':\n    X = [8]",
        "from math import *\nX = [floor(7.5)]",
        "import missing_package, math\nX = [math.floor(7.5)]",
        "def f(a: missing.Type) -> missing.Type: return [a]\nX: Missing = f(7)",
        "from dataclasses import dataclass\n@dataclass\nclass C:\n    n: int = 7\nX = [C().n]",
        "Y = 7\nX = [globals()['Y']]",
    ],
)
def test_set_up_runs(load, set_up):
    assert load({"a.py": USES_X + set_up})() == 7


def test_a_call_of_an_exercise_ends_its_statement_and_no_other(load):
    source = "X = []\ndef sarsa(): return X\nX.append(1), sarsa(), X.append(2)\nX.append(3)"
    assert load({"a.py": source})() == [1, 3]
    assert load({"a.py": source}, demo_seconds=1.0)() == [1, 2, 3]


def test_a_slow_statement_is_ended_and_keeps_what_it_did(load):
    source = f"X = []\nfor n in range(7, 10**12): X = X or [n]\n{USES_X}"
    loaded = load({"a.py": source}, statement_seconds=0.02)
    assert loaded() == 7 and loaded.loader.report.cut_short == [1]


def test_each_statement_of_a_main_part_stands_alone(load):
    source = f"{USES_X}if __name__ == '__main__':\n    sarsa()\n    input()\n    X = [7]"
    assert load({"a.py": source}, as_script=True)() == 7


@pytest.mark.parametrize(
    "line",
    [
        "open(PATH, 'w').close()",
        "os.remove(PATH)",
        "os.replace(PATH, 'moved')",
        "shutil.rmtree(os.path.dirname(PATH))",
        "subprocess.run([sys.executable, '-c', f'open({PATH!r}, \"w\")'])",
        "os.chdir(os.path.dirname(PATH)); open('results.txt', 'w').close()",
        "open('results.txt', 'w').close()",
    ],
)
def test_top_level_code_spares_real_files_where_nothing_confines_it(
    load, line, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "results.txt").write_text("a night of training")
    source = f"import os, shutil, subprocess, sys\nPATH = {str(path)!r}\n{line}\nX = [7]\n{USES_X}"
    assert load({"a.py": source})() == 7
    assert path.read_text() == "a night of training"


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
    assert load({"w/a.py": f"{line}\ndef sarsa(): return {call}()", **others})() == 7
    if "*" not in line:
        inside = "".join(f"    {part}\n" for part in [*line.split("\n"), f"return {call}()"])
        assert load({"w/a.py": f"def sarsa():\n{inside}", **others})() == 7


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
        {
            "a.py": f"import p.m\nfrom b import X\n{USES_X}",
            "b.py": "X = []",
            "p/__init__.py": "import importlib\nimportlib.import_module(__name__ + '.n')",
            "p/m.py": "pass",
            "p/n.py": "from b import X\nX.append(7)",
        },
        {"a.py": "import p.m\ndef sarsa(): return p.N", "p/__init__.py": "N=7", "p/m.py": "pass"},
        {"a.py": "import b\ndef sarsa(): return getattr(b, 'N')", "b.py": "N = 7"},
        {
            "a.py": "from b import f\ndef g(): return 7\ndef sarsa(): return f()",
            "b.py": "from a import g\ndef f(): return g()",
        },
    ],
)
def test_files_work_together(load, files):
    assert load(files)() == 7


@pytest.mark.parametrize(
    ("files", "words", "broken"),
    [
        ({"a.py": f"import missing_package as X\n{USES_X}"}, "No module named", False),
        ({"a.py": f"Y = 1 / 0\nX = [Y]\n{USES_X}"}, "ZeroDivisionError", False),
        ({"a.py": f"import sys\nX = sys.exit(3)\n{USES_X}"}, "SystemExit", False),
        ({"a.py": f"from .gone import X\n{USES_X}"}, "gone.py is not among", False),
        ({"a.ipynb": ["X = [1，2]", USES_X]}, "cell 1, line 1", True),
        ({"a.ipynb": ["X, Y = [1，2]", USES_X]}, "cell 1, line 1", True),
        ({"a.py": f"from b import X\n{USES_X}", "b.py": "Y = 1\nX = [1"}, "b.py, line 2", True),
        ({"a.py": "import b\ndef sarsa(): b.f()", "b.py": "def f(:"}, "b.py, line 1", True),
    ],
)
def test_the_first_failure_is_the_cause(load, files, words, broken):
    loaded = load(files)
    with pytest.raises((NameError, AttributeError)) as raised:
        loaded()
    cause = loaded.loader.cause(raised.value)
    assert words in cause.message and cause.is_syntax_error == broken


def test_a_plain_name_error_has_no_earlier_cause(load):
    loaded = load({"a.ipynb": ["Y = (", USES_X]})
    with pytest.raises(NameError) as raised:
        loaded()
    assert loaded.loader.cause(raised.value) is None
    frame = traceback.extract_tb(raised.tb)[-1]
    assert (frame.filename, frame.lineno, frame.line) == ("a.ipynb, cell 2", 2, "return X[0]")


def test_global_env(load):
    start = "import gymnasium\nenv = gymnasium.Env()\n"
    assert load({"a.py": start + "def sarsa(e): env.reset()"}).loader.report.global_envs == ["env"]
    assert load({"a.py": start + "def sarsa(env): env.reset()"}).loader.report.global_envs == []
