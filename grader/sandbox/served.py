"""Right helpers that the judge computes for a child, so that no reference code enters the child.

The child sends a call's arguments as plain numbers, and the judge sends back the result. Tensors
and networks go by way of `drivers/networks/serving.py`, which keeps their gradients.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from . import pytorch
from .replies import MalformedError, pair

Function = Callable[..., Any]
Ask = Callable[[str, list[Any]], Any]  # sends a call to the judge, and returns its answer

# The judge has no limits of its own, so the arguments must be small.
MAX_NUMBERS = 50_000
MAX_INTEGER = 10**6
WITH_TENSORS = "with tensors"  # heads the arguments of a call that has some
_UNSERVABLE = (TypeError, ValueError, AttributeError, RuntimeError)


def proxy(name: str, parameters: tuple[str, ...], own: Function | None, ask: Ask) -> Function:
    """In the child: the right helper, or the student's `own` for a call that only that can take."""

    def served(*arguments: Any, **named: Any) -> Any:
        given = [*arguments, *(named.get(each) for each in parameters[len(arguments) :])]
        if len(arguments) + len(named) == len(parameters):
            with suppress(*_UNSERVABLE):
                return _ask_with_tensors(name, given, ask)
            with suppress(*_UNSERVABLE):  # a helper of arrays may be given tensors
                return _answered(ask(name, [_plain(each) for each in given]))
        if own is None:
            raise TypeError(f"{name}({', '.join(parameters)}) cannot take these arguments")
        return own(*arguments, **named)

    return served


def _answered(answer: Any) -> Any:
    if answer is None:
        raise ValueError("the helper cannot take these arguments")
    return answer


def _ask_with_tensors(name: str, given: list[Any], ask: Ask) -> Any:
    if pytorch.NAME not in sys.modules:
        raise TypeError("there are no tensors without torch")
    from ..drivers.networks import serving

    if not serving.holds_tensors(given):
        raise TypeError("no argument holds a tensor")
    packed = [serving.pack(each, _plain) for each in given]
    return serving.apply(_answered(ask(name, [WITH_TENSORS, *packed])), given)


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
        with np.errstate(all="ignore"):
            if given[:1] == [WITH_TENSORS]:
                return _answer_with_tensors(helpers[name], parameters[name], given[1:])
            return helpers[name](**dict(zip(parameters[name], map(_argument, given), strict=True)))
    except Exception:  # the arguments are the student's, so whatever they cause is too
        return None


def _answer_with_tensors(helper: Function, parameters: tuple[str, ...], given: list[Any]) -> Any:
    from ..drivers.networks import serving

    arguments = [serving.unpack(each, _argument) for each in given]
    named = dict(zip(parameters, arguments, strict=True))
    return serving.effects_of(lambda: helper(**named), arguments)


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
