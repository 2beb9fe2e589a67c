import pytest

from grader.sandbox.calls import Call
from grader.sandbox.host import Sandbox
from grader.sandbox.traces import leaves_no_trace

PID = "import os\ndef f(): return os.getpid()"
PLAIN = "import numpy as np\nseen = set()\ndef f():\n    print('plain')\n    return np.ones(2)"
WITNESS = """
import os, sys, threading
import numpy as np
DRAWN = np.random.rand()
def f():
    return [np.float64(1) / 0, np.argmax([0, 1]), sys.getrecursionlimit(), len(os.listdir()),
            threading.active_count(), len(np.array2string(np.ones(1) / 3)), DRAWN,
            np.zeros(70_000_000).size]
"""
MEDDLERS = [
    "import numpy as np\ndef f(): np.random.rand()",
    "import numpy as np\nkept = []\ndef f(): kept.extend([kept, np.zeros(70_000_000)])",
    "import numpy as np\ndef g():\n    with np.errstate(all='raise'): yield\n"
    "def f():\n    a, b = g(), g()\n    next(a), next(b), list(a), list(b)",
    "import numpy as np\ndef f(): np.seterr(all='raise')",
    "from numpy import seterr as calm\ndef f(): calm(all='raise')",
    "from numpy import *\ndef f(): set_printoptions(precision=1)",
    "import numpy as np\ndef f(): np.argmax = len",
    "import numpy as np\ndef f(): del np.argmax",
    "import numpy as np\ndef f(): (lambda: setattr(np, 'argmax', len))()",
    "import numpy as np\ndef f(): np.__dict__['argmax'] = len",
    "import numpy as np\ndef f(): np.save('cache', [1])",
    "def f(): open('log.txt', 'w').close()",
    "def f():\n    import warnings\n    warnings.simplefilter('error')",
    "import sys\ndef f(): sys.setrecursionlimit(500)",
    "import threading\ndef f(): threading.Timer(60, print).start()",
]


def in_turn(sandbox, programs):
    """The outcome and the printed text of each, and how many children it took."""
    with pytest.MonkeyPatch.context() as patch:
        started, start = [], sandbox._start_child
        patch.setattr(sandbox, "_start_child", lambda: started.append(1) or start())
        found = []
        with sandbox.sitting() as sitting:
            for program in programs:
                with sitting.open(program) as runner:
                    found.append((*runner.run([Call((), 0)], 0.5), runner.output))
    return found, len(started)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_plain_functions_share_a_child_but_no_names_or_output(program, method):
    sources = [PLAIN, "def f(): return 1", "def f(): return seen"]
    with Sandbox(start_method=method) as sandbox:
        found, children = in_turn(sandbox, map(program, sources))
    assert children == 1
    assert [output for _, output in found] == ["plain\n", "", ""]
    assert found[1][0].value == 1
    assert "NameError" in found[2][0].fault.message


@pytest.mark.parametrize("meddler", MEDDLERS)
def test_what_one_function_changes_does_not_reach_the_next(sandbox, program, call, meddler):
    alone = call(sandbox, WITNESS)
    (first, after), _ = in_turn(sandbox, [program(meddler), program(WITNESS)])
    assert not first[0].fault and not alone.fault
    assert after[0] == alone


@pytest.mark.parametrize(
    "source",
    [
        "def f(): return 1 / 0",
        "def f():\n    while True: pass",
        "import numpy as np\nkept = []\ndef f(): kept.append(np.ones(20_000_000))",
    ],
)
def test_a_child_that_raised_hung_or_grew_is_not_used_again(sandbox, program, source):
    assert leaves_no_trace(program(source))
    found, children = in_turn(sandbox, [program(source), program("def f(): return 1")])
    assert children == 2
    assert found[1][0].value == 1


def test_a_later_function_gets_its_data_and_its_limits(sandbox, program):
    reader = program("def f(): return int(open('n.txt').read())", **{"n.txt": b"5"})
    endless = program("def f():\n    while True: pass")
    found, children = in_turn(sandbox, [program(PLAIN), reader, program(PLAIN), endless])
    assert children == 2
    assert found[1][0].value == 5
    assert "did not finish" in found[3][0].fault.message
    assert "line 2" in found[3][0].fault.message


def test_two_sittings_never_share_a_child(sandbox, program):
    pids = set()
    for _ in range(2):
        found, children = in_turn(sandbox, [program(PLAIN), program(PID)])
        pids.add(found[1][0].value)
        assert children == 1
    assert len(pids) == 2
