import multiprocessing
import os
import pickle
import subprocess
import sys
import time

import psutil
import pytest

from grader.sandbox.calls import Call
from grader.sandbox.host import Sandbox, SandboxError

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
DOUBLE = "def f(n):\n    return 2 * n"


def test_the_server_can_start_before_any_numerical_library_is_loaded():
    source = (
        "import sys, grader.sandbox.host;"
        "sys.exit(bool({'numpy', 'gymnasium', 'psutil'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", source]).returncode == 0


@linux
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_workers_share_a_sandbox(call):
    context = multiprocessing.get_context("fork")
    results = context.SimpleQueue()
    with Sandbox(start_method="fork") as sandbox:
        assert call(sandbox, DOUBLE, 1).value == 2
        workers = [
            context.Process(target=lambda n=n: results.put(call(sandbox, DOUBLE, n).value))
            for n in (2, 3)
        ]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
            assert worker.exitcode == 0
        assert {results.get(), results.get()} == {4, 6}
        assert call(sandbox, DOUBLE, 4).value == 8


def test_a_spawning_sandbox_can_be_sent_to_a_worker(call, monkeypatch):
    monkeypatch.setenv("GRADE_START_METHOD", "spawn")
    with Sandbox() as sandbox:
        pickle.loads(pickle.dumps(sandbox)).close()
        assert call(pickle.loads(pickle.dumps(sandbox)), DOUBLE, 2).value == 4


def test_children_share_no_state(sandbox, program):
    counter = program(
        "import math\ndef f():\n    math.n = getattr(math, 'n', 0) + 1\n    return math.n"
    )
    with sandbox.open(counter) as first, sandbox.open(counter) as second:
        assert [o.value for o in first.run([Call((), 0)] * 2, 5)] == [1, 2]
        assert second.run([Call((), 0)], 5)[0].value == 1


@linux
def test_a_child_that_cannot_confine_itself_is_the_graders_error(call, monkeypatch):
    from grader.sandbox.confinement import landlock

    if not landlock.version():
        pytest.skip("needs Landlock")
    with Sandbox(start_method="fork") as sandbox:
        assert call(sandbox, DOUBLE, 1).value == 2
        (scratch,) = os.scandir(sandbox._settings.folder)
        os.rmdir(scratch)
        with pytest.raises(SandboxError):
            call(sandbox, DOUBLE, 1)


@linux
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_nothing_outlives_a_killed_grader(method, tmp_path):
    source = f"""if True:
        from grader.sandbox.calls import Call
        from grader.sandbox.host import Sandbox
        from grader.submission import Submission
        answer = Submission({{"a.py": b"def f():\\n  while 1: pass"}}, {{"f": "a"}}).find("f")
        with Sandbox(start_method="{method}") as sandbox, sandbox.open(answer.program) as runner:
            print(flush=True)
            runner.run([Call((), 0)], 60)
    """
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        [sys.executable, "-c", source], stdout=subprocess.PIPE, env=environment
    ) as grader:
        grader.stdout.readline()
        family = psutil.Process(grader.pid).children(recursive=True)
        grader.kill()
    assert family

    def is_running(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 30
    while any(map(is_running, family)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(is_running, family))
