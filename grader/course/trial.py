"""A trial as the engine sees it, with the whole of its exercise."""

from __future__ import annotations

from ..checks import Finding, Trial
from ..sandbox.calls import Runner
from .model import Exercise


class ExerciseTrial(Trial):
    """A trial whose exercise also has its checks, its costs and its course."""

    exercise: Exercise

    def __init__(self, exercise: Exercise, runner: Runner, seed: int, source: str = "") -> None:
        super().__init__(exercise, runner, seed, source)
        self.findings: dict[str, Finding] = {}  # of the checks that failed, by their names
