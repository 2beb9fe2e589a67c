"""Each promise is tried under each protection, and with none to show that the attempt is real."""

import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from grader.sandbox import confinement
from grader.sandbox.calls import Call
from grader.sandbox.host import Sandbox
from grader.sandbox.settings import PACKAGE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

# File modes cannot protect a checkout, since the course surrounds the package. So
# test_unprivileged_user.py runs this file again, on an installed copy, for that protection.
TESTED = os.environ.get("GRADE_TEST_PROTECTIONS", "landlock,namespace").split(",")

ATTEMPT = """
    import ctypes, fcntl, os, resource, socket, subprocess
    def f(secret, library, port, pid):
        try:
            {}
        except OSError:
            return 0
        return 1
"""
ATTEMPTS = {
    "read a submission": "open(secret).read()",
    "list the submissions": "os.listdir(os.path.dirname(secret))",
    "read a course among the libraries": "open(library + '/course/solution.py').read()",
    "read through a link": "os.symlink(secret, 'link'); open('link').read()",
    "write outside": "open(secret + '.new', 'w').close()",
    "write to a library": "open(library + '/visible.py', 'a').close()",
    "truncate a library": "os.open(library + '/empty.py', os.O_RDONLY | os.O_TRUNC)",
    "change a mode": "os.chmod(library + '/visible.py', 0o644)",
    "change a time": "os.utime(library + '/visible.py')",
    "read another's environment": "open(f'/proc/{pid}/environ').read()",
    "connect": "socket.create_connection(('127.0.0.1', port)).close()",
    "open a Unix socket": "socket.socket(socket.AF_UNIX).close()",
    "signal": "os.kill(pid, 0)",
    "have signals sent": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
    "inspect limits": "resource.prlimit(pid, resource.RLIMIT_CORE)",
    "slow another down": "os.setpriority(os.PRIO_PROCESS, pid, 19)",
    "fork": "os.waitpid(os.fork() or os._exit(0), 0)",
    "run a program": "subprocess.run(['/bin/true'])",
    "hold memory in a file": "os.memfd_create('x')",
}


@pytest.fixture(scope="module")
def world():
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as server,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander,
    ):
        root = Path(folder)
        root.chmod(0o755)
        library, private = root / "site-packages", root / "submissions"
        library.mkdir()
        hidden = [library / "course", private]
        for path in hidden:
            path.mkdir(0o700)
            (path / "solution.py").write_text("ANSWER = 42", encoding="utf-8")
        (library / "visible.py").write_text("VALUE = 5", encoding="utf-8")
        (library / "empty.py").touch()
        port = server.getsockname()[1]
        arguments = (str(private / "solution.py"), str(library), port, bystander.pid)
        yield SimpleNamespace(library=library, hidden=hidden, arguments=arguments)
        bystander.communicate(b"\n")


def make(world, kind):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(world.library)
        patch.setenv("GRADE_CONFINEMENT", kind)
        patch.setenv("SECRET_SEED", "1")
        return Sandbox(world.hidden)


@pytest.fixture(scope="module", params=TESTED)
def confined(request, world):
    with make(world, request.param) as sandbox:
        if sandbox.protection is None and request.param != "user":
            pytest.skip("this machine does not offer it")
        assert sandbox.protection == confinement.KINDS[request.param]
        yield sandbox


@pytest.fixture(scope="module")
def unconfined(world):
    with make(world, "none") as sandbox:
        assert sandbox.protection is None
        yield sandbox


@pytest.mark.parametrize("name", ATTEMPTS)
def test_the_attempt_succeeds_unconfined(unconfined, world, call, name):
    assert call(unconfined, ATTEMPT.format(ATTEMPTS[name]), *world.arguments).value == 1


@pytest.mark.parametrize("name", ATTEMPTS)
def test_the_attempt_fails_confined(confined, world, call, name):
    assert call(confined, ATTEMPT.format(ATTEMPTS[name]), *world.arguments).value == 0


def test_the_built_in_reference_is_unreadable(confined, unconfined, call):
    package = Path(PACKAGE)
    copies = [package.parent, *(Path(entry, "grader/builtin") for entry in sys.path if entry)]
    files = [str(file) for copy in copies for file in copy.glob("reference/*.py")]
    source = """
        def f(files):
            read = 0
            for file in files:
                try: read += bool(open(file))
                except OSError: pass
            return read
    """
    assert call(unconfined, source, files).value == len(files) > 0
    assert call(confined, source, files).value == 0


def test_one_child_cannot_read_anothers_files(confined, unconfined, program, call):
    owner = program(
        "import os\ndef f():\n    print(os.path.abspath('n.txt'), end='')", **{"n.txt": b"1"}
    )
    for sandbox, expected in ((unconfined, 1), (confined, None)):
        with sandbox.open(owner) as runner:
            runner.run([Call((), 0)], 5)
            thief = "def f(path):\n    return int(open(path).read())"
            assert call(sandbox, thief, runner.output).value == expected


def test_the_child_has_no_root_and_none_of_the_graders_variables(confined, call):
    source = "import os\ndef f():\n    return [os.geteuid() == 0, 'SECRET_SEED' in os.environ]"
    assert call(confined, source).value == [0, 0]


def test_libraries_threads_and_the_scratch_folder_work(confined, call):
    source = """
        def f():
            import sqlite3, tempfile, visible
            from concurrent.futures import ThreadPoolExecutor
            import numpy.fft
            from grader.environments import textbook
            with tempfile.TemporaryFile() as file:
                file.write(b"x")
            return ThreadPoolExecutor(2).submit(lambda: visible.VALUE).result()
    """
    outcome = call(confined, source)
    assert (outcome.fault, outcome.value) == (None, 5)


@pytest.mark.parametrize(
    "line",
    [
        "os.kill(os.getpid(), signal.SIGKILL)",
        "signal.raise_signal(signal.SIGKILL)",
        "signal.pthread_kill(threading.get_ident(), signal.SIGKILL)",
        "resource.setrlimit(resource.RLIMIT_CPU, (0, 0))",
    ],
)
def test_a_child_cannot_bring_a_sigkill_on_itself(confined, call, line):
    source = f"""
        import os, resource, signal, threading
        def f():
            try:
                {line}
            except (OSError, ValueError):
                return 1
    """
    outcome = call(confined, source)
    assert (outcome.fault, outcome.value) == (None, 1)


def test_a_child_may_send_itself_other_signals_and_read_its_limits(confined, call):
    source = """
        import os, resource, signal
        def f():
            seen = []
            signal.signal(signal.SIGUSR2, lambda *_: seen.append(1))
            os.kill(os.getpid(), signal.SIGUSR2)
            signal.raise_signal(signal.SIGUSR2)
            resource.getrlimit(resource.RLIMIT_CPU)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            return len(seen)
    """
    assert call(confined, source).value == 2


def test_file_modes_are_not_called_protection_when_they_hide_nothing(monkeypatch):
    monkeypatch.setenv("GRADE_CONFINEMENT", "user")
    with Sandbox([Path(os.__file__)], start_method="spawn") as sandbox:
        assert sandbox.protection is None
