"""What a course tells the reader of a submission."""

from __future__ import annotations

from collections.abc import Mapping

from .starters import Starters


class Expected(dict[str, str]):
    """The stem of each exercise's usual file, by the exercise's name.

    `given` holds the files that come with the stubs and have nothing to fill in, such as a base
    class or `util.py`. Work that imports one without handing it in gets the course's copy.
    `starters` has the text of each file that came with any given code, those included.
    """

    def __init__(
        self, stems: Mapping[str, str], given: Mapping[str, bytes], starters: Starters
    ) -> None:
        super().__init__(stems)
        self.given, self.starters = given, starters
