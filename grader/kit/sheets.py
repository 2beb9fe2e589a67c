"""Writes one solution's answers in the form that grader/recorded/answers.py reads."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from ..checks.draws import Draws
from ..checks.runs import Run
from ..checks.solution import Candidate, Solution
from ..checks.values import layout_of
from ..recorded.answers import CRASHED, AnswerSheet, path_of, stored_layout
from ..recorded.picks import key_of
from .quadratics import fit

DIGITS = 9  # these err by far less than float32 does, which every tolerance allows for


class SheetWriter:
    """Builds one sheet. Leaves share most draws and many results, so each is stored once."""

    def __init__(self) -> None:
        self._cases: dict[str, Any] = {}
        self._results: dict[tuple[Any, ...], tuple[int, list[np.ndarray]]] = {}
        self._draws: dict[tuple[Any, ...], int] = {}

    def add_answer(self, run: Run, solution: Solution) -> None:
        """Add the answer to a case without an environment."""
        self._cases[key_of(run.call)] = (
            solution.probabilities(run)
            if run.call.repeat
            else [[stored_layout(part), part.ravel().tolist()] for part in solution.answer(run)]
        )

    def add_leaf(self, run: Run, candidates: Sequence[Candidate], with_draws: bool) -> None:
        """Add the results of one sequence of actions, and `with_draws` their probabilities."""
        results, draws = self._results, self._draws
        leaf = []
        for candidate in candidates:
            parts = candidate.result
            key = layout_of(parts), *[part.tobytes() for part in parts]
            indices = [results.setdefault(key, (len(results), parts))[0]]
            if with_draws:
                indices += [draws.setdefault(row, len(draws)) for row in candidate.draws.since(0)]
            leaf.append(indices)
        self._tree(run)[path_of(run.tape.actions)] = leaf

    def add_quadratic(self, run: Run, solution: Solution, nudge: int = 0) -> None:
        """Add the answer to a case with continuous actions, if it is quadratic in them."""
        if entry := fit(run, solution, nudge):
            self._cases[key_of(run.call)] = entry

    def add_crash(self, run: Run) -> None:
        """Record that the solution raised an exception in this run."""
        if run.plays and not run.tape.is_continuous:
            self._tree(run)[path_of(run.tape.actions)] = CRASHED
        else:
            self._cases[key_of(run.call)] = CRASHED

    def finish(self, digits: int = DIGITS) -> AnswerSheet:
        """Return the sheet, with its numbers rounded to so many significant digits."""
        short = cache(lambda number: float(f"{number:.{digits}g}"))
        results = [
            [[stored_layout(part), list(map(short, part.ravel().tolist()))] for part in parts]
            for _, parts in self._results.values()
        ]
        distinct = Draws()
        for row in self._draws:
            distinct.add(*row)
        draws = [
            [position, list(map(short, probabilities)), int(choice), *flags]
            for position, probabilities, choice, *flags in distinct
        ]
        return {"cases": self._cases, "results": results, "draws": draws}

    def _tree(self, run: Run) -> dict[str, Any]:
        return self._cases.setdefault(key_of(run.call), {})
