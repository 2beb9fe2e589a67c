"""The examples of Sutton and Barto, Reinforcement Learning: An Introduction, 2nd edition.

A terminal state has a number of its own. Every action there ends the episode and pays 0.
Grid squares are numbered row by row from the top left.
"""

from __future__ import annotations

from collections.abc import Callable, Collection

from .blackjack import blackjack
from .table import Successor, Table

__all__ = [
    "blackjack",
    "cliff_walking",
    "dyna_maze",
    "infinite_variance",
    "jump_gridworld",
    "leaping_walk",
    "random_walk",
    "short_corridor",
    "small_gridworld",
    "windy_gridworld",
]

Square = tuple[int, int]  # row and column

# Up, right, down, left: the order of Gymnasium's CliffWalking.
MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))
CLIFF_SHAPE = (4, 12)
MAZE_SHAPE = (6, 9)
MAZE_WALLS = ((1, 2), (2, 2), (3, 2), (4, 5), (0, 7), (1, 7), (2, 7))
WIND = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)


def infinite_variance() -> Table:
    """Example 5.5. One state: action 0 (left) mostly returns to it, and action 1 (right) ends.

    The observation that ends an episode is that same state.
    """
    left = [(0.9, 0, 0.0, False), (0.1, 0, 1.0, True)]
    right = [(1.0, 0, 0.0, True)]
    return Table([[left, right]], [1.0])


def random_walk(n_states: int = 5, left_reward: float = 0.0) -> Table:
    """Examples 6.2 and 7.1. States 1 to `n_states` in a row, from the middle; action 0 is left.

    Reaching state 0 pays `left_reward`, and reaching state `n_states + 1` pays 1. Both end.
    """
    if n_states < 1 or n_states % 2 == 0:
        raise ValueError(f"A walk needs an odd number of states to have a middle, not {n_states}.")
    ends = {0: float(left_reward), n_states + 1: 1.0}

    def arrive(state: int) -> list[Successor]:
        return [(1.0, state, ends.get(state, 0.0), state in ends)]

    states = range(n_states + 2)
    outcomes = [_terminal(s, 2) if s in ends else [arrive(s - 1), arrive(s + 1)] for s in states]
    return Table(outcomes, [float(s == (n_states + 1) // 2) for s in states])


def leaping_walk(n_states: int = 1000, reach: int = 100) -> Table:
    """Example 9.1. States 1 to `n_states` in a row, from the middle; action 0 is left.

    A leap is 1 to `reach` states long. Leaving on the left pays -1, and on the right 1.
    """
    ends = {0: -1.0, n_states + 1: 1.0}
    states = range(n_states + 2)
    arrive = [(1 / reach, state, ends.get(state, 0.0), state in ends) for state in states]
    row = [arrive[0]] * reach + arrive + [arrive[-1]] * reach  # state s is at s + reach
    outcomes = [
        _terminal(s, 2) if s in ends else [row[s : s + reach], row[s + reach + 1 :][:reach]]
        for s in states
    ]
    return Table(outcomes, [float(s == (n_states + 1) // 2) for s in states])


def short_corridor() -> Table:
    """Example 13.1. From state 0 to state 3, -1 a step. Action 0 is left, but right in state 1."""
    landings = ((0, 1), (2, 0), (1, 3))
    outcomes = [[[(1.0, state, -1.0, state == 3)] for state in pair] for pair in landings]
    return Table([*outcomes, _terminal(3, 2)], [1.0, 0.0, 0.0, 0.0])


def jump_gridworld() -> Table:
    """Example 3.5. 5 by 5, with two squares that pay and jump. It never ends: use gamma = 0.9."""
    jumps = {(0, 1): ((4, 1), 10.0), (0, 3): ((2, 3), 5.0)}

    def move(square: Square, aim: Square) -> tuple[Square, float]:
        return jumps.get(square, (aim, 0.0 if _inside(aim, (5, 5)) == aim else -1.0))

    return _grid((5, 5), move)


def small_gridworld() -> Table:
    """Example 4.1. 4 by 4, -1 a step, from any square until the top left or bottom right corner."""
    return _grid((4, 4), lambda square, aim: (aim, -1.0), goals=[(0, 0), (3, 3)])


def windy_gridworld() -> Table:
    """Example 6.5. 7 by 10, -1 a step. The wind of the column that is left pushes upward."""

    def move(square: Square, aim: Square) -> tuple[Square, float]:
        return (aim[0] - WIND[square[1]], aim[1]), -1.0

    return _grid((7, len(WIND)), move, start=(3, 0), goals=[(3, 7)])


def cliff_walking() -> Table:
    """Example 6.6. 4 by 12, -1 a step. A step off the cliff pays -100 and leads to the start."""
    start, goal = (3, 0), (3, 11)

    def move(square: Square, aim: Square) -> tuple[Square, float]:
        return (start, -100.0) if start < _inside(aim, CLIFF_SHAPE) < goal else (aim, -1.0)

    return _grid(CLIFF_SHAPE, move, start=start, goals=[goal])


def dyna_maze() -> Table:
    """Example 8.1. 6 by 9 with walls. Reaching the goal pays 1, and every other step 0."""
    goal = (0, 8)

    def move(square: Square, aim: Square) -> tuple[Square, float]:
        return square if aim in MAZE_WALLS else aim, float(aim == goal)

    return _grid(MAZE_SHAPE, move, start=(2, 0), goals=[goal])


def _terminal(state: int, n_actions: int) -> list[list[Successor]]:
    return [[(1.0, state, 0.0, True)] for _ in range(n_actions)]


def _inside(square: Square, shape: Square) -> Square:
    return min(max(square[0], 0), shape[0] - 1), min(max(square[1], 0), shape[1] - 1)


def _grid(
    shape: Square,
    move: Callable[[Square, Square], tuple[Square, float]],
    start: Square | None = None,
    goals: Collection[Square] = (),
) -> Table:
    """Return a gridworld.

    `move(square, aim)` gives where a step toward `aim` lands, before the walls, and its reward.
    """
    squares = [(row, column) for row in range(shape[0]) for column in range(shape[1])]

    def step(square: Square, down: int, right: int) -> list[Successor]:
        landing, reward = move(square, (square[0] + down, square[1] + right))
        landing = _inside(landing, shape)
        return [(1.0, squares.index(landing), reward, landing in goals)]

    outcomes = [
        _terminal(state, len(MOVES)) if square in goals else [step(square, *way) for way in MOVES]
        for state, square in enumerate(squares)
    ]
    starts = [start] if start else [square for square in squares if square not in goals]
    return Table(outcomes, [(square in starts) / len(starts) for square in squares])
