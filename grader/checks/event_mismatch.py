"""A place at which a student's use of the networks differs from a solution's."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import takewhile

from ..drivers.networks.events import Event, Kind


@dataclass(frozen=True)
class EventMismatch:
    """The student's event and the expected one, at one index among those that are judged."""

    index: int
    mine: Event | None
    right: Event | None
    actual: list[Event]  # all the events of each
    expected: list[Event]

    @property
    def is_alike(self) -> bool:
        """Return whether the two events differ in their numbers at most."""
        if not (self.mine and self.right):
            return False
        return self.mine.header == self.right.header and len(self.mine.numbers) == len(
            self.right.numbers
        )

    @property
    def calls(self) -> tuple[str, ...]:
        """Return the methods that a training loop calls where it goes wrong."""
        kinds = {event.kind for event in (self.mine, self.right) if event}
        if kinds <= {Kind.RETURNED}:
            return ()
        if kinds & {Kind.ADD, Kind.SAMPLE}:
            # One that comes too soon or not at all puts the next event in its place.
            return ("sample",) if Kind.SAMPLE in kinds else ("add",)
        if sum(event.kind == Kind.UPDATE for event in events_before(self.expected, self.right)) > 1:
            return "backward", "zero_grad", "load_state_dict", "deepcopy"
        return ("backward",)


def events_before(events: list[Event], end: Event | None) -> list[Event]:
    """Return the events that come before `end`, or all of them if it is not among them."""
    return list(takewhile(lambda event: event is not end, events))
