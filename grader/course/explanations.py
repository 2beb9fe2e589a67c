"""Writes known mistakes without their edits, which would give the reference away."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable

from .costs import OTHER_EXERCISES
from .settings import FORMAT
from .variants import Variant


def explanations_file(mistakes: Iterable[Variant], exercises: Collection[str]) -> str:
    """Return a file of mistakes with their titles, explanations and costs in these exercises."""
    tables = (_table(mistake, {OTHER_EXERCISES, *exercises}) for mistake in mistakes)
    return "\n".join([f"format = {FORMAT}\n", *tables])


def quoted(text: str) -> str:
    """Return the text as a string of TOML."""
    return json.dumps(text, ensure_ascii=False)


def _table(mistake: Variant, exercises: Collection[str]) -> str:
    costs = mistake.cost.values
    cost = ", ".join(f"{quoted(name)} = {costs[name]}" for name in costs if name in exercises)
    return (
        f"[{quoted(mistake.name)}]\ntitle = {quoted(mistake.title)}\n"
        f"explanation = {quoted(mistake.explanation)}\ncost = {{ {cost} }}\nforms = []\n"
    )
