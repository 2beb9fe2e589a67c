"""Tells a student what only the marking checks."""

from __future__ import annotations

from collections.abc import Sequence

from ..course import Exercise
from ..recorded.exercise import RecordedExercise, as_checked
from ..reports.text import listed, points


def marking_notes(exercises: Sequence[Exercise]) -> list[str]:
    """Return the notes on what a kit leaves to the marking. At marking there are none."""
    recorded = [each for each in map(as_checked, exercises) if isinstance(each, RecordedExercise)]
    records = {exercise.name: exercise.record for exercise in recorded}
    shortened = dict.fromkeys(name for record in records.values() for name in record.shortened)
    notes = ["This score is a self-check on recorded cases. Your mark comes from fresh ones."]
    if shortened:
        notes[0] += f" Only at marking are long runs compared in {_listed(list(shortened))}."
    notes += [
        f"{name}: only the marking can judge {_listed(record.unchecked)}. Here it is enough "
        "that your code runs."
        for name, record in records.items()
        if record.unchecked
    ]
    notes += [
        f"{exercise.name}: more is checked at marking, for {points(exercise.record.withheld)} of "
        f"its {points(exercise.points)} points. Those are not in this score."
        for exercise in recorded
        if exercise.record.withheld
    ]
    return notes if records else []


def _listed(names: Sequence[str]) -> str:
    return listed([f'"{name}"' for name in names])
