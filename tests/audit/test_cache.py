"""A second audit repeats only what a change could alter."""

import json

import pytest
from click.testing import CliRunner

from grader.audit import running
from grader.cli import main
from grader.course import load_course

SUMS = "reference/sums.py"
MISTAKES = "reference/mistakes/sums.toml"


@pytest.fixture
def audit(walker, monkeypatch):
    """Runs an audit, and returns its report with the exercises that it worked on."""
    worked, perform = set(), running._perform

    def noting(tasks, number):
        worked.update(exercise.name for exercise in tasks[number][2].exercises)
        return perform(tasks, number)

    def run(*options):
        worked.clear()
        load_course.cache_clear()
        parts = ["--part", "reference", "--part", "mistakes"]
        done = CliRunner().invoke(
            main, ["audit", "--quick", "--json", "--jobs=1", *parts, *options]
        )
        return json.loads(done.stdout), set(worked)

    monkeypatch.setattr(running, "_perform", noting)
    return run


def test_only_the_changed_exercise_is_audited_again(audit, walker):
    first, worked = audit()
    assert first["passed"] and worked == {"weighted", "mean_reward"}
    second, worked = audit()
    assert (second["parts"], second["seed"], worked) == (first["parts"], first["seed"], set())
    for file, old, new in [
        (SUMS, "total = 0.0", "total = 0"),
        (MISTAKES, "[no-weights]", "[no-weights]\ncost = 0.2"),
        ("assignments/01-sums/checks.py", "(1, 3)", "(1, 4)"),
    ]:
        walker.edit(file, old, new)
        assert audit()[1] == {"weighted"}


def test_a_failure_is_found_after_a_pass_and_is_never_reused(audit, walker):
    assert audit()[0]["passed"]
    walker.edit("assignments/01-sums/checks.py", "rng.uniform(2, 5)", "1.0")
    for _ in range(2):
        report, worked = audit()
        assert (report["passed"], worked) == (False, {"weighted"})


def test_another_seed_a_damaged_cache_and_again_each_repeat_all(audit, tmp_path):
    everything = audit("--seed=1")[1]
    assert audit("--seed=2")[1] == audit("--again")[1] == everything
    (tmp_path / ".grade/audit.json").write_text('{"format": 1, "entries": {"a": 3}}')
    assert audit()[1] == everything
