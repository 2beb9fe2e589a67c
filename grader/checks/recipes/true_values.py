"""The usual `truth` functions of `Converges`, which solve the environment's table.

The solver is imported only when a band is measured, because a student's kit does not have it.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from ...environments.table import Table
from ...errors import CourseError
from ...parameters import GAMMA
from ..cases import Case, problem_of, value_of
from ..convergence import Truth


def _table_of(case: Case) -> Table:
    table = getattr(problem_of(case), "table", None)
    if not isinstance(table, Table):
        raise CourseError("truth: only a table can be solved, so the case needs Natural(table)")
    return table


def state_values_of(policy: str, *, at_start: bool = False) -> Truth:
    """Return the `truth` that gives V of the policy of that name, or only V at the start."""

    def truth(case: Case) -> Any:
        from ...environments import solving

        table = _table_of(case)
        values = solving.state_values(table, value_of(case, policy), value_of(case, GAMMA))
        return values @ np.array(table.start) if at_start else values

    return truth


def action_values_of(policy: str) -> Truth:
    """Return the `truth` that gives Q of the policy of that name."""

    def truth(case: Case) -> Any:
        from ...environments import solving

        return solving.action_values(_table_of(case), value_of(case, policy), value_of(case, GAMMA))

    return truth


def optimal_action_values(case: Case) -> Any:
    """Return the optimal Q of the case's environment. It is itself a `truth`."""
    from ...environments import solving

    return solving.optimal_action_values(_table_of(case), value_of(case, GAMMA))
