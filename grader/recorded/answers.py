"""One solution's recorded answers: a cache of the live replay, behind the same interface.

A sheet is JSON. `cases` has an entry for each case: the result of a function that draws nothing,
the chances of a single draw, or a tree. A tree maps each sequence of actions to its candidates,
each a result and its draws, as indices into the sheet's `results` and `draws`. For
continuous actions, see quadratics.py.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..checks.draws import Draw, Draws
from ..checks.entries import UNGRADED, Entries
from ..checks.runs import Run
from ..checks.solution import Candidate, CrashedError, UnansweredError
from ..sandbox.plain_data import to_key
from .picks import key_of
from .quadratics import answer_at

AnswerSheet = dict[str, Any]
CRASHED = None  # in place of an answer
NUDGES = (1, -1)  # one pair stands for all: it reverses whatever rounding could in a short run


class RecordedSolution:
    """A solution that looks its answers up. `sheet(nudge)` loads those for rewards so nudged."""

    function = None
    is_sampled = True

    def __init__(self, sheet: Callable[[int], AnswerSheet]) -> None:
        self._sheet = sheet
        self._found: dict[tuple[str, str, int], list[Candidate]] = {}

    def answer(self, run: Run) -> list[np.ndarray]:
        return _arrays(self._entry(run, 0))

    def probabilities(self, run: Run) -> list[float]:
        return self._entry(run, 0)

    def candidates(self, run: Run, nudge: float = 0) -> list[Candidate]:
        nudge = NUDGES[nudge < 0] if nudge else 0
        if run.tape.is_continuous:
            parts, normals = answer_at(self._entry(run, nudge), run.tape.actions)
            return [Candidate(_arrays(parts), Draws(), normals)]
        tree, path = self._entry(run, nudge), path_of(run.tape.actions)
        if path not in tree:
            raise UnansweredError(self._departure(run, tree, path, nudge))
        key = key_of(run.call), path, nudge
        if key not in self._found:
            self._found[key] = self._decode(_uncrashed(tree[path]), nudge)
        return self._found[key]

    def _entry(self, run: Run, nudge: int) -> Any:
        cases = self._sheet(nudge)["cases"]
        if key_of(run.call) not in cases:
            raise UnansweredError
        return _uncrashed(cases[key_of(run.call)])

    def _decode(self, leaf: list[list[int]], nudge: int) -> list[Candidate]:
        sheet = self._sheet(nudge)
        return [
            Candidate(_arrays(sheet["results"][result]), Draws(sheet["draws"][d] for d in draws))
            for result, *draws in leaf
        ]

    def _departure(self, run: Run, tree: dict[str, Any], path: str, nudge: int) -> Draw | None:
        """Return the draw that took the run off the tree, if this solution could not make it."""
        if not self._sheet(nudge)["draws"]:
            return None
        shared, nearest = max((len(os.path.commonprefix([path, leaf])), leaf) for leaf in tree)
        draws = [
            draw._replace(choice=run.tape.actions[shared])
            for candidate in self._decode(tree[nearest] or [], nudge)
            for draw in candidate.draws
            if draw.position == shared < len(path) and not draw.hidden
        ]
        return draws[0] if draws and not any(d.probabilities[d.choice] for d in draws) else None


def path_of(actions: Sequence[int]) -> str:
    """Return a leaf's key, which has one character for each action."""
    return "".join([chr(ord("0") + action) for action in actions])


def _uncrashed(entry: Any) -> Any:
    if entry is CRASHED:
        raise CrashedError
    return entry


def _arrays(parts: list[Any]) -> list[np.ndarray]:
    """Return the parts of a result, each stored as its `stored_layout` and a row of numbers."""
    return [_array(layout, numbers) for layout, numbers in parts]


def stored_layout(part: np.ndarray) -> Any:
    """Return a part's shape, or its keys, or None if it is not graded."""
    if isinstance(part, Entries):
        return {"keys": part.spellings}
    return None if part is UNGRADED else part.shape


def _array(layout: Any, numbers: list[float]) -> np.ndarray:
    if isinstance(layout, dict):
        return Entries.of(numbers, [tuple(map(to_key, keys)) for keys in layout["keys"]])
    return UNGRADED if layout is None else np.array(numbers, dtype=float).reshape(layout)
