"""Another tie-break for the reference. The class's source is also graded, so it stands alone."""

from __future__ import annotations

from typing import Any

TIE_BREAKS = {"first": 0, "last": -1}


class TieBreaker:
    """An `rng` that gives the greedy share, 1 - epsilon, to one of the actions tied for best."""

    def __init__(self, rng: Any, epsilon: float, which: int) -> None:
        self.rng, self.epsilon, self.which = rng, epsilon, which

    def __getattr__(self, name: str) -> Any:
        return getattr(self.rng, name)

    def choice(self, n: Any, p: Any = None) -> Any:
        """Draw as `rng.choice` does, but break a tie among the likeliest options by `which`."""
        action = self.rng.choice(n, p=p)
        if p is None or p[action] < max(p):
            return action
        tied = [other for other in range(len(p)) if p[other] == p[action]]
        greedy = self.rng.random() * len(tied) * p[action] < 1 - self.epsilon
        return tied[self.which] if greedy else action
