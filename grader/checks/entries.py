"""A mapping, or any other data that is no array, as a row of numbers that knows its keys.

Each number has a path, which is the same for `Q[s][a]`, `Q[s, a]` and nested dicts. An entry that
holds the default is the same as none, so rows that a lookup created make no difference.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ..sandbox.plain_data import to_key, to_plain

Path = tuple[Hashable, ...]
Subscripts = tuple[Hashable, ...]  # as they are written: two in `Q[s][a]`, and one in `Q[s, a]`
# Text has no distance, so `policy[s] = "up"` is the entry `policy[s]["= up"] = 1`.
TEXT = "= "


class _Part(np.ndarray):
    """An array that is a part of a result, and whose subclass says what kind of part."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """Arithmetic gives an ordinary array or number."""
        return np.asarray(array) if array.ndim else np.asarray(array)[()]


class Ungraded(_Part):
    """A part of a result that is not compared. It holds no numbers."""


UNGRADED = np.zeros(0).view(Ungraded)


class Entries(_Part):
    """The value at each of `paths`, and last that of any other key.

    That last one is the default in a solution's result. In a student's, it is the value furthest
    from the default among the keys that the solution lacks.
    """

    paths: tuple[Path, ...] = ()
    spellings: Sequence[Subscripts] = ()  # of each path, and of the other key if there is one

    @classmethod
    def of(cls, values: Sequence[float], spellings: Sequence[Subscripts]) -> Entries:
        """Return entries with these values, the last of which is that of any other key."""
        entries = np.array(values, dtype=float).view(cls)
        entries.spellings = spellings
        entries.paths = tuple(map(path_of, spellings[: len(values) - 1]))
        return entries

    @property
    def default(self) -> float:
        """Return the value of any key that is not among `paths`."""
        return float(self[-1])

    def label(self, name: str, index: int) -> str:
        """Return an entry as code would write it, such as `Q[(13, 2, False)][1]`."""
        if index >= len(self.spellings):
            return f"{name}[any other key]"
        for key in self.spellings[index]:
            is_text = isinstance(key, str) and key.startswith(TEXT)
            name += f" == {str(key).removeprefix(TEXT)!r:.60}" if is_text else f"[{key!r:.60}]"
        return name


def path_of(subscripts: Subscripts) -> Path:
    """Return the subscripts with the first one unpacked, for as long as that is a tuple."""
    while subscripts and type(first := subscripts[0]) is tuple:
        subscripts = (*first, *subscripts[1:])
    return subscripts


def leaves(plain: Any, above: Subscripts = ()) -> Iterator[tuple[Subscripts, float]]:
    """Yield each number of plain data with its subscripts. What is not data is left out."""
    if isinstance(plain, int | float):
        yield above, plain
    elif isinstance(plain, list):
        for index, item in enumerate(plain):
            yield from leaves(item, (*above, index))
    elif isinstance(plain, dict) and "text" in plain:
        yield (*above, TEXT + plain["text"]), 1.0
    elif isinstance(plain, dict):
        for key, item in plain.get("items", ()):
            yield from leaves(item, (*above, to_key(key)))


def numbers_in(plain: Any) -> list[float]:
    """Return all the numbers of plain data, in order. Keys and text are left out."""
    if isinstance(plain, dict):
        plain = [value for _, value in plain.get("items", [])]
    if isinstance(plain, list):
        return [number for item in plain for number in numbers_in(item)]
    return [] if plain is None else [float(plain)]


def default_of(value: Any) -> float:
    """Return what a missing key reads as: the one number that a defaultdict gives, or else 0."""
    if not (isinstance(value, defaultdict) and value.default_factory):
        return 0.0
    fresh = value.default_factory()
    if isinstance(fresh, Mapping) and not fresh:
        return default_of(fresh)
    numbers = set(numbers_in(to_plain(fresh)))
    return float(numbers.pop()) if len(numbers) == 1 else 0.0


def entries_of(plain: Any, default: float = 0.0) -> Entries:
    """Return a solution's data as entries, in an order that does not depend on how it was built."""
    found = sorted(_by_path(plain, default).items(), key=lambda item: _order(item[0]))
    return Entries.of([*(value for _, (_, value) in found), default], [s for _, (s, _) in found])


def entries_like(plain: Any, like: Entries) -> Entries:
    """Return a student's data at the paths of `like`. Raises ValueError if its keys do not fit."""
    default = like.default
    found = _by_path(plain, default)
    if found and like.paths and set(map(len, found)).isdisjoint(map(len, like.paths)):
        raise ValueError("no key is like the solution's")
    values = [found.pop(path, ((), default))[1] for path in like.paths]
    if not found:
        return Entries.of([*values, default], like.spellings)

    def distance(entry: tuple[Subscripts, float]) -> float:
        return math.inf if math.isnan(entry[1]) else abs(entry[1] - default)

    spelling, value = max(found.values(), key=distance)
    return Entries.of([*values, value], [*like.spellings, spelling])


def with_the_same_keys(results: Sequence[list[np.ndarray]]) -> Sequence[list[np.ndarray]]:
    """Return several results of one solution, each with the keys of them all."""
    if len(results) < 2 or Entries not in map(type, results[0]):
        return results
    widened = [list(result) for result in results]
    for index, parts in enumerate(zip(*results, strict=False)):
        keyed = [part for part in parts if isinstance(part, Entries)]
        if len(keyed) == len(results):
            known = {
                p: s for part in keyed for p, s in zip(part.paths, part.spellings, strict=True)
            }
            for result, part in zip(widened, keyed, strict=True):
                own = dict(zip(part.paths, part.tolist(), strict=False))
                values = [own.get(path, part.default) for path in known]
                result[index] = Entries.of([*values, part.default], list(known.values()))
    return widened


def _by_path(plain: Any, default: float) -> dict[Path, tuple[Subscripts, float]]:
    found: dict[Path, tuple[Subscripts, float]] = {}
    for subscripts, value in leaves(plain):
        if value != default:
            entry = subscripts, value
            if found.setdefault(path_of(subscripts), entry) is not entry:
                raise ValueError(f"two keys mean the same entry, of which one is {subscripts}")
    return found


def _order(key: Hashable) -> tuple[Any, ...]:
    if isinstance(key, tuple):
        return 2, tuple(map(_order, key))
    return (0, key) if isinstance(key, int | float) else (1, str(key))
