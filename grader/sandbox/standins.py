"""Stands in for what only serves a person at a screen: plots, progress bars, pauses, prompts."""

from __future__ import annotations

import builtins
import dis
import sys
import time
from collections.abc import Iterable, Iterator
from importlib import import_module
from importlib.machinery import ModuleSpec
from itertools import product
from types import ModuleType
from typing import Any

INERT_PACKAGES = frozenset(
    {
        *("matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "bokeh", "altair"),
        *("IPython", "ipywidgets", "livelossplot", "tensorboardX", "wandb"),
        *("tqdm", "progressbar", "fastprogress", "alive_progress", "rich"),
    }
)
_PROGRESS_BARS = frozenset(
    {"tqdm", "tqdm_notebook", "progressbar", "ProgressBar", "progress_bar", "alive_it", "track"}
)
_PYPLOT = """
    annotate axes axhline axis axvline bar barh boxplot cla clf close cm colorbar contour contourf
    draw errorbar figure fill_between gca gcf grid hist hlines imshow ioff ion legend loglog matshow
    pause pcolor pcolormesh plot quiver rc rcParams savefig scatter semilogx semilogy show stem step
    style subplot subplots subplots_adjust suptitle text tight_layout title twinx vlines xlabel xlim
    xscale xticks ylabel ylim yscale yticks
"""


class Inert:
    """Accepts any use and does nothing."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def _itself(self, *args: Any, **kwargs: Any) -> Any:
        return self

    def _nothing(self, *args: Any) -> None:
        pass

    __call__ = __getitem__ = __enter__ = __next__ = __neg__ = __abs__ = __round__ = _itself
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __pow__ = __or__ = _itself
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = __rpow__ = __ror__ = _itself
    __setitem__ = __delitem__ = __exit__ = __lt__ = __le__ = __gt__ = __ge__ = _nothing

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # numpy and copy ask for optional protocols in this way
            raise AttributeError(name)
        return self if (working := _working(name)) is None else working

    def __iter__(self) -> Iterator[Any]:
        """As many items as the caller is unpacking, so that `fig, (a, b) = ...` works."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        if dis.opname[operation] == "UNPACK_EX":
            count += 16  # the names after the star are not in this byte
        elif dis.opname[operation] != "UNPACK_SEQUENCE":
            # Code that takes its colours with `next` may want any number.
            takes_some = dis.opname[operation] != "GET_ITER" and "iter" in caller.f_code.co_names
            count = 1000 if takes_some else 1
        return iter([self] * count)

    def __len__(self) -> int:
        return 1

    def __array__(self, *args: Any, **kwargs: Any) -> Any:
        """For `np.ravel(axes)[i]`."""
        axes = sys.modules["numpy"].empty(64, dtype=object)
        axes.fill(self)
        return axes

    def __index__(self) -> int:
        return 1

    def __format__(self, spec: str) -> str:
        return ""

    def __mro_entries__(self, bases: Any) -> tuple[type, ...]:
        return (type(self),)

    def __instancecheck__(self, instance: Any) -> bool:
        return False  # pandas asks whether its arguments are matplotlib's


class _Bar(Inert):
    """A progress bar passes on its items and counts, since a loop may depend on either."""

    def __init__(self, iterable: Any = None, *args: Any, **options: Any) -> None:
        self.iterable = options.get("sequence", iterable)
        self.total = options.get("total")
        if self.total is None and hasattr(self.iterable, "__len__"):
            self.total = len(self.iterable)
        self.n = options.get("initial", 0)

    def __call__(self, iterable: Iterable[Any] | None = None, *args: Any, **options: Any) -> Any:
        return _Bar(iterable, **options)

    def __iter__(self) -> Iterator[Any]:
        for item in self.iterable:
            yield item
            self.n += 1

    def __len__(self) -> int:
        return self.total or 0

    def __bool__(self) -> bool:
        return True

    def update(self, n: float = 1) -> None:
        self.n += n

    def reset(self, total: int | None = None) -> None:
        self.n, self.total = 0, self.total if total is None else total


class _Tasks(Inert):
    """rich's `Progress`, whose `finished` may be a loop's test."""

    def __init__(self, *args: Any, **options: Any) -> None:
        self._bars: list[_Bar] = []

    def __call__(self, *args: Any, **options: Any) -> Any:
        return _Tasks()

    def add_task(self, description: Any, start: Any = True, total: Any = 100, **more: Any) -> int:
        self._bars.append(_Bar(total=total, initial=more.get("completed", 0)))
        return len(self._bars) - 1

    def advance(self, task_id: int, advance: float = 1) -> None:
        self._bars[task_id].update(advance)

    def update(self, task_id: int, **changes: Any) -> None:
        bar = self._bars[task_id]
        bar.total = changes.get("total", bar.total)
        bar.n = changes.get("completed", bar.n + (changes.get("advance") or 0))

    @property
    def finished(self) -> bool:
        return all(bar.total is not None and bar.n >= bar.total for bar in self._bars)


def _mapped(function: Any, *iterables: Any, **options: Any) -> list[Any]:
    return list(map(function, *iterables))


_LOOPS = {
    **dict.fromkeys(("trange", "tnrange"), lambda *bounds, **more: _Bar(range(*bounds), **more)),
    **dict.fromkeys(("thread_map", "process_map"), _mapped),
    "tmap": lambda function, *iterables, **options: map(function, *iterables),
    "tenumerate": lambda iterable, start=0, **options: enumerate(iterable, start),
    "tzip": lambda *iterables, **options: zip(*iterables, strict=False),
    "product": lambda *iterables, repeat=1, **options: product(*iterables, repeat=repeat),
}


def _working(name: str) -> Any:
    """What is not for show alone, since it hands a loop its items. None for any other name."""
    if name in _PROGRESS_BARS:
        return _Bar()
    return _Tasks() if name == "Progress" else _LOOPS.get(name)


class _InertModule(ModuleType):
    def __getattr__(self, name: str) -> Any:
        return getattr(Inert(), name)


class _Finder:
    """Serves the inert packages, and gymnasium under its old name."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        package = name.partition(".")[0]
        if package in INERT_PACKAGES or package == "gym":
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _InertModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        if name.partition(".")[0] == "gym":
            __import__(current := name.replace("gym", "gymnasium", 1))
            sys.modules[name] = sys.modules[current]
            return
        module.__version__ = "99.0.0"  # type: ignore[attr-defined]
        if name == "pylab":  # numpy's names are the part of it that computes
            for part in ("numpy", "numpy.random", "numpy.linalg"):
                source = import_module(part)
                vars(module).update({key: getattr(source, key) for key in source.__all__})
            del module.bytes  # as in the real one, which keeps the builtin
        if name in ("pylab", "matplotlib.pyplot"):  # for `import *`
            vars(module).update(dict.fromkeys(_PYPLOT.split(), Inert()))
        if name.startswith("tqdm"):
            vars(module).update({key: _working(key) for key in ("tqdm", "trange")})


def _no_input(*prompt: Any) -> str:
    raise EOFError("input() was called, but nobody is there to type while code is graded")


def install() -> None:
    """Changes this process for good, so it belongs in a child only."""
    sys.meta_path.insert(0, _Finder())
    time.sleep = lambda seconds: None
    sys.breakpointhook = lambda *args, **kwargs: None
    vars(builtins).update(
        input=_no_input, exit=sys.exit, quit=sys.exit, display=Inert(), get_ipython=Inert()
    )
