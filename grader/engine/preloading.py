"""Loads PyTorch ahead of the answers that need it, and for no others."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module

from .. import system
from ..course import Exercise
from ..sandbox import pytorch
from ..sandbox.host import Sandbox
from ..submission import Submission


def needs_torch(exercises: Iterable[Exercise], submission: Submission) -> bool:
    """Return whether any of these exercises has an answer that will run with PyTorch."""
    return any(
        (answer := submission.find(exercise.name))
        and answer.started
        and not answer.problem
        and exercise.prepared(answer.program).uses_torch
        and not exercise.assignment.missing_packages()
        for exercise in exercises
    )


def workers_are_forked(jobs: int | None) -> bool:
    """Return whether there will be workers, and they will inherit what is imported now."""
    return system.pool_size(jobs) > 1 and system.start_method() == "fork"


def preload_torch(sandbox: Sandbox, jobs: int | None) -> None:
    """Load it in the sandbox, and meanwhile here if that saves each worker its own import."""
    sandbox.expect_torch()
    if workers_are_forked(jobs):
        with suppress(Exception):  # each exercise that needs it will report why it fails
            import_module(pytorch.NAME)
