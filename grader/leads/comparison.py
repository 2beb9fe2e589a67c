"""Compares the student's trace with the reference's by value, since their code may differ at will.

A number is *foreign* if the reference computes it nowhere in the same run. A wrong result is
foreign, and following foreign numbers backwards leads to the expression that first went astray.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property

from .execution_traces import Event, ExecutionTrace
from .listing import Listing

# Relative. It allows for float32, and for sums that are taken in another order.
TOLERANCE = 1e-5
SMALLEST = 1e-12


class Numbers:
    """A set of numbers that is searched to within rounding."""

    def __init__(self, numbers: Iterable[float]) -> None:
        self._sorted = sorted({number for number in numbers if not math.isnan(number)})

    @classmethod
    def of(cls, events: Iterable[Event]) -> Numbers:
        """Return the set of all the events' numbers."""
        return cls(number for event in events for number in event.numbers)

    def __contains__(self, number: float) -> bool:
        if math.isinf(number):
            return number in self._sorted
        slack = TOLERANCE * abs(number) + SMALLEST
        index = bisect_left(self._sorted, number - slack)
        return index < len(self._sorted) and self._sorted[index] <= number + slack

    def lacking(self, event: Event) -> list[float]:
        """Return the event's numbers that are not in the set."""
        return [number for number in event.numbers if number not in self]


def updates(trace: ExecutionTrace, listing: Listing) -> list[Event]:
    """Return the events that store a value in the function's result."""
    # A function such as `incremental_mean` only returns an expression.
    chosen = {*(listing.updates or listing.writers(listing.returned) or listing.returns)}
    return [each for each in trace.events if each.site.is_stored and each.line in chosen]


class Comparison:
    """One run, as the student's code and the reference computed it."""

    def __init__(
        self, mine: ExecutionTrace, listing: Listing, right: ExecutionTrace, reference: Listing
    ) -> None:
        self.mine, self.right = mine, right
        self._known = Numbers([0.0, 1.0, *(n for event in right.events for n in event.numbers)])
        self.my_updates = updates(mine, listing)
        self.right_updates = updates(right, reference)
        self._births: dict[str, Event] = {}  # the first event with each foreign number
        self._foreign: dict[Event, list[float]] = {}
        for event in mine.events:
            if not event.site.is_index and (foreign := self._known.lacking(event)):
                self._foreign[event] = foreign
                for number in foreign:
                    self._births.setdefault(repr(number), event)  # as text, NaN equals NaN

    @cached_property
    def missed(self) -> Event | None:
        """The reference's first update whose value the student's code never has."""
        mine = Numbers.of(self.mine.events)
        return next((each for each in self.right_updates if mine.lacking(each)), None)

    @cached_property
    def counterpart(self) -> Event | None:
        """The student's update in place of `missed`, if all before it agree one for one."""
        for mine, right in zip(self.my_updates, self.right_updates, strict=False):
            if mine.shape != right.shape or Numbers.of([mine]).lacking(right):
                is_in_step = mine.step == right.step or mine in self._foreign
                is_like = right is self.missed and mine.shape == right.shape
                return mine if is_like and is_in_step else None
        return None

    @cached_property
    def wrong(self) -> Event | None:
        """The student's update in place of the missed one, or else the first foreign one."""
        if self.counterpart:
            return self.counterpart
        returned = [e for e in self.mine.events[-1:] if e.site.is_stored]
        return next((each for each in [*self.my_updates, *returned] if each in self._foreign), None)

    @cached_property
    def origins(self) -> list[Event]:
        """Where the foreign numbers of the first wrong update began."""
        return self.origins_of([self.wrong] if self.wrong else self._births_of_result())

    @property
    def foreign(self) -> Iterable[Event]:
        """The student's events that have a foreign number, earliest first."""
        return self._foreign

    def origins_of(self, events: Iterable[Event]) -> list[Event]:
        """Follow foreign numbers back to what made them out of right ones, earliest first."""
        origins, seen, waiting = [], set(), list(events)
        while waiting:
            if (event := waiting.pop()) in seen:
                continue
            seen.add(event)
            earlier = [each for each in event.inputs if each in self._foreign]
            if not earlier:
                births = (self._births[repr(n)] for n in self._foreign.get(event, ()))
                earlier = [birth for birth in births if birth is not event]
            origins += [] if earlier else [event]
            waiting += earlier
        return sorted(origins, key=lambda event: event.time)

    def _births_of_result(self) -> list[Event]:
        """For a result that is kept where the text does not show, as inside an object."""
        numbers = self.mine.run.numbers
        births = [self._births[repr(each)] for each in numbers if repr(each) in self._births]
        return sorted(births, key=lambda event: event.time)[:1]
