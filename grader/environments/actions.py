"""Reads an action, and gives the likely cause of one that cannot be taken."""

from __future__ import annotations

import operator
import reprlib
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any

import numpy as np

_BRIEFLY = reprlib.Repr()
_BRIEFLY.maxother = 60  # room for a small array or tensor
_NO_RETURN = "Does the function that chooses the action lack a `return`?"


class BadActionError(Exception):
    """An action cannot be taken. The text is complete for a student."""


def read_discrete(action: Any, n_actions: int) -> int:
    """Return the action's number, which may be of any integer type."""
    try:
        number = operator.index(action)
    except TypeError:
        number = -1
    if not 0 <= number < n_actions:
        raise BadActionError(_explain_bad_action(action, n_actions))
    return number


def read_continuous(action: Any, space: Any, takes_scalar: Callable[[], bool]) -> list[float]:
    """Return a flat copy of the action's numbers, which may be in a list, an array or a tensor.

    A bare number will do for a space of one number, if the environment itself takes one.
    """
    try:
        array = np.array(_as_lists(action))
    except (TypeError, ValueError, RuntimeError):
        array = np.array(None)
    if array.dtype.kind not in "iuf":
        cause = _NO_RETURN if action is None else "Pass the numbers alone, as an array or a list."
    elif array.shape != space.shape and not (array.ndim == 0 and takes_scalar()):
        cause = f"Yours has shape {array.shape}."
        if array.shape == (1, *space.shape):
            cause += " Is it a batch of one action?"
    elif not (np.abs(array) <= np.finfo(space.dtype).max).all():
        cause = "Yours holds NaN or infinity. Have the weights diverged, or is a scale negative?"
    else:
        return array.astype(float).ravel().tolist()
    raise BadActionError(
        f"env.step() was given {_BRIEFLY.repr(action)}, but an action is an array of finite "
        f"numbers with shape {space.shape}. {cause}"
    )


def as_array(numbers: list[float], space: Any) -> np.ndarray:
    """Return what the environment itself is given, whatever type the caller used."""
    return np.array(numbers, space.dtype).reshape(space.shape)


def _as_lists(action: Any) -> Any:
    """Return the action as lists. `tolist` reads any tensor, without the import of torch."""
    if isinstance(action, list | tuple):
        return [_as_lists(entry) for entry in action]
    return action.tolist() if hasattr(action, "tolist") else action


def _explain_bad_action(action: object, n_actions: int) -> str:
    """Return the message for a discrete action that cannot be taken."""
    if action is None:
        cause = _NO_RETURN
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
