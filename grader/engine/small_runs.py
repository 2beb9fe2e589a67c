"""The small runs on which wrong code can show what it gets right."""

from __future__ import annotations

from ..checks import Scenario
from ..checks.cases import episodes_of
from ..checks.recipes.simpler import simpler_scenarios
from ..checks.runs import Run
from ..course.trial import ExerciseTrial
from .answer_key import AnswerKey

USUAL = "on small cases"
MAX_RUNS = 14  # of each batch, whose cases come smallest first
MAX_STEPS = 60  # of a small run, resets included
ONE_STEP = 2  # entries in the log: a reset and an action


def small_runs(
    trial: ExerciseTrial, key: AnswerKey, scenario: Scenario, batches: int = 1
) -> dict[str, list[Run]]:
    """Return the scenario's small runs, as it is and in each simpler setting.

    Each label completes "It is right ...".
    """

    def runs_of(each: Scenario) -> list[Run]:
        runs = trial.all_runs([each], range(batches))
        return [run for run in runs if is_small(run) and run.number < MAX_RUNS]

    usual = runs_of(scenario)
    groups = {USUAL: usual}
    if usual and usual[0].plays:
        groups["for a single step"] = [run for run in usual if len(run.outcome.log) == ONE_STEP]
        groups["for a single episode"] = [r for r in usual if episodes_of(r.case) == 1]
    elif usual:
        groups["for the smallest input"] = [run for run in usual if run.number == 0]
    if key.answers_every_case:
        for words, simpler in simpler_scenarios(scenario, trial.exercise.parameters).items():
            groups[words] = runs_of(simpler)
    return groups


def is_small(run: Run) -> bool:
    """Return whether the run is short enough to replay for every known mistake."""
    return not run.scenario.long and len(run.outcome.log) <= MAX_STEPS
