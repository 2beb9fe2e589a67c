"""What mistakes cost, as shares of an exercise's points, and the settings that change that."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from ..errors import CourseError
from .settings import refuse_unknown, require

# For a mistake whose author gives none: that of a real error in a central step of the method.
DEFAULT_COST = 0.5
FULL_COST = 1.0
COST_FIELDS = ("costs", "partial_credit")
OTHER_EXERCISES = "default"


@dataclass(frozen=True)
class ByExercise:
    """A setting that is written as one value, or as `{ default = 0.3, sarsa = 0.5 }`."""

    values: Mapping[str, Any]

    def get(self, exercise: str, otherwise: Any) -> Any:
        """Return the exercise's own value, or else the default, or else `otherwise`."""
        return self.values.get(exercise, self.values.get(OTHER_EXERCISES, otherwise))


def _read_by_exercise(
    table: Mapping[str, Any], key: str, kind: type, exercises: Collection[str] | None, where: object
) -> ByExercise:
    """Read one such setting. With None for `exercises`, any name is accepted."""
    if key not in table:
        return ByExercise({})
    values = table[key]
    if not isinstance(values, dict):
        return ByExercise({OTHER_EXERCISES: require(table, key, kind, where)})
    if exercises is not None:
        refuse_unknown(values, [OTHER_EXERCISES, *exercises], f"{where}: {key}")
    return ByExercise({name: require(values, name, kind, f"{where}: {key}") for name in values})


def read_cost(
    table: Mapping[str, Any], key: str, exercises: Collection[str] | None, where: object
) -> ByExercise:
    """Read a mistake's cost, and refuse a share outside 0 to 1."""
    cost = _read_by_exercise(table, key, float, exercises, where)
    for share in cost.values.values():
        if not 0 <= share <= FULL_COST:
            raise CourseError(
                f"{where}: {key}: expected a share of the exercise's points from 0 to 1, "
                f"such as 0.25, but found {share}"
            )
    return cost


class CostSettings:
    """The `costs` and `partial_credit` of one file, or of one assignment's table in a file."""

    def __init__(
        self, table: Mapping[str, Any], exercises: Collection[str] | None, where: object
    ) -> None:
        self.where = f"{where}: costs"
        costs = require(table, "costs", dict, where) if "costs" in table else {}
        self.costs = {name: read_cost(costs, name, exercises, self.where) for name in costs}
        self.partial_credit = _read_by_exercise(table, "partial_credit", bool, exercises, where)
