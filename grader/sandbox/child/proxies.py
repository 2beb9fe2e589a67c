"""Stands in for a helper that the judge computes, as `served.py` describes."""

from __future__ import annotations

import sys
from contextlib import suppress
from typing import Any

import numpy as np

from .. import pytorch
from ..served import MAX_NUMBERS, WITH_TENSORS, Ask, Function

_UNSERVABLE = (TypeError, ValueError, AttributeError, RuntimeError)


def proxy(name: str, parameters: tuple[str, ...], own: Function | None, ask: Ask) -> Function:
    """Return a function that asks the judge, and calls `own` for what the judge cannot take."""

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
    from ...drivers.networks import serving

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
