"""Right helpers that the judge computes for a child, so that no reference code enters the child.

The child sends a call's arguments as plain numbers, and the judge sends back the result.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .replies import MalformedError, pair

Function = Callable[..., Any]
Ask = Callable[[str, list[Any]], Any]  # sends a call to the judge, and returns its answer

# The judge has no limits of its own, so the arguments must be small.
MAX_NUMBERS = 50_000
MAX_INTEGER = 10**6


def proxy(name: str, parameters: tuple[str, ...], own: Function | None, ask: Ask) -> Function:
    """In the child: the right helper, or the student's `own` for a call that only that can take."""

    def served(*arguments: Any, **named: Any) -> Any:
        given = [*arguments, *(named.get(each) for each in parameters[len(arguments) :])]
        try:
            fits = len(arguments) + len(named) == len(parameters)
            plain = [_plain(each) for each in given]
            answer = ask(name, plain) if fits else None
        except (TypeError, ValueError, AttributeError):
            answer = None
        if answer is not None:
            return answer
        if own is None:
            raise TypeError(f"{name}({', '.join(parameters)}) cannot take these arguments")
        return own(*arguments, **named)

    return served


def _plain(value: Any) -> Any:
    if hasattr(value, "random"):  # a draw, so that a generator with a fixed seed still shows
        return {"seed": int(value.random() * 2**53)}
    if type(value) in (int, float):
        return value
    array = np.asarray(value)
    if array.dtype.kind not in "biuf" or array.size > MAX_NUMBERS:
        raise TypeError
    return array.tolist()


def answer(
    helpers: Mapping[str, Function], parameters: Mapping[str, tuple[str, ...]], request: Any
) -> Any:
    """In the judge: the helper's result, or None if it cannot take those arguments."""
    name, given = pair(request)
    if type(name) is not str or name not in helpers or type(given) is not list:
        raise MalformedError
    try:
        arguments = dict(zip(parameters[name], map(_argument, given), strict=True))
        with np.errstate(all="ignore"):
            return helpers[name](**arguments)
    except Exception:  # the arguments are the student's, so whatever they cause is too
        return None


def _argument(value: Any) -> Any:
    if type(value) is dict:
        return np.random.Generator(np.random.PCG64(int(value["seed"])))
    if type(value) is float:
        return value
    array = np.array(value)
    if array.dtype.kind not in "bif" or math.prod(array.shape) > MAX_NUMBERS:
        raise TypeError
    if array.dtype.kind == "i" and np.abs(array).max(initial=0) > MAX_INTEGER:
        array = array.astype(float)
    return array if array.ndim else array.item()
