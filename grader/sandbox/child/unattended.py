"""Makes a process fit to run code that was written for a person at a screen."""

from __future__ import annotations

import builtins
import os
import sys
import time
import warnings
from typing import Any

import numpy as np

from .. import limits
from .imports import AliasFinder


def install() -> None:
    """Disable input, sleeping and windows. It changes this process for good."""
    sys.meta_path.insert(0, AliasFinder())
    os.environ["MPLBACKEND"] = f"module://{__package__}.plot_backend"
    time.sleep = lambda seconds: None
    sys.breakpointhook = lambda *args, **kwargs: None
    vars(builtins).update(input=no_input, exit=sys.exit, quit=sys.exit)
    sys.dont_write_bytecode = True
    sys.argv[:] = [""]
    be_lenient()


def be_lenient() -> None:
    """Undo strict settings. Our cases are more extreme than those that the student tried."""
    warnings.simplefilter("ignore")
    np.seterr(all="warn", under="ignore")
    sys.setrecursionlimit(max(sys.getrecursionlimit(), limits.RECURSION))


def close_figures() -> None:
    """Close all figures, as a notebook does after a cell, or each call would draw them again."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def no_input(*prompt: Any) -> str:
    """Raise, in place of `input`."""
    raise EOFError("input() was called, but nobody is there to type while code is graded")
