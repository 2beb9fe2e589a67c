"""How much an audit tries."""

from __future__ import annotations

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Budget:
    """The numbers of seeds and runs for each part of an audit."""

    right: int  # seeds for the reference, and for each allowed reading
    mistakes: int  # seeds for each form of a known mistake
    mutants: int  # seeds for each mutant
    loose: int  # seeds for each tie-break at the loose level
    power: int  # seeds for each wrong epsilon
    band_runs: int  # fresh runs that verify a stored band
    retries: int  # further seeds for wrong code that has got by once
    # At most so many forms of mistakes and so many mutants, drawn by the seed. None is all.
    # The sample of forms grows as far as it must to hold a form of every mistake.
    sampled_forms: int | None = None
    sampled_mutants: int | None = None

    def with_seeds(self, seeds: int) -> Budget:
        """Return the budget with this many seeds for right code, mistakes and the tests."""
        return replace(self, right=seeds, mistakes=seeds, loose=seeds, power=seeds)


FULL = Budget(right=40, mistakes=2, mutants=2, loose=40, power=40, band_runs=300, retries=100)
QUICK = Budget(
    right=2,
    mistakes=1,
    mutants=1,
    loose=2,
    power=2,
    band_runs=30,
    retries=30,
    sampled_forms=250,
    sampled_mutants=500,
)
