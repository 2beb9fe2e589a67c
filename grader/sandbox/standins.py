"""Stands in for what only serves a person at a screen: plots, progress bars, pauses, prompts."""

from __future__ import annotations

import builtins
import dis
import sys
import time
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

INERT_PACKAGES = frozenset(
    {
        *("matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "bokeh", "altair"),
        *("IPython", "ipywidgets", "livelossplot", "tensorboardX", "wandb"),
        *("tqdm", "progressbar", "fastprogress", "alive_progress", "rich"),
    }
)
_PROGRESS_BARS = ("tqdm", "tqdm_notebook", "progressbar", "progress_bar", "alive_it", "track")


class Inert:
    """Accepts any use and does nothing."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def _itself(self, *args: Any, **kwargs: Any) -> Any:
        return self

    def _nothing(self, *args: Any) -> None:
        pass

    __call__ = __getitem__ = __enter__ = __neg__ = __abs__ = __round__ = _itself
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __or__ = _itself
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __ror__ = _itself
    __setitem__ = __delitem__ = __exit__ = __lt__ = __le__ = __gt__ = __ge__ = _nothing

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # numpy and copy ask for optional protocols in this way
            raise AttributeError(name)
        return self

    def __iter__(self) -> Iterator[Any]:
        """As many items as the caller is unpacking, so that `fig, (a, b) = ...` works."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        if dis.opname[operation] == "UNPACK_EX":
            count += 16  # the names after the star are not in this byte
        elif dis.opname[operation] != "UNPACK_SEQUENCE":
            count = 1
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
        return (Inert,)

    def __instancecheck__(self, instance: Any) -> bool:
        return False  # pandas asks whether its arguments are matplotlib's


class _Bar(Inert):
    """A progress bar passes on its items and counts, since a loop may depend on either."""

    def __init__(self, iterable: Any = None, *args: Any, **options: Any) -> None:
        self.iterable = iterable
        self.total = options.get("total")
        if self.total is None and hasattr(iterable, "__len__"):
            self.total = len(iterable)
        self.n = options.get("initial", 0)

    def __call__(self, iterable: Iterable[Any] | None = None, *args: Any, **options: Any) -> Any:
        return _Bar(iterable, **options)

    def __getattr__(self, name: str) -> Any:
        return _attribute(name)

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


def _attribute(name: str) -> Any:
    if name in _PROGRESS_BARS or name in ("auto", "autonotebook", "notebook", "std", "ProgressBar"):
        return _Bar()
    if name in ("trange", "tnrange"):
        return lambda *bounds, **options: _Bar(range(*bounds), **options)
    if name == "tenumerate":
        return lambda iterable, start=0, **options: enumerate(iterable, start)
    if name == "tzip":
        return lambda *iterables, **options: zip(*iterables, strict=False)
    return getattr(Inert(), name)


class _InertModule(ModuleType):
    def __getattr__(self, name: str) -> Any:
        return _attribute(name)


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
            numpy = sys.modules["numpy"]
            vars(module).update({key: getattr(numpy, key) for key in numpy.__all__})
        if name in ("pylab", "matplotlib.pyplot"):  # for `import *`
            drawing = "plot figure subplot subplots show title xlabel ylabel legend grid imshow"
            vars(module).update(dict.fromkeys(drawing.split(), Inert()))
        if name.startswith("tqdm"):
            vars(module).update({key: _attribute(key) for key in ("tqdm", "trange")})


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
