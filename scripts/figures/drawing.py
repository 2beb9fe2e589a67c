"""The style, shapes and file format that all figures share."""

from collections.abc import Callable
from io import BytesIO

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from grader.plots.drawing import COLORS, STYLE

Point = tuple[float, float]

BLUE, ORANGE, GREEN, PINK = COLORS[:4]
INK, GREY, PALE = "0.15", "0.55", "0.88"
WIDTH = 7.2  # inches
DPI = 100  # a notebook shows a picture pixel for pixel, and 720 fit its column
PALETTE_SIZE = 96  # a palette makes the file a third of the size, and each notebook holds a copy


def as_png(draw: Callable[[], Figure]) -> bytes:
    full, small = BytesIO(), BytesIO()
    with rc_context({**STYLE, "legend.fontsize": 9.5}):
        draw().savefig(full, format="png", dpi=DPI)
    picture = Image.open(full).convert("RGB")
    picture.quantize(PALETTE_SIZE, Image.Quantize.MAXCOVERAGE).save(small, "png", optimize=True)
    return small.getvalue()


def panels(count: int, height: float = 2.8, **options: object) -> tuple[Figure, list[Axes]]:
    """Return a figure and its row of panels. `options` are those of `Figure.subplots`."""
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    return figure, list(figure.subplots(1, count, squeeze=False, **options)[0])


def as_diagram(axes: Axes, x: Point, y: Point, title: str = "") -> None:
    axes.set(xlim=x, ylim=y, title=title)
    axes.set_axis_off()


def label(axes: Axes, at: Point, text: str, color: str = INK, align: str = "center") -> None:
    axes.text(*at, text, color=color, ha=align, va="center", zorder=4)


def state(axes: Axes, at: Point, text: str = "", size: float = 15, fill: str = "white") -> None:
    axes.plot(*at, "o", markersize=size, color=fill, markeredgecolor=INK, zorder=3)
    label(axes, at, text)


def terminal(axes: Axes, at: Point, size: float = 15) -> None:
    axes.plot(*at, "s", markersize=size, color=GREY, markeredgecolor=INK, zorder=3)


def action(axes: Axes, at: Point, color: str = INK) -> None:
    axes.plot(*at, "o", markersize=8, color=color, zorder=3)


def arrow(axes: Axes, start: Point, end: Point, bend: float = 0, gaps: Point = (16, 16)) -> None:
    """Draw an arrow that leaves `gaps`, in points, at its ends for the shapes that it joins."""
    style = {"arrowstyle": "-|>", "color": INK, "connectionstyle": f"arc3,rad={bend}"}
    axes.annotate("", end, start, arrowprops={**style, "shrinkA": gaps[0], "shrinkB": gaps[1]})
