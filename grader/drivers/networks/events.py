"""What code did with its networks, as a list of events that travels as one row of numbers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

HEADER = 4  # numbers before those of an event: its kind, owner, step and length
PARTS = 5  # of a transition


class Kind(IntEnum):
    """What an event records.

    The owner of the first three is a part of the result. That of the rest is an argument.
    """

    SHAPE = 1  # of a tensor that was returned
    VALUE = 2  # its numbers
    RETURNED = 3  # the owner of the network that was returned, or nothing if it is none
    GRADIENT = 4  # of a tensor, or of all the parameters of a network
    MOVED = 5  # how far a network's parameters were from their start, at the end of the call
    MODIFIED = 6  # a tensor was changed in place
    SHARED = 7  # a network shares memory with the one that the number names
    ADD = 8  # a transition was stored: the sizes of its five parts, and then their numbers
    SAMPLE = 9  # a batch of this size was drawn
    UPDATE = 10  # an optimizer stepped. The sign of the change in its learning rate, if any
    COPY_GRADIENT = 11  # a gradient reached a copy of a network
    STRAYED = 12  # a loop changed a network's weights by something besides its optimizer
    UNCLIPPED = 13  # an action was stored as it was before the clip that the environment's had
    # These are never judged, and only explain a failure.
    ROW = 14  # a transition of the latest batch, laid out as in ADD
    SLOPE = 15  # an input of a network, its outputs, and the loss's gradient at those outputs
    DRIFT = 16  # how far the weights strayed, which shows whether the code learned from the data


EXPLANATORY = (Kind.ROW, Kind.SLOPE, Kind.DRIFT)


class Event(NamedTuple):
    """One thing that the code did. `owner` is the position of an argument or a result's part."""

    kind: Kind
    owner: int
    step: int  # how many steps the environment had taken
    numbers: np.ndarray

    @property
    def header(self) -> tuple[Kind, int, int]:
        """Return what happened, to what and when, without the numbers."""
        return self.kind, self.owner, self.step


class Recorder:
    """Collects the events of one call. Copies of a network or an environment share it."""

    def __init__(self, is_on: bool = True) -> None:
        self.is_on = is_on  # off where only the actions are tested
        self.numbers: list[float] = []
        self.steps = self.updates = self.updates_at_other_rates = 0
        self.action: Any = None  # the latest that the environment was given
        self.action_space: Any = None

    def note(self, kind: Kind, owner: int, numbers: Sequence[float] = ()) -> None:
        """Record an event at the present step."""
        if self.is_on:
            self.numbers += [kind, owner, self.steps, len(numbers), *numbers]

    def __array__(self, *_: Any, **__: Any) -> np.ndarray:
        return np.array(self.numbers, float)

    def __str__(self) -> str:
        """Return one line an event, for a student who makes the call again."""
        lines = []
        for kind, owner, step, numbers in decode(self.__array__()):
            when = f"after step {step}, " if step else ""
            whose = "result" if kind <= Kind.RETURNED else "argument"
            numbers = numbers[PARTS:] if kind == Kind.ADD else numbers
            what = f"{kind.name.lower().replace('_', ' ')} {numbers.round(4).tolist() or ''}"
            if kind not in EXPLANATORY:
                lines.append(f"{when}{whose} {owner + 1}: {what}".rstrip())
        return "\n".join(lines)

    def __deepcopy__(self, memo: Any) -> Recorder:
        return self


def decode(numbers: np.ndarray) -> list[Event]:
    """Return the events of a recorder's numbers. Raises ValueError if no recorder wrote them."""
    events, start = [], 0
    while start < len(numbers):
        header = numbers[start : start + HEADER].tolist()
        if not all(0 <= number < math.inf for number in header):
            raise ValueError("not the header of an event")
        kind, owner, step, length = map(int, header)
        start += HEADER + length
        if start > len(numbers):
            raise ValueError("the last event is cut short")
        events.append(Event(Kind(kind), owner, step, numbers[start - length : start]))
    return events
