"""Backup diagrams: the states and actions that an update's target is made from."""

from dataclasses import dataclass
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .drawing import GREY, INK, ORANGE, Point, action, as_diagram, label, panels, state, terminal

ARC_DEPTH = 0.5  # how far down its branches the arc of a maximum crosses them


@dataclass(frozen=True)
class Node:
    """A state or an action with no children is one whose estimate enters the target."""

    kind: Literal["state", "action", "end"]
    children: tuple["Node", ...] = ()
    note: str = ""
    is_maximum: bool = False
    spread: float = 0.6  # the distance between its children


def s(*children: Node, **options) -> Node:
    return Node("state", children, **options)


def a(*children: Node, **options) -> Node:
    return Node("action", children, **options)


SARSA = a(s(a()))
Q_LEARNING = a(s(a(), a(), a(), is_maximum=True))


def dynamic_programming() -> Figure:
    outcomes = a(s(), s(), spread=0.26)
    named = a(s(), s(note="$s'$"), spread=0.26, note="$a$")
    choices = (outcomes, outcomes, named)
    return _diagrams(
        {
            "Policy evaluation: average by $\\pi$": s(*choices, note="$s$"),
            "Value iteration: take the best": s(*choices, note="$s$", is_maximum=True),
        },
        height=2.4,
    )


def prediction() -> Figure:
    outcomes = a(s(), s(), spread=0.5)
    return _diagrams(
        {
            "Dynamic\nprogramming": s(outcomes, outcomes, spread=1.0),
            "TD(0)": s(a(s())),
            "2-step TD": s(a(s(a(s())))),
            "Monte Carlo": s(a(s(a(s(a(Node("end"))))))),
        },
        height=3.3,
    )


def control() -> Figure:
    return _diagrams({"Sarsa": SARSA, "2-step Sarsa": a(s(SARSA)), "Q-learning": Q_LEARNING})


def off_policy() -> Figure:
    last = a(note=r"$\rho_{t+2}$")
    sampled = a(s(a(s(last), note=r"$\rho_{t+1}$")), note="$S_t, A_t$")
    taken = a(s(a(), a(), a()), note="$A_{t+1}$")
    tree = a(s(a(), taken, a()), note="$S_t, A_t$")
    return _diagrams({"Off-policy 2-step Sarsa": sampled, "2-step tree backup": tree})


def expected_sarsa() -> Figure:
    average = a(s(a(), a(), a()))
    trees = {"Sarsa: sample": SARSA, "Expected Sarsa: average": average}
    return _diagrams({**trees, "Q-learning: maximum": Q_LEARNING}, height=2.1)


def _diagrams(trees: dict[str, Node], height: float = 2.8) -> Figure:
    figure, row = panels(len(trees), height)
    depth = max(map(_depth, trees.values()))
    for axes, (title, tree) in zip(row, trees.items(), strict=True):
        _draw(axes, tree, (0, 0))
        as_diagram(axes, (-1, 1), (-depth - 0.4, 0.4), title)
    keys = {"State": ("o", "white", 11), "Action": ("o", INK, 7)}
    keys["Estimate used in the target"] = ("o", ORANGE, 9)
    marks = [Line2D([], [], ls="", marker=m, mfc=c, mec=INK, ms=z) for m, c, z in keys.values()]
    figure.legend(marks, keys, loc="outside lower center", ncols=len(keys), handletextpad=0.2)
    return figure


def _depth(node: Node) -> int:
    return max((1 + _depth(child) for child in node.children), default=0)


def _draw(axes: Axes, node: Node, at: Point) -> None:
    x, y = at
    reach = node.spread * (len(node.children) - 1) / 2
    for index, child in enumerate(node.children):
        below = (x - reach + index * node.spread, y - 1)
        axes.plot(*zip(at, below, strict=True), color=GREY, linewidth=1.3)
        _draw(axes, child, below)
    if node.is_maximum:
        across = [step / 10 for step in range(-10, 11)]
        xs = [x + ARC_DEPTH * reach * each for each in across]
        axes.plot(xs, [y - ARC_DEPTH - 0.12 * (1 - each**2) for each in across], color=INK, lw=1.3)
        label(axes, (xs[0] - 0.08, y - ARC_DEPTH + 0.15), "max", align="right")
    if node.kind == "state":
        state(axes, at, fill="white" if node.children else ORANGE)
    elif node.kind == "action":
        action(axes, at, INK if node.children else ORANGE)
    else:
        terminal(axes, at)
    note = "End" if node.kind == "end" else node.note
    axes.annotate(note, at, (11, 0), textcoords="offset points", va="center", fontsize=11)
