"""Rubrics: the course's items for each question, with what markers have added and changed.

A student's mark stores which items apply, and never their points. So a change of an item's points
reaches everyone who was given it.
"""

from __future__ import annotations

import hashlib
import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ...reports.text import one_line, printable
from ...reports.text import points as points_text
from .records import Change

EVERYONE = ""  # the id under which changes to rubrics are kept
ITEM, START = "rubric item", "rubric start"  # their fields

Start = Literal["zero", "full", "checks"]


@dataclass(frozen=True)
class Item:
    """One line of a rubric, which a marker gives or withholds."""

    key: str
    text: str
    points: float  # negative for a deduction


@dataclass
class Rubric:
    """The items of one exercise or question."""

    start: Start = "checks"  # the mark that the items' points are added to
    items: dict[str, Item] = field(default_factory=dict)

    def base(self, maximum: float, automatic: float | None) -> float | None:
        """Return the mark that the items' points are added to."""
        return {"zero": 0.0, "full": maximum, "checks": automatic}[self.start]

    def mark(self, keys: Iterable[str], maximum: float, automatic: float | None) -> float | None:
        """Return the mark that these items give, or None if one of them no longer exists."""
        base, items = self.base(maximum, automatic), [self.items.get(key) for key in keys]
        if base is None or None in items:
            return None
        return round(min(max(base + sum(item.points for item in items if item), 0.0), maximum), 2)


def item_key(text: str) -> str:
    """Return the key of an item by its first wording, so that the course may reorder its items."""
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:12]


def item_value(key: str, text: str = "", points: float | None = None) -> str:
    """Return the value of a change that sets an item or, with no points, removes it."""
    return json.dumps({"key": key, "text": text, "points": points}, ensure_ascii=False)


def is_item_value(value: object) -> bool:
    """Return whether a value has the form that `item_value` gives."""
    try:
        item = Item(**json.loads(str(value)))
        words = item.key + item.text
        return printable(words) == words and (item.points is None or math.isfinite(item.points))
    except (ValueError, TypeError, OverflowError, RecursionError):
        return False


def load_rubrics(
    parts: Iterable[str], questions: Mapping[str, Mapping[str, Any]], changes: Iterable[Change]
) -> dict[str, Rubric]:
    """Return a rubric for each exercise and question. An exercise's adjusts the checks' mark."""
    rubrics = {name: Rubric() for name in parts}
    for name, question in questions.items():
        items = [Item(item_key(text), text, points) for text, points in question["rubric"]]
        rubrics[name] = Rubric(usual_start(items), {item.key: item for item in items})
    for change in changes:
        if rubric := rubrics.get(change.exercise):
            _apply(change, rubric)
    return rubrics


def usual_start(items: list[Item]) -> Start:
    """Return where a rubric starts. One of nothing but deductions counts down from full marks."""
    return "full" if items and all(item.points <= 0 for item in items) else "zero"


def describe(change: Change, rubrics: Mapping[str, Rubric]) -> str:
    """Return the value of any change in words."""
    if change.value is None:
        return "cleared"
    if isinstance(change.value, float):
        return points_text(change.value)
    if change.field == ITEM:
        item = Item(**json.loads(change.value))
        return f"{item.text}: {'removed' if item.points is None else points_text(item.points)}"
    if change.field == "items":
        items = rubrics.get(change.exercise, Rubric()).items
        keys = change.value.split()
        return "; ".join(items[key].text if key in items else "a removed item" for key in keys)
    return change.value


def describe_fully(change: Change, rubrics: Mapping[str, Rubric]) -> str:
    """Return a change in one line, with who made it and when."""
    what = f"{change.exercise} {change.field}: {describe(change, rubrics)}"
    return one_line(f"{what} (by {change.author}, {change.time})")


def _apply(change: Change, rubric: Rubric) -> None:
    if change.field == START and rubric.start != "checks":
        rubric.start = "full" if change.value == "full" else "zero"
    elif change.field == ITEM:
        item = Item(**json.loads(str(change.value)))
        if item.points is None:
            rubric.items.pop(item.key, None)
        else:
            rubric.items[item.key] = item
