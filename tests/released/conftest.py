import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

RELEASE = Path(__file__).parent / "0.1.0"


@pytest.fixture(scope="session")
def grade():
    """Runs the command in a folder, and returns what it prints."""

    def grade(folder, *arguments, status=0):
        command = [sys.executable, "-X", "utf8", "-m", "grader", *map(str, arguments)]
        done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout if status < 2 else done.stderr

    return grade


@pytest.fixture
def unpack(tmp_path):
    """Unpacks one of the release's folders, and returns its path."""

    def unpack(name):
        shutil.unpack_archive(RELEASE / f"{name}.zip", tmp_path)
        return tmp_path / name

    return unpack


@pytest.fixture(scope="session")
def stored_json():
    return lambda name: json.loads((RELEASE / f"{name}.json").read_bytes())


@pytest.fixture(scope="session")
def assert_kept():
    """Asserts that every key of some old JSON is in the new, with the same value.

    Keys may be added. Those in `reworded` need only keep their type, and stay empty or not.
    """

    def assert_kept(old, new, reworded=(), place=()):
        if place and place[-1] in reworded:
            assert (type(new), bool(new)) == (type(old), bool(old)), place
        elif isinstance(old, dict):
            assert old.keys() <= new.keys(), place
            for key in old:
                assert_kept(old[key], new[key], reworded, (*place, key))
        elif isinstance(old, list):
            for index, pair in enumerate(zip(old, new, strict=True)):
                assert_kept(*pair, reworded, (*place, index))
        else:
            assert new == old, place

    return assert_kept
