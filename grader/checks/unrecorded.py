"""A student's kit has recorded answers for small runs only. The checks pass over the others."""

from __future__ import annotations

from .draws import Draw
from .solution import TooManySequencesError


class UnrecordedError(TooManySequencesError):
    """`impossible` is the draw by which the run left the record, where it had no chance at all."""

    def __init__(self, impossible: Draw | None = None) -> None:
        super().__init__("the kit has no recorded answer for this run")
        self.impossible = impossible
