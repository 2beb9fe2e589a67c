"""The checks of a replay buffer, which may store and draw its transitions in any way."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np

from ...drivers.networks import buffers
from ...reports.text import listed, plural
from ...sandbox.calls import Driver
from ..base import Check, Finding, Trial
from ..cases import Case
from ..exact import Arrays, Exact
from ..runs import Run
from ..solution import Solution

PARTS = ("states", "actions", "rewards", "next states", "terminated flags")
STORES = "keeps the latest transitions"
MAX_LISTED = 8
EFFORT = 0.15  # each run draws dozens of batches
Words = Callable[[Case, Arrays, Arrays], Iterator[str]]


class _InWords(Exact):
    """An `Exact` check whose failure is put into sentences, since its figures are only codes."""

    def __init__(
        self,
        name: str,
        cases: Callable[[Random], Iterable[Case]],
        driver: Driver,
        words: Words,
        weight: float = 1,
    ) -> None:
        needs = [] if name == STORES else [STORES]
        super().__init__(name, cases, weight=weight, needs=needs, driver=driver, tolerance=_exactly)
        self.change_scenarios(lambda scenario: replace(scenario, effort=EFFORT))
        self._words = words

    def examine_run(self, trial: Trial, run: Run, solution: Solution) -> Finding | None:
        finding = super().examine_run(trial, run, solution)
        if not (finding and finding.disagreement):
            return finding

        def describe() -> str:
            capacity, adds = run.case["capacity"], plural(run.case["n_adds"], "transition")
            setting = f"A buffer of capacity {capacity} was given {adds}, numbered from 1."
            sentences = self._words(run.case, *self._side_by_side(run, solution))
            return f"{next(sentences)}\n\n{setting}"

        return replace(finding, describe=describe)


def buffer_checks() -> list[Check]:
    """Return the checks of a class `(capacity, rng)` with `add`, `len` and a uniform `sample`."""
    return [
        _InWords(STORES, partial(_fillings, False), buffers.fill, _stored, weight=2),
        _InWords("keeps copies", partial(_fillings, True), buffers.fill, _stored),
        _InWords("draws uniformly", _drawings, buffers.draw, _drawn),
    ]


def _exactly(case: Case, expected: np.ndarray) -> float:
    return 0.0


def _fillings(overwrites: bool, rng: Random) -> Iterator[Case]:
    sizes = [(3, 2), (3, 3), (3, 4), (1, 3), (4, 10), (rng.randint(5, 7), rng.randint(15, 17))]
    for capacity, n_adds in [(3, 2), (2, 5)] if overwrites else sizes:
        stream = rng.getrandbits(48)
        yield {"capacity": capacity, "n_adds": n_adds, "overwrites": overwrites, "stream": stream}


def _drawings(rng: Random) -> Iterator[Case]:
    held = 3 * buffers.BATCH_SIZE
    for capacity, n_adds in ((2 * held, held), (held, held + rng.randint(10, 30))):
        yield {"capacity": capacity, "n_adds": n_adds, "stream": rng.getrandbits(48)}


def _stored(case: Case, actual: Arrays, expected: Arrays) -> Iterator[str]:
    """Yield a sentence for each difference in the result of `buffers.fill`."""
    lengths, dtypes, shapes, altered, held = (
        np.flatnonzero(mine != right) for mine, right in zip(actual, expected, strict=True)
    )
    for adds in lengths.tolist():
        when = f"After {plural(min(adds, case['n_adds']), 'call')} of `add`"
        yield f"{when}, len(buffer) is {actual[0][adds]:g}, and should be {expected[0][adds]:g}."
    if not (actual[1].any() or actual[2].any()):
        yield "`sample` did not return a tuple of five tensors."
    for part in dtypes:
        mine, right = (dict(enumerate(buffers.DTYPES)).get(r[1][part]) for r in (actual, expected))
        yield f"The {PARTS[part]} of a batch are {mine}, and should be a tensor of {right}."
    for part in shapes:
        shape = "(B, d)" if "states" in PARTS[part] else "(B,)"
        yield f"The {PARTS[part]} of a batch do not have the shape {shape}."
    if len(altered):
        parts = listed([PARTS[part] for part in altered])
        why = " The caller wrote into its arrays after each `add`." if case["overwrites"] else ""
        yield f"A batch has a row that was never added: its {parts} do not fit.{why}"
    yield _held(expected[4], held)


def _drawn(case: Case, actual: Arrays, expected: Arrays) -> Iterator[str]:
    """Yield a sentence for each difference in the result of `buffers.draw`."""
    _, groups, neighbours, repeats = actual
    batches = f"In {buffers.BATCHES} batches of {buffers.BATCH_SIZE}"
    if len(missed := np.flatnonzero(actual[0] != expected[0])):
        yield _held(expected[0], missed)
    for group in np.flatnonzero(groups != expected[1]):
        quarter = ("newest", "second newest", "second oldest", "oldest")[group]
        how = "often" if groups[group] > expected[1][group] else "seldom"
        yield f"{batches}, the {quarter} quarter of the transitions came up far too {how}."
    if neighbours != expected[2]:
        yield f"{batches}, the rows of a batch were not drawn independently of their order."
    same = "the same batches" if repeats else "other batches"
    yield f"Two buffers, each with an `rng` of its own, gave {same}."


def _held(expected: np.ndarray, differing: np.ndarray) -> str:
    is_missing = bool(expected[differing[0]])
    alike = [str(n + 1) for n in differing if bool(expected[n]) == is_missing][:MAX_LISTED]
    which = f"transition {alike[0]}" if len(alike) == 1 else f"transitions {listed(alike)}"
    if is_missing:
        return f"In many batches, `sample` never gave {which}, which the buffer should hold."
    return f"`sample` gave {which}, which should have been dropped."
