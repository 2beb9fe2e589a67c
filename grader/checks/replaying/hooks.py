"""What a rewritten reference calls. Outside a replay, each does what the code said at first."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...environments.problems import Finite, Interval
from .chooser import ACTIVE, Chooser, Decision, UnreplayableError
from .paths import LastDraw
from .sources import PythonSource, Source, Uniform, space_sampler
from .tensors import TORCH_DRAWS, TorchSource, is_torch

_NUMPY = (np.random.Generator, np.random.RandomState, Chooser)
# A replay never draws from these. They say which library's methods are meant.
_STAND_INS = {"Random": random.Random(0), "SystemRandom": random.Random(0)}
_NUMPY_STAND_IN = np.random.default_rng(0)


def method(owner: Any, name: str, is_last: bool = False, is_tie: bool = False) -> Any:
    """Return `owner.name`. If the owner is a generator, a replay answers its calls."""
    source: type[Source]
    if owner is np.random or isinstance(owner, _NUMPY):
        source = Source
    elif owner is random or isinstance(owner, random.Random):
        source = PythonSource
    elif (name == "sample" and _is_space(owner)) or (name in TORCH_DRAWS and is_torch(owner)):
        source = Source
    else:
        return getattr(owner, name)
    return partial(_draw, owner, name, source, is_last, is_tie)


def imported(function: Any, name: str, is_last: bool = False, is_tie: bool = False) -> Any:
    """Return a function that came by `from random import name`, or from `numpy.random`."""
    owner = random if function == getattr(random, name, None) else np.random
    is_theirs = function == getattr(owner, name, None)
    return method(owner, name, is_last, is_tie) if is_theirs else function


def _is_space(owner: Any) -> bool:
    is_gyms = type(owner).__module__.startswith(("gymnasium.", "gym."))
    return is_gyms or isinstance(owner, Finite | Interval)


def _draw(
    owner: Any,
    name: str,
    source: type[Source],
    is_last: bool,
    is_tie: bool,
    /,
    *given: Any,
    **named: Any,
) -> Any:
    chooser = ACTIVE.get()
    if chooser is None:
        return getattr(owner, name)(*given, **named)
    if id(owner) == id(chooser) and name == "choice" and not is_tie:
        return owner.choice(*given, **named)  # outside a decision, it has meanings of its own
    stand_in = source(chooser, is_last, is_tie)
    if name == "sample" and _is_space(owner):
        return space_sampler(stand_in, owner)(*given, **named)
    if name in TORCH_DRAWS and is_torch(owner):
        return getattr(TorchSource(stand_in, owner), name)(*given, **named)
    draw = getattr(stand_in, name, None) or getattr(chooser, name, None)
    if draw is None:
        raise UnreplayableError(f"a replay cannot follow `{name}`")
    return draw(*given, **named)


def generator(kind: str, make: Callable[[], Any]) -> Any:
    """Return a new generator. A replay does not work out its seed, which may itself be drawn."""
    return _STAND_INS.get(kind, _NUMPY_STAND_IN) if ACTIVE.get() else make()


def whole(value: Any) -> Any:
    """Return `int(value)`, where that is a decision's result."""
    if type(value) is LastDraw:
        return LastDraw([*map(int, value.options)], value.p)
    return int(value)


def decide(decision: Decision, changed: Sequence[str] = ()) -> Any:
    """Return the decision's value. It assigns to the `changed` variables of its function."""
    chooser = ACTIVE.get()
    if chooser is None:
        return decision()
    return chooser.decide(_restarting(decision, changed) if changed else decision)


def aside(code: Decision) -> Any:
    """Return the value of code whose decisions are not for the environment."""
    chooser = ACTIVE.get()
    return chooser.aside(code) if chooser else code()


def _restarting(decision: Any, changed: Sequence[str]) -> Decision:
    """Return the decision as one that starts each time from the variables as they are now."""
    saved = []
    for name, cell in zip(decision.__code__.co_freevars, decision.__closure__, strict=True):
        if name in changed:
            try:
                saved.append((cell, cell.cell_contents))
            except ValueError:  # it has no value yet
                continue

    def again() -> Any:
        for cell, value in saved:
            cell.cell_contents = value
        return decision()

    again.__wrapped__ = decision  # type: ignore[attr-defined]
    return again


def argmax(find: Callable[[Any], Any], values: Any) -> Any:
    """Return `find(values)`, the index of a best value, or that of a value which equals it."""
    index, chooser = find(values), ACTIVE.get()
    if chooser is None:
        return index
    if getattr(index, "ndim", 0) and len(index.reshape(-1)) != 1:
        return index  # one for each row of a table
    row = (values if hasattr(values, "reshape") else np.asarray(values)).reshape(-1).tolist()
    written = int(index.item())
    other = _among_equals(chooser, row, written)
    return index if other == written else index + (other - written)


def best(find: Callable[..., Any], items: Iterable[Any], key: Any = None, **named: Any) -> Any:
    """Return `max(items, key=key)` or the like, or an item whose key equals that one's.

    With no key, the items are pairs such as `(value, action)`, or else have no ties to speak of.
    """
    chooser = ACTIVE.get()
    if chooser is None:
        return find(items, key=key, **named)
    items = list(items)
    if not items or (key is None and not isinstance(items[0], tuple)):
        return find(items, **named)
    keys = items if key is None else [*map(key, items)]
    values = [each[0] if isinstance(each, tuple) else each for each in keys]
    if isinstance(keys[0], tuple) and any(isinstance(part, Uniform) for part in keys[0][1:2]):
        top = find(values)  # a key such as `(q, random())` breaks ties at random
        tied = [item for item, value in zip(items, values, strict=True) if value == top]
        return tied[chooser.tie(len(tied), None)]
    written = find(range(len(items)), key=keys.__getitem__)
    return items[_among_equals(chooser, values, written)]


def index(values: Any, value: Any) -> Any:
    """Return `values.index(value)` for a best value, or the index of another that equals it."""
    written, chooser = values.index(value), ACTIVE.get()
    return _among_equals(chooser, values, written) if chooser else written


def tied_item(ties: Any, position: Callable[[], Any], is_drawn: bool) -> Any:
    """Return `ties[position()]`, or another of these tied options."""
    chooser = ACTIVE.get()
    if chooser is None or isinstance(ties, tuple) or not len(ties):  # `np.where` gives a tuple
        return ties[position()]
    return ties[chooser.tie(len(ties), None if is_drawn else position() % len(ties))]


def beats(compare: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    """Return `compare(left, right)`, in a loop that keeps the best value so far."""
    result, chooser = compare(left, right), ACTIVE.get()
    if chooser is None:
        return result
    if left == right:
        return chooser.beats(bool(result))
    chooser.tie(1, 0)
    return result


def _among_equals(chooser: Chooser, values: Sequence[Any], written: int) -> int:
    tied = [k for k, value in enumerate(values) if k == written or value == values[written]]
    return tied[chooser.tie(len(tied), tied.index(written))]
