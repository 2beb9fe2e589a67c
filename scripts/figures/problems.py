"""Figures of the problems that the lessons and experiments use."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from grader.environments import solving, textbook
from grader.environments.env import TableEnv
from reference.planning import dyna_q

from .drawing import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PALE,
    action,
    arrow,
    as_diagram,
    label,
    panels,
    state,
    terminal,
)

LARGE = 28  # points across a state that has a name in it
TO_END = (16, 10)  # the gaps of an arrow from such a state to a terminal one


def infinite_variance() -> Figure:
    figure, (diagram, terms) = panels(2)
    state(diagram, (2, 0), "$s$", LARGE)
    action(diagram, (1, 0))
    terminal(diagram, (0, 0))
    terminal(diagram, (3, 0))
    arrow(diagram, (2, 0), (1, 0), gaps=(16, 5))
    arrow(diagram, (2, 0), (3, 0), gaps=TO_END)
    arrow(diagram, (1, 0), (0, 0), gaps=(5, 10))
    arrow(diagram, (1, 0), (2, 0), bend=-1.1, gaps=(5, 16))
    label(diagram, (1.42, -0.17), "left")
    label(diagram, (2.55, -0.27), "right\nreward 0")
    label(diagram, (0.5, -0.27), "0.1\nreward 1")
    label(diagram, (1.5, 0.58), "0.9, reward 0")
    as_diagram(diagram, (-0.2, 3.2), (-0.9, 1), "The problem")
    k = np.arange(13)
    chances, ratios = 0.5 ** (k + 1) * 0.9**k * 0.1, 2.0 ** (k + 1)
    terms.semilogy(k, chances * ratios**2, "o-", color=ORANGE, markersize=4, label="Mean square")
    terms.semilogy(k, chances * ratios, "s-", color=BLUE, markersize=4, label="Mean")
    terms.set(title="The terms of the two sums", xlabel="Times that the episode comes back, $k$")
    terms.legend()
    return figure


def random_walk() -> Figure:
    values = solving.state_values(textbook.random_walk(), np.full((7, 2), 0.5), 1.0)
    figure, [axes] = panels(1, 1.4)
    for place in range(1, 6):
        state(axes, (place, 0), f"{6 * values[place]:.0f}/6", LARGE + 4)
        for neighbour in (place - 1, place + 1):
            is_end = neighbour in (0, 6)
            gaps = (18, 10 if is_end else 18)
            arrow(axes, (place, 0), (neighbour, 0), bend=0 if is_end else -0.25, gaps=gaps)
    for end, reward in ((0, 0), (6, 1)):
        terminal(axes, (end, 0))
        label(axes, (end, 0.55), f"Reward {reward}")
    label(axes, (3, 0.7), "Start")
    as_diagram(axes, (-0.5, 6.5), (-0.7, 1))
    return figure


def cliff() -> Figure:
    table, (rows, columns) = textbook.cliff_walking(), textbook.CLIFF_SHAPE
    figure, [axes] = panels(1, 2.9)
    _grid(axes, textbook.CLIFF_SHAPE)
    axes.add_patch(Rectangle((0.5, rows - 1.5), columns - 2, 1, color=PALE, zorder=2))
    label(axes, ((columns - 1) / 2, rows - 1), "The cliff: −100, and back to the start")
    paths = {
        "Q-learning's goal: the optimal policy": (0.0, ORANGE, "-", 0.08),
        "Sarsa's goal: the best ε-greedy policy": (0.1, BLUE, "--", -0.08),
    }
    for name, (epsilon, color, dashes, inset) in paths.items():
        greedy = solving.optimal_action_values(table, 1.0, epsilon).argmax(axis=1)
        path, is_over = [int(np.argmax(table.start))], False
        while not is_over:
            [(_, landing, _, is_over)] = table.outcomes[path[-1]][greedy[path[-1]]]
            path.append(landing)
        y, x = np.divmod(np.array(path, dtype=float), columns)
        y[[0, -1]] -= 0.3  # clear of the letters
        x += inset * np.where(x < columns / 2, 1, -1)  # so that the paths lie side by side
        axes.plot(x, y, dashes, color=color, linewidth=2.2, label=name)
    label(axes, (0, rows - 1), "S")
    label(axes, (columns - 1, rows - 1), "G")
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def maze() -> Figure:
    table, shape, n_episodes = textbook.dyna_maze(), textbook.MAZE_SHAPE, 3
    figure, row = panels(2, 2.7)
    for axes, (title, n_planning) in zip(
        row, {"No planning": 0, "50 planning updates a step": 50}.items(), strict=True
    ):
        env = TableEnv(table)
        env.reset(seed=0)
        Q = dyna_q(env, n_planning, n_episodes, 0.1, 0.1, 0.95, np.random.default_rng(0))
        _grid(axes, shape)
        for y, x in textbook.MAZE_WALLS:
            axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, color=GREY, zorder=2))
        for place in np.flatnonzero(Q.max(axis=1)):
            y, x = divmod(place, shape[1])
            axes.text(
                x, y, "↑→↓←"[Q[place].argmax()], color=BLUE, size=15, ha="center", va="center"
            )
        label(axes, (-0.3, 1.75), "S")
        label(axes, (8, 0), "G")
        axes.set_title(title)
    return figure


def divergence() -> Figure:
    figure, (diagram, curves) = panels(2, 3.0, width_ratios=[2, 3])
    state(diagram, (0, 0), "$w$", LARGE)
    state(diagram, (1, 0), "$2w$", LARGE)
    terminal(diagram, (2, 0))
    arrow(diagram, (0, 0), (1, 0))
    arrow(diagram, (1, 0), (2, 0), gaps=TO_END)
    label(diagram, (1, -0.35), "Every reward is 0")
    as_diagram(diagram, (-0.3, 2.2), (-1, 0.8), "One weight for two states")
    shared, table = np.array([[1.0], [2.0]]), np.eye(2)
    runs = {
        "All three": (_first_values(shared, 0.9, 10), ORANGE, "-"),
        "A table": (_first_values(table, 0.9, 10), BLUE, "--"),
        "On-policy": (_first_values(shared, 0.9, 1), GREEN, "-"),
        "Monte Carlo": (_first_values(shared, 0.0, 10), INK, ":"),
    }
    for name, (values, color, dashes) in runs.items():
        curves.plot(values, dashes, color=color, label=name)
    curves.set(xlabel="Updates of the first state", ylabel="Its estimate", ylim=(-0.2, 5))
    curves.legend(loc="upper right")
    return figure


def _first_values(features: np.ndarray, share: float, period: int) -> list[float]:
    """Return the first state's estimates, when the second gets one update for `period` of its.

    The first state's target is `share` of the second's estimate: γ for TD, and 0 for Monte Carlo.
    """
    alpha, (first, second) = 0.05, features
    w = np.linalg.lstsq(features, [1.0, 2.0], rcond=None)[0]
    values = [first @ w]
    for count in range(1, 600):
        w += alpha * (share * second @ w - first @ w) * first
        if count % period == 0:
            w -= alpha * (second @ w) * second
        values.append(first @ w)
    return values


def tiles() -> Figure:
    point, side = np.array([1.55, 1.85]), 4
    figure, row = panels(4, 2.1)
    for index, color in enumerate((BLUE, ORANGE, GREEN)):
        origin = -np.array([index, 2 * index % 3]) / 3
        corner = origin + np.floor(point - origin)
        for line in range(side + 1):
            row[index].axvline(origin[0] + line, color=color, linewidth=1)
            row[index].axhline(origin[1] + line, color=color, linewidth=1)
        for axes in (row[index], row[-1]):
            axes.add_patch(Rectangle(corner, 1, 1, color=color, alpha=0.35))
        row[index].set_title(f"Tiling {index + 1}")
    row[-1].set_title("The active tiles")
    for axes in row:
        action(axes, tuple(point))
        axes.set(xlim=(0, side - 1), ylim=(0, side - 1), xticks=[], yticks=[], aspect="equal")
        axes.spines[:].set_visible(True)
    return figure


def corridor() -> Figure:
    figure, (diagram, hill) = panels(2)
    for place in range(3):
        state(diagram, (place, 0), "S" if place == 0 else "", LARGE)
        arrow(diagram, (place, 0), (place + 1, 0), bend=-0.5)
        label(diagram, (place + 0.5, 0.35), "left" if place == 1 else "right", _swapped(place))
        if place:
            arrow(diagram, (place, 0), (place - 1, 0), bend=-0.5)
            label(diagram, (place - 0.5, -0.35), "right" if place == 1 else "left", _swapped(place))
    terminal(diagram, (3, 0), LARGE - 6)
    label(diagram, (1.5, -0.85), "Each step pays −1.\nGoing left in S stays in S.")
    as_diagram(diagram, (-0.3, 3.3), (-1.1, 0.8), "Three states that look alike")
    table, chances = textbook.short_corridor(), np.linspace(0.05, 0.97, 93)
    values = [solving.state_values(table, np.tile([1 - p, p], (4, 1)), 1.0)[0] for p in chances]
    hill.plot(chances, values)
    hill.set(title="The value of S", xlabel="Chance of choosing right", xlim=(0, 1), ylim=(-80, 0))
    return figure


def _swapped(place: int) -> str:
    """Return the colour of a corridor state's actions, which marks the one that swaps them."""
    return ORANGE if place == 1 else INK


def _grid(axes: Axes, shape: tuple[int, int]) -> None:
    """Draw empty cells, whose middles are at (column, row) from the top left."""
    rows, columns = np.arange(shape[0] + 1) - 0.5, np.arange(shape[1] + 1) - 0.5
    axes.hlines(rows, columns[0], columns[-1], color="0.75", linewidth=0.8, zorder=1)
    axes.vlines(columns, rows[0], rows[-1], color="0.75", linewidth=0.8, zorder=1)
    as_diagram(axes, (-0.55, columns[-1] + 0.05), (rows[-1] + 0.05, -0.55))
    axes.set_aspect("equal")
