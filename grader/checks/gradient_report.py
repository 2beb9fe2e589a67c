"""Tells a student where their use of the networks first departs from the reference's."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import takewhile

import numpy as np

from ..drivers.networks.events import Event, Kind
from ..drivers.networks.inputs import Batch, Network
from .base import Trial
from .event_mismatch import EventMismatch, events_before
from .runs import Run
from .wording import called_with, differences, experience, number, show, table

COLUMNS = ("state", "action", "reward", "next state", "terminated")
DIGITS = 4  # after the point, in tables
NO_SLOPE = 1e-7  # a gradient below this is only rounding
NEARLY = 1e-3  # relative. Numbers this close are shown as the same
SCRIPTED_UPDATES = (
    "The grader's optimizer notes each gradient, and then moves the weights by amounts of its own. "
    "So each update is judged alone, and the loss does not fall."
)
Slopes = dict[tuple[float, ...], tuple[np.ndarray, np.ndarray]]  # by input: outputs, and gradient


def describe(
    trial: Trial, run: Run, mismatch: EventMismatch, squared_error: Collection[str]
) -> str:
    """Return the message for a run's first mismatch."""
    report = _Report(trial, run, mismatch, squared_error)
    headline, *details = report.paragraphs()
    return "\n\n".join(filter(None, [headline, called_with(run), *details]))


class _Report:
    """The paragraphs that explain one mismatch."""

    def __init__(
        self, trial: Trial, run: Run, mismatch: EventMismatch, squared_error: Collection[str]
    ) -> None:
        self._run, self._mismatch, self._squared_error = run, mismatch, squared_error
        self._parts = trial.result_names(run)
        self._mine_before = events_before(mismatch.actual, mismatch.mine)
        self._right_before = events_before(mismatch.expected, mismatch.right)

    def paragraphs(self) -> list[str]:
        """Return a headline, and then the details."""
        mine, right = self._mismatch.mine, self._mismatch.right
        if mine and (sentence := self._forbidden(mine)):
            return [sentence]
        if any(event and event.kind == Kind.SHAPE for event in (mine, right)):
            return [self._wrong_shape(mine, right)]
        if mine and right and mine.header == right.header:
            if mine.kind == Kind.ADD:
                return self._wrong_transition(mine, right)
            if self._mismatch.is_alike and mine.kind in (Kind.VALUE, Kind.GRADIENT, Kind.MOVED):
                return self._wrong_numbers(mine, right)
        if all(event is None or event.kind == Kind.RETURNED for event in (mine, right)):
            wanted = [
                self._name(e.numbers[0]) for e in self._of_kind(Kind.RETURNED) if e.numbers.size
            ]
            return [f"The training is right, but your function should return {_tuple(wanted)}."]
        return [
            f"Your code {self._deed(mine)}, where by the docstring it would have "
            f"{self._deed(right, is_expected=True)}.",
            self._steps(min(event.step for event in (mine, right) if event)),
        ]

    def _name(self, owner: float) -> str:
        """Return an argument's name. `owner` may come from a student's record, and be anything."""
        names = self._run.call.names
        return f"`{names[int(owner)]}`" if 0 <= owner < len(names) else "an argument"

    def _of_kind(self, kind: Kind) -> list[Event]:
        return [event for event in self._mismatch.expected if event.kind == kind]

    def _forbidden(self, event: Event) -> str | None:
        """Return a sentence on the event, if no right code has such an event."""
        name = self._name(event.owner)
        if event.kind == Kind.MODIFIED:
            return f"Your function changed its argument {name}."
        if event.kind == Kind.SHARED:
            other = self._name(event.numbers.sum())
            return f"{name} and {other} now share memory, so a change of one changes both."
        if event.kind == Kind.STRAYED:
            return f"The weights of {name} were changed by something besides the given optimizer."
        if event.kind == Kind.UNCLIPPED:
            return (
                f"After step {event.step}, you added an action to {name} that lies beyond the "
                "bounds. The environment got it clipped."
            )
        if event.kind == Kind.COPY_GRADIENT:
            return f"{self._when()}, a gradient reached your copy of {name}, which should get none."
        return None

    def _when(self) -> str:
        updates = [event for event in self._right_before if event.kind == Kind.UPDATE]
        if not updates:
            return "After `backward` on your result"
        count = sum(event.owner == updates[-1].owner for event in updates)
        return (
            f"In update {count} of {self._name(updates[-1].owner)}, after step {updates[-1].step}"
        )

    def _deed(self, event: Event | None, is_expected: bool = False) -> str:
        """Return the event as a verb phrase: what the code did, or what it would have done."""
        if event is None or event.kind in (Kind.STRAYED, Kind.RETURNED):
            return "returned by then" if is_expected else "returned"
        name, numbers = self._name(event.owner), event.numbers.sum()
        deed = f"called `step` of {name}"
        if event.kind == Kind.ADD:
            deed = f"added a transition to {name}"
        elif event.kind == Kind.SAMPLE:
            verb = "drawn" if is_expected else "drew"
            deed = f"{verb} a sample of {numbers:g}"
        elif event.kind == Kind.UPDATE and numbers:
            deed += " with a changed learning rate"
        return f"{deed} after step {event.step}"

    def _steps(self, until: int) -> str:
        return experience(self._run.tape, until) if self._run.plays and until else ""

    def _wrong_shape(self, mine: Event | None, right: Event | None) -> str:
        def shapes(events: Sequence[Event]) -> str:
            found = [event.numbers for event in events if event.kind == Kind.SHAPE]
            words = [
                f"shape {_tuple([f'{n:g}' for n in shape], ',')}" if len(shape) else "one number"
                for shape in found[:3]
            ]
            return " and ".join(words) or "no tensor"

        actual, expected = shapes(self._mismatch.actual), shapes(self._mismatch.expected)
        return f"Your function returned {actual}, where {expected} is expected."

    def _wrong_transition(self, mine: Event, right: Event) -> list[str]:
        rows = [["", *COLUMNS], ["yours", *_transition(mine)], ["expected", *_transition(right)]]
        return [
            f"After step {right.step}, you added a wrong transition to {self._name(right.owner)}.",
            self._steps(right.step),
            f"The transition:\n{table(rows)}",
        ]

    def _wrong_numbers(self, mine: Event, right: Event) -> list[str]:
        if right.kind == Kind.VALUE:
            part = self._parts[min(right.owner, len(self._parts) - 1)]
            shape = tuple(map(int, self._right_before[-1].numbers))
            networks = [n for n, x in enumerate(self._run.call.arguments) if isinstance(x, Network)]
            targets = [n for n in networks if self._run.call.names[n] in self._squared_error]
            return [
                "Your result is not the one that the docstring describes.",
                self._batch(),
                _entries(part, mine.numbers.reshape(shape), right.numbers.reshape(shape)),
                *(self._slopes(n, self._mismatch.actual, self._mismatch.expected) for n in targets),
            ]
        name = self._name(right.owner)
        if right.kind == Kind.MOVED:
            entries = _entries("change of parameter", mine.numbers, right.numbers)
            return [f"The parameters of {name} did not change as the docstring says.", entries]
        return self._wrong_gradient(mine, right)

    def _wrong_gradient(self, mine: Event, right: Event) -> list[str]:
        name, given = self._name(right.owner), self._run.call.arguments[right.owner]
        headline = f"{self._when()}, {name} {_gradient_words(mine.numbers, right.numbers)}."
        if not isinstance(given, Network):
            shape = given.values.shape
            entries = _entries(
                "gradient", mine.numbers.reshape(shape), right.numbers.reshape(shape)
            )
            return [headline, entries]
        return [
            headline,
            self._batch() or self._steps(right.step),
            self._slopes(
                right.owner, _this_update(self._mine_before), _this_update(self._right_before)
            ),
            SCRIPTED_UPDATES if self._run.plays else "",
        ]

    def _batch(self) -> str:
        """Return a table of the batch that was given, or else of the latest one sampled."""
        latest = _since(self._right_before, Kind.SAMPLE)
        rows = [_transition(event) for event in latest if event.kind == Kind.ROW]
        for given in self._run.call.arguments:
            if isinstance(given, Batch):
                columns = (part.values.tolist() for part in given)
                rows = [list(map(_short, row)) for row in zip(*columns, strict=True)]
        return f"The batch:\n{table([list(COLUMNS), *rows])}" if rows else ""

    def _slopes(self, owner: int, actual: Sequence[Event], expected: Sequence[Event]) -> str:
        """Return a table of the outputs at which the two gradients differ."""
        network, name = self._run.call.arguments[owner], self._name(owner)
        mine, right = (_slopes_of(events, owner, network) for events in (actual, expected))
        shows_targets = self._run.call.names[owner] in self._squared_error and bool(right)
        rows = []
        for given, (outputs, _) in (right | mine).items():
            slopes = [each[given][1] if given in each else 0 * outputs for each in (mine, right)]
            for output in np.flatnonzero(
                ~np.isclose(slopes[0], slopes[1], rtol=NEARLY, atol=NO_SLOPE)
            ):
                cells = [slope[output] for slope in slopes]
                if shows_targets:  # a mean squared error has the slope 2 * error / rows
                    cells = [outputs[output] - len(right) * c / 2 if c else None for c in cells]
                words = ["no gradient" if not cell else _short(cell) for cell in cells]
                rows.append([_short(given), str(output), _short(outputs[output]), *words])
        if not rows:
            if not (right and self._run.plays):
                return ""
            return (
                f"The gradient of this update's loss is right at each output of {name}. So "
                "something was added to it, or changed it before the step."
            )
        title = f"The gradient of the loss at the outputs of {name}, where it differs:"
        if shows_targets:
            title = f"The targets that the gradient of {name} implies, where they differ:"
        return f"{title}\n{table([['input', 'output', 'value', 'yours', 'expected'], *rows])}"


def _since(events: Sequence[Event], kind: Kind) -> list[Event]:
    """Return the events after the latest of that kind, or all if there is none."""
    return list(takewhile(lambda event: event.kind != kind, reversed(events)))[::-1]


def _this_update(events: Sequence[Event]) -> list[Event]:
    return _since(events, Kind.UPDATE)


def _slopes_of(events: Sequence[Event], owner: int, network: Network) -> Slopes:
    """Return the inputs at which a gradient reached the network."""
    start, width = network.n_inputs, network.heads * network.n_outputs
    rows = [event.numbers for event in events if (event.kind, event.owner) == (Kind.SLOPE, owner)]
    return {
        tuple(row[:start].round(DIGITS)): (row[start:-width], row[-width:])
        for row in rows
        if len(row) == start + 2 * width and row[-width:].any()
    }


def _gradient_words(mine: np.ndarray, right: np.ndarray) -> str:
    if not right.any():
        return "has a gradient, and should have none"
    if not mine.any():
        return "has no gradient"
    if not np.isfinite(mine).all():
        return "has NaN or infinity in its gradient"
    factor = mine @ right / (right @ right)
    if np.abs(mine - factor * right).max() < NEARLY * np.abs(mine).max():
        return f"has {number(factor, DIGITS)} times the gradient that it should have"
    return "has the wrong gradient"


def _entries(name: str, mine: np.ndarray, right: np.ndarray) -> str:
    gaps = np.nan_to_num(np.abs(mine - right), nan=np.inf)
    wrong = np.asarray(gaps >= NEARLY * gaps.max())
    return differences([name], [mine], [right], [wrong])


def _transition(event: Event) -> list[str]:
    sizes, numbers = event.numbers[: len(COLUMNS)], event.numbers[len(COLUMNS) :]
    ends = np.cumsum(np.nan_to_num(sizes).clip(0, len(numbers))).astype(int)
    parts = [*np.split(numbers, ends[:-1]), *[numbers[:0]] * len(COLUMNS)][: len(COLUMNS)]
    return [_short(part[0] if len(part) == 1 else part) for part in parts]


def _short(value: object) -> str:
    return show(np.round(np.asarray(value, float), DIGITS).tolist())


def _tuple(items: Sequence[str], ending: str = "") -> str:
    """Return the items in brackets. A lone one has them only if it is given an `ending`."""
    if len(items) == 1:
        return f"({items[0]}{ending})" if ending else items[0]
    return f"({', '.join(items)})"
