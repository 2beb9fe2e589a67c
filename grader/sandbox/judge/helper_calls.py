"""Answers a child's call of a served helper, as `served.py` describes."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..served import MAX_INTEGER, MAX_NUMBERS, WITH_TENSORS, Function
from .replies import MalformedError, pair


def answer(
    helpers: Mapping[str, Function], parameters: Mapping[str, tuple[str, ...]], request: Any
) -> Any:
    """Return the helper's result, or None if it cannot take those arguments."""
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
    from ...drivers.networks import serving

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
