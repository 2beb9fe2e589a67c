"""A protection that the kernel offers, and that does not work, is passed over."""

import os
import subprocess
import sys
import threading

import pytest

from grader.sandbox import confinement
from grader.sandbox.host import Sandbox

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

# On 9p Landlock accepts a rule, and then ignores it. Here rules for one place are dropped.
CHOOSING = """
import os, struct, sys
from pathlib import Path
from grader.sandbox.confinement import landlock, libc, paths
from grader.sandbox.host import Sandbox

ineffective, exposed, hidden = sys.argv[1:]
call, trees = libc.call, paths.readable_trees

def faulty_call(name, *arguments):
    if name == "syscall" and arguments[0] == landlock._ADD_RULE:
        _, descriptor = struct.unpack("=Qi", arguments[3])
        if ineffective and ineffective in os.readlink(f"/proc/self/fd/{descriptor}"):
            return 0
    return call(name, *arguments)

libc.call = faulty_call
paths.readable_trees = lambda verdicts: [*trees(verdicts), *filter(None, [exposed])]
with Sandbox([Path(hidden)], start_method="spawn") as sandbox:
    print(sandbox.protection)
"""


@pytest.fixture
def choose(tmp_path):
    from grader.sandbox.confinement import landlock

    if not landlock.version():
        pytest.skip("needs Landlock")
    (tmp_path / "course" / "reference").mkdir(parents=True)
    (tmp_path / "course" / "reference" / "solution.py").write_text("x = 1", encoding="utf-8")
    (tmp_path / "temporary").mkdir()

    def run(kinds, ineffective="", exposed=""):
        command = [sys.executable, "-c", CHOOSING, ineffective, exposed, tmp_path / "course"]
        variables = {"GRADE_CONFINEMENT": kinds, "TMPDIR": str(tmp_path / "temporary")}
        return subprocess.check_output(command, env=os.environ | variables, text=True).strip()

    return run


@pytest.mark.parametrize("place", ["-packages", "grader/environments", "/temporary/"])
def test_landlock_is_passed_over_where_its_rules_have_no_effect(choose, place):
    assert choose("landlock,namespace", ineffective=place) == choose("namespace")


def test_landlock_is_passed_over_if_it_hides_nothing(choose, tmp_path):
    assert choose("landlock") == confinement.LANDLOCK
    assert choose("landlock", exposed=str(tmp_path)) == "None"


def test_the_trial_gives_the_same_choice_among_threads(choose, monkeypatch):
    monkeypatch.setenv("GRADE_CONFINEMENT", "landlock")
    chosen = []

    def open_sandbox():
        with Sandbox(start_method="spawn") as sandbox:
            chosen.append(sandbox.protection)

    thread = threading.Thread(target=open_sandbox)
    thread.start()
    thread.join()
    assert chosen == [choose("landlock")]
