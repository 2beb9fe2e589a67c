"""Chooses an exercise's answer key: recorded answers in a kit, and otherwise the reference."""

from __future__ import annotations

from ..course import Exercise
from ..recorded.exercise import RecordedExercise, as_checked
from .answer_key import AnswerKey
from .live_key import LiveKey
from .recorded_key import RecordedKey


def key_for(exercise: Exercise) -> AnswerKey:
    """Return a new key. Each grading needs its own, as a solution remembers its replays."""
    checked = as_checked(exercise)  # outside a kit, the exercise itself
    if isinstance(checked, RecordedExercise):
        return RecordedKey(checked.record)
    return LiveKey(exercise)
