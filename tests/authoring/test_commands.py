"""The commands that proofread a course before they start."""

import pytest


@pytest.mark.parametrize("command", [("audit",), ("release", "--out", "release")])
def test_a_slip_ends_with_status_2(example, command):
    example.edit("reference/boltzmann_q.py", "np.exp(", "rng.beta(1, 2) * np.exp(")
    assert "boltzmann_q.py, line 18" in example.run(*command, status=2)


@pytest.mark.parametrize("name", ["lesson.md", "hints.toml", "checks.py"])
def test_a_missing_file_stops_a_release(example, name):
    (example.root / "assignments/17-boltzmann-q" / name).unlink()
    assert f"{name} is missing" in example.run("release", "--out", "release", status=2)
    assert not (example.root / "release").exists()
