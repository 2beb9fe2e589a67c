"""Places a check's numbers on a picture: one column for each, over the band that was allowed."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..results import Chart

# Heights are in pixels and widths in percent, so that text keeps its size on a narrow screen.
TOP, BOTTOM = 12, 172
USUAL_WIDTH = 420  # pixels; a phone has about half as many
WIDEST_BAND = 12  # percent
BAND_SHARE = 0.7  # of a column's width
LETTER_WIDTH = 6.5  # pixels
TICK_INTERVALS = 4  # at most, before the axis is widened to round numbers
# The least step between ticks, so that labels of four digits differ and the axis is never empty.
LEAST_RELATIVE_STEP, LEAST_STEP = 1e-3, 1e-9
LARGEST = 1e300  # beyond it, the span of an axis could overflow


@dataclass
class Column:
    """One number of a chart, with the band in which it should lie."""

    x: float
    label: str  # empty where labels would overlap
    optional: bool  # whether a narrow screen leaves the label out
    summary: str
    actual: float  # this and the next three are heights on the picture
    expected: float
    band_top: float
    band_bottom: float
    outside: bool


@dataclass
class Drawing:
    """A chart's columns and axis, ready for the template."""

    columns: list[Column]
    width: float  # of one column's band
    ticks: list[tuple[float, str]]


def draw(chart: Chart) -> Drawing:
    """Return the place of everything in a chart."""
    bands = [(e - m, e + m) for e, m in zip(chart.expected, chart.margin, strict=True)]
    values = [*chart.actual, *chart.expected, *(end for band in bands for end in band)]
    values = [value for value in values if abs(value) < LARGEST] or [0.0]
    low, high = min(values), max(values)
    if chart.kind == "frequencies":
        low, high = 0.0, min(high, 1.0)
    ticks = _ticks(low, high)

    def height(value: float) -> float:
        share = 1.0 if math.isnan(value) else (value - ticks[0]) / (ticks[-1] - ticks[0])
        return round(BOTTOM - min(max(share, 0.0), 1.0) * (BOTTOM - TOP), 1)

    step = 100 / max(len(bands), 1)
    longest = (max(map(len, chart.labels), default=0) + 1) * LETTER_WIDTH * 100 / USUAL_WIDTH
    every = math.ceil(longest / step)
    too_close = 2 * longest > every * step
    rows = zip(chart.labels, chart.actual, chart.expected, bands, strict=True)
    columns = [
        Column(
            round((index + 0.5) * step, 2),
            "" if index % every else label,
            too_close and index % (2 * every) > 0,
            f"{label}: yours {actual:.4g}, expected {expected:.4g}",
            height(actual),
            height(expected),
            height(top),
            height(bottom),
            outside=not bottom <= actual <= top,
        )
        for index, (label, actual, expected, (bottom, top)) in enumerate(rows)
    ]
    width = round(min(step * BAND_SHARE, WIDEST_BAND), 2)
    return Drawing(columns, width, [(height(t), f"{t:.4g}") for t in ticks])


def _ticks(low: float, high: float) -> list[float]:
    """Return round numbers, evenly spaced, that enclose the range."""
    rough = max((high - low) / TICK_INTERVALS, abs(high) * LEAST_RELATIVE_STEP, LEAST_STEP)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next((size * power for size in (1, 2, 5) if size * power >= rough), 10 * power)
    first = math.floor(low / step)
    return [index * step for index in range(first, max(math.ceil(high / step), first + 1) + 1)]
