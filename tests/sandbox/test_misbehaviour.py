"""Each test is a submission with an expected verdict."""

import sys

import pytest

from grader.sandbox import limits
from grader.sandbox.calls import Call
from grader.sandbox.host import Sandbox

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")

STOPPED = [
    ("while True: pass", "did not finish", True),
    ("while True: print('again')", "kept printing", True),
    pytest.param("sum(range(10**14))", "did not finish", True, marks=posix),
    ("f()", "recursion", True),
    ("import sys; sys.exit(0)", "sys.exit", True),
    ("exit()", "exit()", True),
    ("import os; os._exit(3)", "os._exit(3)", False),
    pytest.param("import ctypes; ctypes.string_at(0)", "segmentation fault", True, marks=posix),
    pytest.param("x = [bytes(10**8) for _ in range(99)]", "out of memory", True, marks=linux),
]


@pytest.mark.parametrize(("line", "cause", "is_located"), STOPPED)
def test_the_cause_and_the_line_are_named(sandbox, call, line, cause, is_located):
    fault = call(sandbox, f"def f():\n    {line}", seconds=0.2).fault
    assert fault.kind == "stopped"
    assert cause in fault.message
    assert len(fault.message) < 500
    if is_located:
        assert "answer.py, line 2, in f" in fault.message
        assert line in fault.message


@pytest.mark.parametrize("method", [None, "spawn"])
def test_a_bare_except_does_not_outlast_the_limit(program, method):
    source = """
        def f(n):
            print("got", n)
            while n:
                try:
                    while True: pass
                except: pass
            return 7
    """
    with Sandbox(start_method=method) as sandbox, sandbox.open(program(source)) as runner:
        first, second = runner.run([Call((n,), 0) for n in (0, 1, 0)], 0.2)
        assert first.value == 7
        assert "line 5" in second.fault.message
        assert runner.output == "got 0\ngot 1\n"
        assert runner.run([Call((0,), 0)], 1) == [second]


@linux
def test_a_blocked_child_is_ended(sandbox, call, monkeypatch):
    monkeypatch.setattr(limits, "ASLEEP_SECONDS", 0.2)
    fault = call(sandbox, "def f():\n    import threading; threading.Event().wait()").fault
    assert "waiting for something" in fault.message
    assert "line 2" in fault.message


@linux
def test_memory_filled_in_small_pieces_is_named(call, monkeypatch):
    monkeypatch.setattr(limits, "MEMORY", 40 * limits.MB)
    with Sandbox() as sandbox:
        fault = call(sandbox, "kept = []\ndef f():\n    while True: kept.append([0.5])").fault
    assert "out of memory" in fault.message


def test_an_exception_shows_only_the_students_frames(sandbox, program):
    source = """
        import numpy as np
        def g(n):
            return np.stack([np.zeros(1), np.zeros(n)])
        def f(n):
            return g(n)
    """
    with sandbox.open(program(source)) as runner:
        (outcome,) = runner.run([Call((2,), 0), Call((1,), 0)], 5)
        assert runner.run([Call((1,), 0)], 5)[0].value == [[0], [0]]
    assert (outcome.fault.kind, outcome.fault.function) == ("exception", "g")
    first, *frames = outcome.fault.message.splitlines()
    assert first.startswith("ValueError: ")
    assert frames[::2] == ["  answer.py, line 5, in f", "  answer.py, line 3, in g"]


def test_a_stub_is_named(sandbox, call):
    fault = call(sandbox, "def g():\n    raise NotImplementedError\ndef f():\n    return g()").fault
    assert (fault.kind, fault.function) == ("not_implemented", "g")


def test_an_earlier_failure_takes_the_place_of_a_name_error(sandbox, call):
    fault = call(sandbox, "RATE = 1 / 0\ndef f():\n    return RATE").fault
    assert "ZeroDivisionError" in fault.message
    assert "NameError" not in fault.message


def test_input_fails_with_a_plain_cause(sandbox, call):
    assert "nobody is there" in call(sandbox, "def f():\n    return input()").fault.message


@pytest.mark.parametrize("line", ["sum(range(10**14))", "bytes(10**12)", "os._exit(1)"])
def test_a_set_up_line_that_stops_the_child_is_skipped(sandbox, program, monkeypatch, line):
    monkeypatch.setattr(limits, "GRACE_SECONDS", 0.1)
    starts = []
    start = sandbox._start_child
    monkeypatch.setattr(sandbox, "_start_child", lambda *how: starts.append(1) or start(*how))
    source = f"import os\ntable = [1]\ntable[0] = {line}\ndef f():\n    return table"
    for _ in range(2):
        with sandbox.open(program(source)) as runner:
            assert runner.run([Call((), 0)], 5)[0].value == [1]
            assert sum("line 3" in note and "skipped" in note for note in runner.notes) == 1
    assert len(starts) == 3


def test_output_keeps_its_start_and_end(sandbox, program):
    with sandbox.open(program("def f():\n    for i in range(50_000): print('é', i)")) as runner:
        assert runner.run([Call((), 0)], 10)[0].fault is None
    assert runner.output.startswith("é 0\né 1\n")
    assert runner.output.endswith("é 49999\n")
    assert len(runner.output) < 5_000


def test_plots_bars_pauses_and_warnings_cost_nothing(sandbox, call):
    source = """
        import time, warnings
        import gym, numpy as np
        from gym.spaces import Discrete
        from tqdm.auto import tqdm, trange
        def f():
            import matplotlib, os
            matplotlib.use("TkAgg")
            import matplotlib.pyplot as plt
            total = 0
            for i in tqdm(range(3), desc="episodes"):
                for j in trange(2):
                    total += plt.hist([1, 2, 2], bins=2)[0][0]
                    plt.pause(1000); time.sleep(1000); warnings.warn("hm")
                plt.savefig("curve.png"); plt.show()
            assert os.path.getsize("curve.png") > 1000 and not plt.get_fignums()
            with tqdm(total=4) as bar:
                while bar.n < bar.total:
                    bar.update(); bar.set_description("x"); tqdm.write("y")
                    total += 1
            return [total, isinstance(Discrete(2), gym.Space)]
    """
    outcome = call(sandbox, source)
    assert (outcome.fault, outcome.value) == (None, [10, 1])


def test_data_files_are_in_a_folder_that_the_next_child_finds_empty(sandbox, program, call):
    source = """
        import os
        def f():
            number = int(open("data/n.txt").read())
            for _ in range(50):
                os.mkdir("d"); open("x", "w").close(); os.chdir("d")
            os.mkdir("locked", 0)
            return number
    """
    with sandbox.open(program(source, **{"data/n.txt": b"5"})) as runner:
        outcome = runner.run([Call((), 0)], 5)[0]
    assert outcome.value == 5 or "wrote more than" in outcome.fault.message  # locked: unmeasurable
    assert call(sandbox, "import os\ndef f():\n    return len(os.listdir())").value == 1  # itself


def test_many_files_are_stopped(sandbox, call, monkeypatch):
    monkeypatch.setattr(limits, "SCRATCH_ENTRIES", 50)
    source = "def f():\n    for n in range(10**9): open(str(n), 'w').close()"
    assert "wrote more than" in call(sandbox, source).fault.message


@posix
def test_a_huge_file_is_refused(sandbox, call):
    source = "def f():\n    with open('x', 'wb') as x: x.seek(10**9); x.write(b'1')"
    assert "larger than" in call(sandbox, source).fault.message


FORGER = """
    import os
    def f(data, times, padding):
        for descriptor in range(3, 64):
            try:
                for _ in range(times):
                    os.write(descriptor, data)
            except OSError:
                pass
        while True: pass
"""


@pytest.mark.parametrize(
    ("data", "times"),
    [
        (b"[", 1),
        (b"[\xff\n", 1),
        (b"[" * 100_000 + b"\n", 1),
        (b"x" * 2**16, 200),
        (b'["failed","the grader is broken"]\n', 1),
        (b'["outcome",{"value":1}]\n', 1),
        (b'["output",["",0]]\n', 10**9),
    ],
    ids=["cut", "bytes", "deep", "huge", "blame", "fields", "flood"],
)
def test_a_forged_reply_is_a_fault(sandbox, call, data, times):
    assert call(sandbox, FORGER, data, times, None, seconds=0.1).fault.kind == "stopped"


def test_a_child_that_never_reads_does_not_block_the_judge(sandbox, program):
    reply = b'["outcome",{"value":1,"log":[],"same_seed":false,"modified":[],"fault":null}]\n'
    with sandbox.open(program(FORGER)) as runner:
        assert runner.run([Call((reply, 1, None), 0)], 1)[0].value == 1
        assert runner.run([Call((b"", 0, bytes(10**6)), 0)], 0.1)[0].fault.kind == "stopped"


def test_the_submissions_own_data_files_do_not_count_as_written(sandbox, program, monkeypatch):
    monkeypatch.setattr(limits, "SCRATCH_ENTRIES", 5)
    data = {f"runs/{n}/returns.txt": b"1" for n in range(10)}
    source = "import os\ndef f():\n    open('runs/0/returns.txt'); return len(os.listdir('runs'))"
    with sandbox.open(program(source, **data)) as runner:
        assert runner.run([Call((), 0)], 5)[0].value == 10
