"""The likely cause of an action that an environment cannot take."""

from __future__ import annotations

import reprlib
from numbers import Integral, Real


def explain_bad_action(action: object, n_actions: int) -> str:
    if action is None:
        cause = "Does the function that chooses the action lack a `return`?"
    elif isinstance(action, Integral):
        cause = "Is it a state's number, or drawn from the wrong range?"
    elif isinstance(action, Real):
        cause = (
            "Is it an action's value (`max`) in place of its number (`argmax`), or read from an "
            "array of floats?"
        )
    elif getattr(action, "ndim", 0) or isinstance(action, list | tuple):
        cause = "Is it a row of probabilities or values, or a draw made with `size=`?"
    else:
        cause = "Pass the action's number, as an `int`."
    return (
        f"env.step() was given {reprlib.repr(action)}, but an action is a whole number from 0 to "
        f"{n_actions - 1}. {cause}"
    )
