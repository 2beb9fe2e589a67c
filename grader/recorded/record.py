"""The file that holds one exercise's recorded answers: a zip of JSON, read a sheet at a time."""

from __future__ import annotations

import copy
import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from ..checks import Check, Scenario
from ..errors import CourseError
from .answers import AnswerSheet, RecordedSolution
from .picks import Pick, RecordedScenario

FORMAT = 2  # the first had only arrays as parts of a result
INDEX = "index.json"
RIGHT = "right"
SEAL_BYTES = 8


class Record:
    """One exercise's recorded cases, and each solution's answers to them."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._sheets: dict[str, AnswerSheet] = {}
        self._archive = self._open()
        index = self._read(INDEX)
        if index.get("format") not in range(1, FORMAT + 1):
            raise self._unreadable(f"this version of grade reads format {FORMAT} and earlier")
        self._picks: dict[str, list[Any]] = index["picks"]  # by scenario
        self._readings: dict[str, list[str]] = index["readings"]  # solutions, by sign
        self._mistakes: dict[str, list[list[str]]] = index["mistakes"]  # each with its name
        self._nudged: list[str] = index["nudged"]
        self.shortened: list[str] = index["shortened"]  # checks whose longer runs are not compared
        self.unchecked: list[str] = index["unchecked"]  # checks in which nothing is
        self.withheld: float = index.get("withheld", 0)  # the points of checks that the kit lacks
        self._weights: dict[str, float] = index.get("weights", {})

    def checks(self, originals: Sequence[Check]) -> list[Check]:
        """Return the same checks, on the recorded cases."""
        checks = [copy.copy(check) for check in originals]
        scenario = cache(self._scenario)
        for check in checks:
            check.weight = self._weights.get(check.name, check.weight)
            check.scenarios = [scenario(original) for original in check.scenarios]
        return checks

    def right(self) -> RecordedSolution:
        """Return the reference's answers."""
        return self._solution(RIGHT)

    def readings(self, sign: str | None) -> list[RecordedSolution]:
        """Return the answers of each allowed reading that bears on checks of that sign."""
        return [self._solution(label) for label in self._readings.get(str(sign), [])]

    def mistakes(self, sign: str | None) -> list[tuple[str, RecordedSolution]]:
        """Return the name and the answers of each form of a mistake with that sign."""
        return [(name, self._solution(label)) for name, label in self._mistakes.get(str(sign), [])]

    def _scenario(self, original: Scenario) -> Scenario:
        if original.name not in self._picks:
            return original
        picks = tuple(Pick(*fields) for fields in self._picks[original.name])
        named = replace(original, name=f"{original.name}, recorded")
        return RecordedScenario(**vars(named), original=original, picks=picks)

    def _solution(self, label: str) -> RecordedSolution:
        return RecordedSolution(partial(self._sheet, label))

    def _sheet(self, label: str, nudge: int) -> AnswerSheet:
        # Nudges excuse a difference by rounding, which only right code must have the benefit of.
        name = sheet_name(label, nudge if label in self._nudged else 0)
        if name not in self._sheets:
            self._sheets[name] = self._read(name)
        return self._sheets[name]

    def _open(self) -> zipfile.ZipFile:
        """Return the verified zip. Found later, damage could pass for a mistake's crash."""
        try:
            content = self._path.read_bytes()
        except OSError as error:
            raise self._unreadable(str(error.strerror)) from error
        if content != sealed(self._path.stem, content[:-SEAL_BYTES]):
            raise self._unreadable("it is damaged, or has changed since its release")
        return zipfile.ZipFile(io.BytesIO(content))

    def _read(self, name: str) -> Any:
        return json.loads(self._archive.read(name))

    def _unreadable(self, cause: str) -> CourseError:
        return CourseError(f"{self._path} cannot be read ({cause}). Install the kit again.")


def sealed(exercise: str, archive: bytes) -> bytes:
    """Return the zip, with a checksum of itself and of its exercise as its comment."""
    body = archive[:-2] + SEAL_BYTES.to_bytes(2, "little")  # a zip ends with its comment's length
    return body + b"%08x" % zlib.crc32(body, zlib.crc32(exercise.encode()))


def sheet_name(label: str, nudge: int) -> str:
    """Return the name in the zip of one solution's answers under one nudge."""
    return f"{label}{nudge:+}.json"
