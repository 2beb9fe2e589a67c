"""Choosers, which answer a replayed reference's random draws, and the one that is active."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any

from ...errors import CourseError

# Code that draws, returns one value and changes nothing, so that it can be run many times.
Decision = Callable[[], Any]


class UnreplayableError(CourseError):
    """The reference draws in a way that a replay cannot follow."""


class Chooser(ABC):
    """Answers a reference's draws: with the student's actions, or with one path of many."""

    @abstractmethod
    def pick(self, probabilities: Sequence[float] | int) -> int:
        """Return a random index. An integer stands for that many equal probabilities."""

    @abstractmethod
    def tie(self, count: int, written: int | None) -> int:
        """Return one of the tied options. The code would take `written`, or if None, any."""

    @abstractmethod
    def decide(self, decision: Decision) -> Any:
        """Return the value of code that chooses an action."""

    def aside(self, code: Decision) -> Any:
        """Return the value of code whose decisions are not for the environment."""
        return code()

    def sample(self, options: Sequence[Any], p: Sequence[float] | None, is_last: bool) -> Any:
        """Return a random option. With `is_last`, a decision returns it as it is."""
        return options[self.pick(len(options) if p is None else p)]

    def beats(self, written: bool) -> bool:
        """Return whether a value replaces the best so far, which it equals."""
        return written

    def bounds(self, uniform: Any) -> list[float]:
        """Return the interval that comparisons have narrowed a uniform draw to, to update."""
        if uniform.is_spent:
            raise UnreplayableError("this number has already chosen an action; draw another")
        return uniform.interval


class Forwarder(Chooser):
    """Hands draws such as `np.random.normal` to the stand-in `rng` of continuous actions."""

    def __init__(self, rng: Any) -> None:
        self._rng = rng

    def __getattr__(self, name: str) -> Any:
        return getattr(self._rng, "normal" if name in ("gauss", "normalvariate") else name)

    def pick(self, probabilities: Sequence[float] | int) -> int:
        """Refuse the draw, since it is not a normal one."""
        raise UnreplayableError("with continuous actions, a replay follows normal draws alone")

    def tie(self, count: int, written: int | None) -> int:
        """Return the option that the code would take."""
        return self.pick(count) if written is None else written

    def decide(self, decision: Decision) -> Any:
        """Run the decision once, as it is written."""
        return decision()


# None outside a replay, where a reference draws as any program does.
ACTIVE: ContextVar[Chooser | None] = ContextVar("chooser", default=None)


def answering(chooser: Chooser | None, code: Callable[..., Any], *arguments: Any) -> Any:
    """Call the code with its draws answered by the chooser."""
    token = ACTIVE.set(chooser)
    try:
        return code(*arguments)
    finally:
        ACTIVE.reset(token)
