"""Finds the submissions that share rare code, and those that are the reference.

Only rare shingles are looked up, and each has few holders. So the work for one submission has a
bound that does not depend on the size of the class.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from ...reports.class_page import SimilarPair
from .shingles import LENGTH, Shingles

# What more than the square root of the class has is common, within these bounds.
FEWEST_HOLDERS, MOST_HOLDERS = 3, 25
SMALLEST_CLASS = 20  # a smaller class says little about what is rare, and is weighed as this one
ALIKE = 0.7  # of the shorter answer's shingles, the share that the other must have
ALIKE_IN_RARE = 0.6  # the same, of its rare shingles
ALIKE_TO_REFERENCE = 0.85  # of the reference's shingles
# Evidence is counted in shingles that only the two have. One odd line makes up to 2 * LENGTH.
ENOUGH_EVIDENCE = 5 * LENGTH
ENOUGH_IF_VERBATIM = 3 * LENGTH  # of the reference, where its very names are kept too
# With one changed line, a rare failure that the course does not know is enough. A known one is not.
UNKNOWN_MISTAKE_EVIDENCE, KNOWN_MISTAKE_EVIDENCE = 4.5 * LENGTH, 2 * LENGTH
# Work that is the same throughout needs no rare line, if its mix of common ones is unlikely enough:
# less than this many students in the class would be expected to write it by chance.
CHANCE_TWINS = 0.01
SHINGLES_PER_CHOICE = 2 * LENGTH  # those that change with the way in which one line is written

# Whether a student's exercise is the reference's word for word, given their id and its name.
Verbatim = Callable[[str, str], bool]
_NONE: Shingles = np.zeros(0, np.uint64)


@dataclass
class ShingledWork:
    """One submission's shingles and faults, by exercise."""

    id: str
    code: dict[str, Shingles]
    mistakes: dict[str, Sequence[str]] = field(default_factory=dict)
    behaviours: dict[str, str] = field(default_factory=dict)  # of failures with no name


def find_similar_pairs(
    works: Sequence[ShingledWork],
    reference: Mapping[str, Shingles],
    is_verbatim: Verbatim = lambda id, name: False,
) -> list[SimilarPair]:
    """Return what is worth a look, the strongest first."""
    comparison = _Comparison(works, reference)
    pairs = comparison.twins()
    for pair, names in comparison.candidates().items():
        if similar := comparison.weigh(*pair, names):
            pairs[pair] = similar
    copies = (_beside_reference(work, reference, is_verbatim) for work in works)
    found = [each for each in (*pairs.values(), *copies) if each]
    return sorted(found, key=lambda each: (-each.lines, each.first, each.second))


class _Comparison:
    """The rarity of every shingle and fault in a class, by which pairs are weighed."""

    def __init__(self, works: Sequence[ShingledWork], reference: Mapping[str, Shingles]) -> None:
        self.works, self.exercises = works, list(reference)
        self._most = min(max(round(math.sqrt(len(works))), FEWEST_HOLDERS), MOST_HOLDERS)
        held = [_union([*work.code.values()]) for work in works]
        shingles, holders = np.unique(np.concatenate([_NONE, *held]), return_counts=True)
        # The reference is how the task is naturally solved, however small the class is.
        is_own = ~np.isin(shingles, _union([*reference.values()]))
        is_rare = is_own & (holders <= self._most)
        surprise = is_own * np.log(len(works) / holders) / SHINGLES_PER_CHOICE
        self._surprise = [surprise[np.searchsorted(shingles, each)].sum() for each in held]
        self._weights = self._rarity(holders)
        # Each answer's rare shingles, as places in `shingles` and so in `_weights`.
        self._rare: list[dict[str, NDArray[np.intp]]] = []
        for work in works:
            places = {name: np.searchsorted(shingles, code) for name, code in work.code.items()}
            self._rare.append({name: each[is_rare[each]] for name, each in places.items()})
        self._faults = [{name: _faults(work, name) for name in work.code} for work in works]
        self._fault_holders = Counter(
            (name, fault) for faults in self._faults for name in faults for fault in faults[name]
        )

    def twins(self) -> dict[tuple[int, int], SimilarPair]:
        """Return the pairs whose code is the same in every exercise, and unlikely to be."""
        groups = defaultdict(list)
        for place, work in enumerate(self.works):
            if self._surprise[place] >= math.log(len(self.works) / CHANCE_TWINS):
                groups[hash(tuple(code.tobytes() for code in work.code.values()))].append(place)
        pairs = {}
        for group in (each for each in groups.values() if len(each) <= self._most):
            for first, second in combinations(group, 2):
                a, b, rare = self.works[first], self.works[second], self._rare[first].values()
                pairs[first, second] = SimilarPair(
                    a.id, b.id, [*a.code], 1.0, self._lines(rare), []
                )
        return pairs

    def candidates(self) -> dict[tuple[int, int], list[str]]:
        """Return the pairs that may have enough evidence, with the exercises that give it."""
        names, bounds = defaultdict(list), defaultdict[tuple[int, int], float](float)
        for name in self.exercises:
            for first, second, weight in self._sharing(name):
                names[first, second].append(name)
                bounds[first, second] += weight + self._fault_evidence(first, second, name)
        return {pair: names[pair] for pair in names if bounds[pair] >= ENOUGH_EVIDENCE}

    def weigh(self, first: int, second: int, names: list[str]) -> SimilarPair | None:
        """Return the pair if these exercises give enough evidence, or else None.

        A helper that several exercises use counts once, and so does a mistake in it.
        """
        a, b = self.works[first], self.works[second]
        sizes = {name: min(len(a.code[name]), len(b.code[name])) for name in names}
        same = {name: len(_common(a.code[name], b.code[name])) for name in names}
        rare = {
            name: _common(self._rare[first][name], self._rare[second][name])
            for name in names
            if same[name] >= ALIKE * sizes[name]
        }
        if not rare:
            return None
        faults = {name: self._fault_evidence(first, second, name) for name in rare}
        lines = self._lines(rare.values())
        if lines * LENGTH + max(faults.values()) < ENOUGH_EVIDENCE:
            return None
        order = sorted(rare, key=lambda name: -len(rare[name]) - faults[name])
        share = sum(same[name] for name in rare) / sum(sizes[name] for name in rare)
        mistakes = [name for name in order if faults[name]]
        return SimilarPair(a.id, b.id, order, round(share, 2), lines, mistakes)

    def _lines(self, rare: Iterable[NDArray[np.intp]]) -> float:
        """Return the weight of these shingles, in lines of code."""
        return round(float(self._weights[np.unique(np.concatenate([*rare]))].sum()) / LENGTH, 1)

    def _sharing(self, name: str) -> Iterator[tuple[int, int, float]]:
        """Yield the pairs that share most of their rare shingles here, with the shared weight."""
        answers = [rare.get(name, np.zeros(0, np.intp)) for rare in self._rare]
        sizes = np.array([len(each) for each in answers])
        if not sizes.any():
            return
        shingles = np.concatenate(answers)
        order = np.argsort(shingles, kind="stable")
        index, owners = shingles[order], np.repeat(np.arange(len(answers)), sizes)[order]
        positions = np.split(np.argsort(order), np.cumsum(sizes)[:-1])
        for first, (own, position) in enumerate(zip(answers, positions, strict=True)):
            # The sort is stable, so each shingle's later holders stand right after this one.
            counts = np.searchsorted(index, own, "right") - position - 1
            if not counts.any():
                continue
            starts = position + 1 - (np.cumsum(counts) - counts)
            holders = owners[np.repeat(starts, counts) + np.arange(counts.sum())]
            others, which, shared = np.unique(holders, return_inverse=True, return_counts=True)
            weights = np.bincount(which, np.repeat(self._weights[own], counts))
            is_alike = shared >= ALIKE_IN_RARE * np.minimum(sizes[others], len(own))
            for second, weight in zip(others[is_alike], weights[is_alike], strict=True):
                yield first, int(second), float(weight)

    def _fault_evidence(self, first: int, second: int, name: str) -> float:
        own, other = self._faults[first][name], self._faults[second][name]
        holders = {fault: self._fault_holders[name, fault] for fault in own.keys() & other.keys()}
        rare = [fault for fault in holders if holders[fault] <= self._most]
        return max((own[f] * float(self._rarity(np.array(holders[f]))) for f in rare), default=0.0)

    def _rarity(self, holders: NDArray[np.intp]) -> NDArray[np.float64]:
        """Return the inverse document frequency, scaled to 1 for what only two have."""
        size = max(len(self.works), SMALLEST_CLASS)
        return np.log(size / holders) / math.log(size / 2)


def _faults(work: ShingledWork, name: str) -> dict[str, float]:
    """Return what is wrong with an answer, and the evidence in sharing each."""
    faults: dict[str, float] = dict.fromkeys(work.mistakes.get(name, ()), KNOWN_MISTAKE_EVIDENCE)
    if behaviour := work.behaviours.get(name):
        faults[behaviour] = UNKNOWN_MISTAKE_EVIDENCE
    return faults


def _beside_reference(
    work: ShingledWork, reference: Mapping[str, Shingles], is_verbatim: Verbatim
) -> SimilarPair | None:
    """Return the pair of a submission and the reference, if they are alike.

    Nothing is discounted here: a published solution may well be common in a class.
    """
    shared = {name: _common(code, reference[name]) for name, code in work.code.items()}
    names = [
        name
        for name, same in shared.items()
        if len(same) >= max(ALIKE_TO_REFERENCE * len(reference[name]), 1)
    ]
    evidence = len(_union([shared[name] for name in names]))
    if evidence < ENOUGH_IF_VERBATIM:
        return None
    if evidence < ENOUGH_EVIDENCE and not all(is_verbatim(work.id, name) for name in names):
        return None
    names.sort(key=lambda name: -len(shared[name]))
    share = sum(len(shared[name]) for name in names) / sum(len(reference[name]) for name in names)
    return SimilarPair(work.id, "", names, round(share, 2), round(evidence / LENGTH, 1), [])


def _union(sets: Sequence[Shingles]) -> Shingles:
    return np.unique(np.concatenate([_NONE, *sets]))


def _common(first: NDArray, second: NDArray) -> NDArray:
    return np.intersect1d(first, second, assume_unique=True)
