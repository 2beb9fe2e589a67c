"""The usual checks of a learning loop, so that an author states only what is special."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, get_args

from ...errors import suggestion
from ..actions import Actions
from ..base import Check
from ..cases import Scenario
from ..convergence import Converges
from ..endings import Endings
from ..replay import Replay
from .worlds import Worlds

Acts = Literal["by policy", "greedily", "by preference"]

UPDATE, ENDING, TRUNCATION, ACTIONS = "update rule", "end of episode", "truncation", "action choice"
DECAYS = r"\.99|(?i:decay|anneal)|eps\w{0,40} {0,9}[-*/]=|exp\( *-"
FLOORS = (
    r"(?i)\b(max|maximum|clip)\([^()\n]*(eps|\.0\d|\de-)|eps\w{0,40} {0,9}(<=?|or|\+) *(0?\.0|\de-)"
)
ROOMY = 20.0  # CPU seconds for a scenario of a thousand steps: 100 times the slowest style's need


def learning_checks(
    *convergence: Converges,
    acts: Acts = "by policy",
    truncation: Literal["never", "bootstraps", "draws"] = "never",
    worlds: Worlds | None = None,
    more: Sequence[Scenario] = (),
) -> list[Check]:
    """Update rule, end of episode, truncation and action choice, then the `convergence` checks.

    `acts`: by a given policy, (epsilon-)greedily on the estimates, or by learned chances that
    have no ties, as a softmax's. `truncation`: whether episodes are ever truncated, and whether
    an action is then drawn that is never taken. `more` are further scenarios of the update rule.
    """
    require_option("acts", acts, get_args(Acts))
    require_option("truncation", truncation, ("never", "bootstraps", "draws"))
    worlds = worlds or Worlds()
    tiny = Scenario("tiny runs", worlds.tiny)
    sure = [Scenario("sure actions", worlds.greedy)]
    if acts == "greedily":
        sure.append(Scenario("tied values", worlds.ties))
    many = Scenario("many episodes", worlds.many_episodes, ROOMY)
    long = Scenario("a long episode", worlds.long_episode, ROOMY, needs=ENDING)
    varied = Scenario("varied runs", worlds.varied, ROOMY)
    aliased = Scenario("aliased endings", worlds.aliased)
    checks: list[Check] = [
        Replay(UPDATE, [tiny, varied, *sure, many, *more], weight=2),
        Endings(ENDING, [aliased, long], worlds.long_episode, needs=[UPDATE]),
    ]
    drawn = [*sure, many, long]
    if truncation != "never":
        checks.append(Replay(TRUNCATION, [Scenario("truncated", worlds.truncated)], needs=[UPDATE]))
    if truncation == "draws":
        drawn.append(Scenario("last draws", worlds.last_draws, needs=TRUNCATION))
    if acts == "by policy":  # first, so that no run which happens to fit waters its evidence down
        drawn.insert(0, Scenario("opposite policies", worlds.opposite_policies))
    telling = []
    if acts == "greedily":
        telling.append(Scenario("a middling epsilon", worlds.middling_epsilon, ROOMY))
        drawn.append(Scenario("slow decay", worlds.thousands_of_episodes, ROOMY, only_for=DECAYS))
        drawn.append(Scenario("no exploring", worlds.never_exploring, ROOMY, only_for=FLOORS))
    learned = acts != "by policy"
    checks.append(
        Actions(
            ACTIONS,
            drawn,
            needs=[UPDATE] * learned,
            ties=acts == "greedily",
            learned=learned,
            telling=telling,
        )
    )
    for check in convergence:
        check.needs = [UPDATE, ACTIONS]
    return [*checks, *convergence]


def require_option(name: str, value: str, options: Sequence[str]) -> None:
    """A misspelt option of a recipe would otherwise choose other checks, unnoticed."""
    if value not in options:
        raise ValueError(f"{name}: {value!r} is no option.{suggestion(str(value), options)}")
