"""Blackjack (Example 5.1) as a table of 200 states, dealt from an infinite deck.

Action 0 sticks and action 1 hits.
The player draws by rote below 12, and the dealer below 17. The state does not tell a natural from
any other 21, so a natural counts as one, as in Gymnasium's `BlackjackEnv(sab=False)`. As there,
the observation that ends an episode is a live state's number.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from .table import Successor, Table

CARDS = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}  # an ace is 1


class Position(NamedTuple):
    """What the player sees, which is a state."""

    total: int  # the player's sum, 12 to 21
    dealer: int  # the card that the dealer shows, 1 (ace) to 10
    usable_ace: bool


# A state's number is its place here, so values reshape to (usable ace, total, dealer).
POSITIONS = tuple(
    Position(total, dealer, usable_ace)
    for usable_ace in (False, True)
    for total in range(12, 22)
    for dealer in CARDS
)
STATES = {position: state for state, position in enumerate(POSITIONS)}


def blackjack(start: tuple[int, int, bool] | None = None) -> Table:
    """Return the game, from a fresh deal or always from `start`: (total, dealer, usable_ace)."""
    if start is None:
        hands = _draw_to(12, 0, False)
        probabilities = [
            hands.get((p.total, p.usable_ace), 0.0) * CARDS[p.dealer] for p in POSITIONS
        ]
    elif start in STATES:
        probabilities = [float(position == start) for position in POSITIONS]
    else:
        raise ValueError(
            f"start must be (total from 12 to 21, dealer from 1 to 10, usable_ace), not {start}."
        )
    return Table([[_stick(position), _hit(position)] for position in POSITIONS], probabilities)


def stick_from(total: int) -> list[list[float]]:
    """Return the policy that sticks on `total` or more, as probabilities for each state."""
    return [[1.0, 0.0] if position.total >= total else [0.0, 1.0] for position in POSITIONS]


def _add(total: int, usable_ace: bool, card: int) -> tuple[int, bool]:
    hard = total - 10 * usable_ace + card
    return (hard + 10, True) if (usable_ace or card == 1) and hard <= 11 else (hard, False)


@cache
def _draw_to(least: int, total: int, usable_ace: bool) -> dict[tuple[int, bool], float]:
    """Return the probability of each hand after drawing until the sum is `least` or more."""
    if total >= least:
        return {(total, usable_ace): 1.0}
    hands: dict[tuple[int, bool], float] = defaultdict(float)
    for card, probability in CARDS.items():
        for hand, then in _draw_to(least, *_add(total, usable_ace, card)).items():
            hands[hand] += probability * then
    return dict(hands)


def _stick(position: Position) -> list[Successor]:
    rewards: dict[float, float] = defaultdict(float)
    for (dealer, _), probability in _draw_to(17, *_add(0, False, position.dealer)).items():
        won = dealer > 21 or dealer < position.total
        rewards[1.0 if won else 0.0 if dealer == position.total else -1.0] += probability
    return [
        (probability, STATES[position], reward, True) for reward, probability in rewards.items()
    ]


def _hit(position: Position) -> list[Successor]:
    outcomes: list[Successor] = []
    for card, probability in CARDS.items():
        total, usable_ace = _add(position.total, position.usable_ace, card)
        if total > 21:
            outcomes.append((probability, STATES[position], -1.0, True))
        else:
            after = Position(total, position.dealer, usable_ace)
            outcomes.append((probability, STATES[after], 0.0, False))
    return outcomes
