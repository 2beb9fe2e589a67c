"""The usual checks of a learning loop, so that an author states only what is special."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any, Literal, get_args

from ...errors import suggestion
from ...parameters import Names
from ...sandbox.calls import Driver
from .. import horizon
from ..actions import Actions
from ..base import Check
from ..cases import Case, Results, Scenario
from ..convergence import Converges
from ..endings import Endings
from ..replay import Replay
from .worlds import Worlds

Acts = Literal["by policy", "greedily", "by preference"]
Truncation = Literal["never", "bootstraps", "draws"]

UPDATE, ENDING, TRUNCATION, ACTIONS = "update rule", "end of episode", "truncation", "action choice"
# The CPU limit of a scenario of a thousand steps. It is 100 times what the slowest style needs.
MEDIUM_RUN_SECONDS = 20.0


def learning_checks(
    *convergence: Converges,
    acts: Acts = "by policy",
    truncation: Truncation = "never",
    worlds: Worlds | None = None,
    more: Sequence[Scenario] = (),
    ratio_steps: int | None = None,
    names: Names | None = None,
    driver: Driver | None = None,
    results: Results = (),
) -> list[Check]:
    """Return the checks of update rule, end of episode, truncation, actions and `convergence`.

    `acts`: by a given policy, (epsilon-)greedily on the estimates, or by learned probabilities
    with no ties, as a softmax's. `truncation`: whether episodes are ever truncated, and whether
    an action is then drawn that is never taken. `more` are further scenarios of the update rule.
    `ratio_steps`: for a method with importance ratios, the steps that an episode needs to have one.
    `names`, `driver` and `results` go to every `Scenario`.
    """
    require_option("acts", acts, get_args(Acts))
    require_option("truncation", truncation, get_args(Truncation))
    worlds = worlds or Worlds()
    tiny = Scenario("tiny runs", worlds.tiny)
    sure = [Scenario("sure actions", worlds.greedy)]
    if acts == "greedily":
        sure.append(Scenario("tied values", worlds.ties))
    many = Scenario("many episodes", worlds.many_episodes, MEDIUM_RUN_SECONDS)
    long = Scenario("a long episode", worlds.long_episode, MEDIUM_RUN_SECONDS, needs=ENDING)
    varied = Scenario("varied runs", worlds.varied, MEDIUM_RUN_SECONDS)
    aliased = Scenario("aliased endings", worlds.aliased)
    cases = worlds.always_exploring if acts == "greedily" else worlds.thousands_of_episodes
    thousands = long_run("thousands of episodes", cases, needs=UPDATE)
    far = [thousands]
    if ratio_steps:
        far.append(long_run("a rare action", partial(worlds.rare_action, steps=ratio_steps)))
    checks: list[Check] = [
        Replay(UPDATE, [tiny, varied, *sure, many, *more, *far], weight=2),
        Endings(ENDING, [aliased, long], worlds.long_episode, needs=[UPDATE]),
    ]
    drawn = [*sure, many, long]
    if truncation != "never":
        checks.append(Replay(TRUNCATION, [Scenario("truncated", worlds.truncated)], needs=[UPDATE]))
    if truncation == "draws":
        drawn.append(Scenario("last draws", worlds.last_draws, needs=TRUNCATION))
    if acts == "by policy":  # first, so that no run which happens to fit waters its evidence down
        drawn.insert(0, Scenario("opposite policies", worlds.opposite_policies))
    drawn.append(thousands)
    diagnostic = []
    if acts == "greedily":
        diagnostic.append(
            Scenario("a middling epsilon", worlds.middling_epsilon, MEDIUM_RUN_SECONDS)
        )
        drawn.append(long_run("no exploring", worlds.never_exploring))
    learned = acts != "by policy"
    checks.append(
        Actions(
            ACTIONS,
            drawn,
            needs=[UPDATE] if learned else [],
            ties=acts == "greedily",
            learned=learned,
            diagnostic=diagnostic,
        )
    )
    checks += waiting_for([UPDATE, ACTIONS], convergence)
    return with_call_options(checks, names, driver, results)


def long_run(name: str, cases: Callable[[Random], Iterable[Case]], **options: Any) -> Scenario:
    """Return a scenario that goes to the horizon. It belongs after a check's other scenarios."""
    return Scenario(name, cases, horizon.SECONDS, long=True, **options)


def waiting_for(needs: Sequence[str], checks: Sequence[Check]) -> list[Check]:
    """Return copies of the checks that have these needs too. Other exercises may share them."""
    copies = [copy(check) for check in checks]
    for check in copies:
        # Anything but a check with a list of needs is left for `validate` to report.
        if isinstance(check, Check) and isinstance(check.needs, list | tuple):
            check.needs = [*needs, *(name for name in check.needs if name not in needs)]
    return copies


def with_call_options(
    checks: list[Check], names: Names | None, driver: Driver | None, results: Results
) -> list[Check]:
    """Give these settings to each scenario of a recipe's checks, unless it has its own."""
    if names is not None and not (
        isinstance(names, Mapping) and all(isinstance(x, str) for x in (*names, *names.values()))
    ):
        raise TypeError('names: expected a dict such as {"explore": "epsilon"}')

    def changed(scenario: Scenario) -> Scenario:
        return replace(
            scenario,
            names={**(names or {}), **scenario.names},
            driver=scenario.driver or driver,
            results=scenario.results or results,
        )

    for check in checks if names or driver or results else ():
        if isinstance(check, Check):  # anything else is left for `validate` to report
            check.change_scenarios(changed)
    return checks


def require_option(name: str, value: str, options: Sequence[str]) -> None:
    """Raise `ValueError` for a misspelt option, which would choose other checks unnoticed."""
    if value not in options:
        raise ValueError(f"{name}: {value!r} is no option.{suggestion(str(value), options)}")
