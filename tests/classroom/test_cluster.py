import json
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial

import pytest

from grader.classroom.grading.cluster import require_encryption
from grader.errors import InputError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers confine only on Linux")

DASK = [sys.executable, "-m", "dask"]
# Full marks only if the course that travelled to the worker cannot be read.
PEEKING = """
import glob

def double(x):
    return 0 if glob.glob({pattern!r}, recursive=True) else 2 * x

def square(x):
    return x * x
"""


@contextmanager
def cluster(folder, workers, *options):
    """A real scheduler and workers on loopback, outside the course's folder."""
    file, processes = folder / "scheduler.json", []
    shared = ["--host=127.0.0.1", "--no-dashboard", f"--scheduler-file={file}", *options]
    shared.append("--dashboard-address=127.0.0.1:0")
    commands = [["scheduler", "--port=0"]]
    commands += [["worker", "--no-nanny", "--nthreads=2", f"--local-directory={folder}"]] * workers
    try:
        for command in commands:
            log = subprocess.DEVNULL
            processes.append(subprocess.Popen([*DASK, *command, *shared], cwd=folder, stderr=log))
        while not (file.exists() and file.read_bytes().strip().endswith(b"}")):
            assert processes[0].poll() is None
            time.sleep(0.05)
        yield json.loads(file.read_bytes())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_marks_although_a_worker_is_killed(desk, tmp_path_factory):
    from distributed import Client

    remote = tmp_path_factory.mktemp("cluster")
    slow = desk.HALF.replace("return", "import time; time.sleep(0.02); return", 1)
    desk.hand_in({f"s{n:02}.py": slow if n % 2 else desk.RIGHT for n in range(30)})
    desk.hand_in({"peek.py": PEEKING.format(pattern=f"{remote}/**/sums.py"), "empty.py": ""})
    with cluster(remote, 2) as (address, workers):
        with Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        with desk.start(f"--scheduler={address}", "--seed=1") as process:
            while len(list(remote.rglob("sums.py"))) < 2:
                assert process.poll() is None, process.communicate()[0]
                time.sleep(0.02)
            workers[0].kill()
            output = process.communicate()[0]
        assert process.returncode == 0, output
        assert len(list(remote.rglob("sums.py"))) == 1  # the survivor has cleared its copy
    assert desk.scores()["peek"] == "10"
    desk.grade("--out=here", "--seed=1")
    assert desk.read("marks/gradebook.csv") == desk.read("here/gradebook.csv")
    assert desk.read("marks/reports/s01.html") == desk.read("here/reports/s01.html")


def test_a_worker_must_match_in_what_matters_and_its_own_packages_decide_regrades(
    desk, tmp_path_factory, monkeypatch
):
    theirs, ours = (tmp_path_factory.mktemp(name) / "site-packages" for name in ("theirs", "ours"))
    desk.install(theirs, "unrelated", "1.0")
    desk.install(ours, "extra", "1.0")
    monkeypatch.setenv("PYTHONPATH", str(theirs))
    monkeypatch.syspath_prepend(ours)
    desk.hand_in({"s1.py": "def double(x):\n    import extra\n    return 2 * x\n"})
    with cluster(tmp_path_factory.mktemp("cluster"), 1) as (address, _):
        grade = partial(desk.grade, f"--scheduler={address}")
        assert [grade()["graded_now"] for _ in range(2)] == [1, 0]

        desk.declare("extra")
        assert re.search("worker at .* lacks .*: extra", grade(code=2))
        desk.install(theirs, "extra", "2.0")
        assert "has extra 2.0 (here 1.0)" in grade(code=2)

        desk.declare()
        [move] = grade()["moved"]
    assert (move["before"], move["after"], move["cause"]) == (0, 4, "extra 2.0 installed")


def test_dasks_own_tls_settings(desk, tmp_path_factory, monkeypatch):
    pytest.importorskip("cryptography")
    from distributed import Security

    remote, security = tmp_path_factory.mktemp("cluster"), Security.temporary()
    (remote / "all.pem").write_text(security.tls_client_cert + security.tls_client_key, "ascii")
    for setting in ("CA_FILE", "SCHEDULER__CERT", "WORKER__CERT", "CLIENT__CERT"):
        monkeypatch.setenv(f"DASK_DISTRIBUTED__COMM__TLS__{setting}", str(remote / "all.pem"))
    desk.hand_in({"s1.py": desk.HALF})
    with cluster(remote, 1, "--protocol=tls") as (address, _):
        assert address.startswith("tls://")
        with desk.start(f"--scheduler={address}") as process:
            output = process.communicate()[0]
    assert process.returncode == 0, output
    assert desk.scores() == {"s1": "4"}


@pytest.mark.parametrize(
    "address", ["tcp://192.0.2.1:8786", "example.org:8786", "tcp://[::", "ws://a"]
)
def test_an_unencrypted_address_beyond_this_machine_is_refused(address):
    with pytest.raises(InputError, match="--unencrypted"):
        require_encryption(address)


@pytest.mark.parametrize(
    "address", ["tls://example.org:1", "localhost:1", "tcp://[::1]:1", "127.0.0.1:1"]
)
def test_tls_and_the_loopback_address_are_taken(address):
    assert require_encryption(address) is None


def test_a_cluster_marks_numeric_questions(desk, tmp_path_factory):
    question = 'format = 1\n[four]\npoints = 1\nprompt = "Twice 2?"\nanswer = 4\n'
    desk.write("assignments/hw1/questions.toml", question)
    desk.hand_in({"ana/sums.py": desk.RIGHT, "ana/answers.md": "four: 8/2"})
    with cluster(tmp_path_factory.mktemp("cluster"), 1) as (address, _):
        desk.grade("--scheduler", address)
    assert desk.scores() == {"ana": "11"}
