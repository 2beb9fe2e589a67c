"""The `env` and the `rng` of one pass of a reference over a student's experience."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

import numpy as np

from ..draws import Draws, Spread
from ..tape import Tape
from .chooser import Chooser, Decision, UnreplayableError
from .paths import Distribution, distribution_of
from .sources import ONE_AT_A_TIME

_ARRAY, _FLOAT64 = np.ndarray, np.dtype(float)
MAX_LABELS_PER_ACTION = 4
# Choices that seldom change the result: a tie-break outside a decision, and an action that is
# drawn after an episode's last step. See `search.py`.
Idle = Literal["tie", "terminated", "truncated"]


class TooManySequencesError(Exception):
    """A run has more sequences of hidden draws than can be tried."""


class DivergedError(Exception):
    """The solution would not have had the tape's experience."""


class RestartError(Exception):
    """The pass guessed wrong, and has corrected its `SearchState`."""


@dataclass
class SearchState:
    """What the passes over one tape share, and learn from each other."""

    tape: Tape
    steps: Sequence[tuple[Any, float, bool, bool]]
    limit: float  # on the sequences of hidden draws
    ties: bool  # whether any tie-break is right
    # The position and number of each action that was drawn and then replaced by another.
    unseen: set[tuple[int, int]] = field(default_factory=set)
    # What the environment gets for each result of a decision. Empty if it gets that very number.
    actions: dict[Any, int] = field(default_factory=dict)
    # The kinds of idle choice that are not searched, and which option each takes at present.
    turns: dict[Idle, int] = field(default_factory=lambda: dict.fromkeys(get_args(Idle), 0))
    searches_every_choice: bool = False  # whether `rng.choice` outside a decision is never idle
    max_widths: dict[Idle, int] = field(default_factory=dict)  # the most options that each has had
    tie_widths: dict[int, int] = field(default_factory=dict)  # the most options, by position
    seeks_best: bool = False  # whether any code has taken a maximum in a way that shows ties
    blind_decision: Decision | None = None  # one that favours an action without doing so


class ReplayPass(Chooser):
    """Stands in for both `env` and `rng`, while a reference runs once over a tape.

    A drawn action is answered with the one that the student took next. `path` has the option to
    take at each hidden draw. The pass ends, as if it had diverged, once it has taken `stop` steps.
    """

    def __init__(self, shared: SearchState, path: list[int], stop: float = math.inf) -> None:
        self._stop = stop
        tape = self._tape = shared.tape
        self.observation_space, self.action_space = tape.spaces
        self.position = 0
        self.draws = Draws()
        self.widths: list[int] = []  # the number of options at each hidden draw
        self._states, self._actions, self._steps = tape.states, tape.actions, shared.steps
        self._episodes = iter(tape.episodes)
        self._end = 0
        self._shared, self._path, self._unseen = shared, path, shared.unseen
        self._sequences = 1.0
        self._drawn = 0  # actions drawn since the last step
        self._pending = 0  # which of them waits to be taken
        self._label: Any = None  # the result of the decision that waits, if it is one
        self._is_probing = False  # whether that was chosen only to see what action it stands for
        self._is_aside = False

    @property
    def unwrapped(self) -> ReplayPass:
        """Return the pass itself, as `env.unwrapped`."""
        return self

    def close(self) -> None:
        """Do nothing, as `env.close`."""

    def reset(self, **_: Any) -> tuple[Any, dict[str, Any]]:
        """Start the tape's next episode, as `env.reset`."""
        episode = next(self._episodes, None)
        if episode is None and self.position == len(self._steps):
            return self._tape.spare_start, {}
        if episode is None or episode.start != self.position:
            raise DivergedError
        self._end = episode.stop
        return self._states[self.position], {}

    def step(self, action: int) -> tuple[Any, ...]:
        """Take the tape's next step, as `env.step`. Any other action ends the pass."""
        position = self.position
        if position == self._end or action != self._actions[position] or self._is_probing:
            self._learn_label(action)
            raise DivergedError
        self.position = position + 1
        if self.position == self._stop:
            raise DivergedError
        self._drawn = self._pending = 0
        state, reward, terminated, truncated = self._steps[position]
        return state, reward, terminated, truncated, {}

    def _learn_label(self, action: int) -> None:
        """Start again if the step shows that a decision's result is translated on its way."""
        known = self._shared.actions
        if self._pending and self._label is not None and self._label not in known:
            if len(known) > MAX_LABELS_PER_ACTION * self.action_space.n:
                raise UnreplayableError("code that chooses an action must give that action alone")
            if type(self._label) is int and action in known.values():
                return  # the code has overruled its decision, and not translated it
            known[self._label] = int(action)
            raise RestartError

    def choice(self, n: Any, size: None = None, replace: bool = True, p: Any = None) -> Any:
        """Answer `rng.choice` outside a decision. It is an action, unless given only options."""
        spread: Spread
        if size is not None:
            raise UnreplayableError(ONE_AT_A_TIME)
        if type(n) is not int and (type(n) is list or np.ndim(n)):
            return n[self._branch(len(n))] if p is None else self._choice_among(n, p)
        if type(p) is _ARRAY and p.dtype is _FLOAT64:
            spread = p.tobytes()
        elif p is not None:
            spread = np.array(p, float).tobytes()
        else:
            spread = int(n)
        position = self.position
        if self._is_taken():
            self.draws.add(position, spread, self._actions[position], False)
            return self._actions[position]
        may_idle = "terminated" in self._shared.turns and not self._shared.searches_every_choice
        if may_idle and self._ending() == "terminated":
            return self._idle("terminated", n)
        choice = self._branch(n)
        self.draws.add(position, spread, choice, True)
        return choice

    def _choice_among(self, options: Any, p: Any) -> Any:
        found = Distribution(is_random=True, is_given=True)
        for option, probability in zip(options, p, strict=True):
            found.add(option, float(probability))
        return self._settle(found)

    def integers(self, low: int, high: int | None = None) -> int:
        """Answer `rng.integers` outside a decision, which is a hidden draw."""
        return self.pick(int(low)) if high is None else low + self.pick(int(high - low))

    def pick(self, probabilities: Sequence[float] | int) -> int:
        """Return the path's option for a hidden draw, and record the draw."""
        spread: Spread
        options: Sequence[int]
        if isinstance(probabilities, int):
            options, spread = range(probabilities), probabilities
        else:
            options = [k for k, probability in enumerate(probabilities) if probability > 0]
            spread = (np.array(probabilities, float).tobytes(), ())
        if len(options) == 1:
            return options[0]  # no draw, and it would hide whether the ones around it are alike
        choice = options[self._branch(len(options))]
        self.draws.add(self.position, spread, choice, True)
        return choice

    def tie(self, count: int, written: int | None) -> int:
        """Return the tied option of this turn, or the code's own if only that is right."""
        self._shared.seeks_best = True
        if written is None:
            return self._idle("tie", count) if self._shared.ties else self._branch(count)
        return (written + self._idle("tie", count)) % count if self._shared.ties else written

    def aside(self, code: Decision) -> Any:
        """Run code whose decisions are all hidden draws."""
        before, self._is_aside = self._is_aside, True
        try:
            return code()
        finally:
            self._is_aside = before

    def decide(self, decision: Decision) -> Any:
        """Find the decision's distribution, and return the result that this pass follows."""
        shared = self._shared
        found = distribution_of(decision, shared.ties)
        if found.seeks_best:
            shared.seeks_best = True
        elif found.is_blind and not self._is_aside and all(map(_is_action, found.values)):
            shared.blind_decision = decision
        return self._settle(found)

    def _settle(self, found: Distribution) -> Any:
        """Return the student's action, if the result is for the environment, or else search."""
        is_action = found.is_random or found.seeks_best
        if self._is_aside or not (is_action and all(map(_is_action, found.values))):
            return self._hidden(found)
        if not self._is_taken():
            return self._untaken(found)
        known, taken = self._shared.actions, self._actions[self.position]
        if not known and all(type(label) is int for label in found.values):
            label, numbers = taken, {label: label for label in found.values}
        elif unknown := [label for label in found.values if label not in known]:
            self._label, self._is_probing = unknown[0], True
            return found.values[unknown[0]]
        else:
            labels = [label for label in (*found.values, *known) if known[label] == taken]
            if not labels:
                raise DivergedError
            label, numbers = labels[0], known
        self.draws.add(self.position, self._spread(found, numbers), taken, False)
        self._label = label
        return found.value_of(label)

    def _is_taken(self) -> bool:
        """Return whether an action that is drawn now is the next that the student took."""
        position = self.position
        self._drawn = drawn = self._drawn + 1
        if position == self._end or (self._unseen and (position, drawn) in self._unseen):
            return False
        if self._pending:
            self._unseen.add((position, self._pending))
            raise RestartError
        self._pending, self._label = drawn, None
        return True

    def _ending(self) -> Idle | None:
        """Return how the episode has ended, if it has."""
        if not 0 < self.position == self._end:
            return None
        return "terminated" if self._steps[self.position - 1][2] else "truncated"

    def _untaken(self, found: Distribution) -> Any:
        """Return an action that is drawn and never taken, as Sarsa's last one."""
        ending, labels = self._ending(), list(found.values)
        if not found.is_random:
            return self._hidden(found)
        if ending and ending in self._shared.turns:
            return found.values[labels[self._idle(ending, len(labels))]]
        if self._shared.actions or set(labels) != set(range(self.action_space.n)):
            return self._hidden(found)
        choice = self._branch(len(labels))
        spread = self._spread(found, {label: label for label in labels})
        self.draws.add(self.position, spread, choice, True)
        return found.values[choice]

    def _hidden(self, found: Distribution) -> Any:
        """Return each result in turn of a decision that the environment never sees."""
        likely = found.probabilities
        labels = [label for label in likely if likely[label] > 0 or label in found.tied]
        if len(labels) == 1:
            return found.values[labels[0]]
        if not found.is_random:
            written = labels.index(max(labels, key=likely.__getitem__))
            return found.values[labels[self.tie(len(labels), written)]]
        choice = self._branch(len(labels))
        numbers = {label: k for k, label in enumerate(labels)}
        self.draws.add(self.position, found.spread(numbers, len(labels)), choice, True)
        return found.values[labels[choice]]

    def _spread(self, found: Distribution, numbers: dict[Any, int]) -> Spread:
        return found.spread(
            numbers, max(int(self.action_space.n), *(n + 1 for n in numbers.values()))
        )

    def _idle(self, kind: Idle, width: int) -> int:
        """Return the option that an idle choice takes on this turn."""
        shared = self._shared
        if kind not in shared.turns:
            return self._branch(width)
        shared.max_widths[kind] = max(shared.max_widths.get(kind, 1), width)
        if kind == "tie":
            shared.tie_widths[self.position] = max(shared.tie_widths.get(self.position, 1), width)
        return shared.turns[kind] % width

    def _branch(self, width: int) -> int:
        """Return the option that the path takes at a hidden draw with so many options."""
        depth = len(self.widths)
        self.widths.append(width)
        self._sequences *= int(width)
        if self._sequences > (limit := self._shared.limit):
            raise TooManySequencesError(f"a run has over {limit} sequences of hidden draws")
        return self._path[depth] if depth < len(self._path) else 0


def _is_action(label: Any) -> bool:
    """Return whether a result could name an action. A probability or a truth value could not."""
    if isinstance(label, tuple):
        return all(map(_is_action, label))
    return not (label is None or isinstance(label, bool | float))
