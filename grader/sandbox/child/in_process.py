"""Loads one's own code with no sandbox, to debug it or to plot with it. No mark comes of this."""

from __future__ import annotations

import io
import os
import sys
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from ...errors import InputError
from .. import pytorch
from ..program import Program
from .loader import Loader
from .randomness import seed_everything
from .working_folder import WorkingFolder


class LocalFunction:
    """A program's function, loaded in this process.

    It runs in a temporary folder, as in the sandbox, so that demos overwrite no real files.
    """

    def __init__(self, program: Program) -> None:
        self._folder = WorkingFolder(tempfile.mkdtemp(prefix="grade-"), program.files)
        weakref.finalize(self, self._folder.remove)
        self.loader = Loader(program, self._folder)
        main, stdin = sys.modules["__main__"], sys.stdin
        sys.stdin = io.StringIO()  # so that `input()` fails, and does not wait
        if program.uses_torch:
            pytorch.load()  # or the quickest plan would leave its import out, as a slow one
        seed_everything(program.seed)
        try:
            with self._inside(), self._folder.guarded(), redirect_stdout(io.StringIO()):
                self.loader.load()
        finally:
            sys.modules["__main__"], sys.stdin = main, stdin
            # A later `import` in this process must find the real file, as it may then stand.
            for name, module in list(sys.modules.items()):
                file = str(getattr(module, "__dict__", {}).get("__file__"))
                if file.startswith(self._folder.root):
                    del sys.modules[name]
        if self.loader.function is None:
            notes = self.loader.report.notes
            raise InputError("\n".join([f"{program.name} could not be loaded.", *notes]))

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        assert self.loader.function
        with self._inside():
            return self.loader.function(*arguments, **named)

    @contextmanager
    def _inside(self) -> Iterator[None]:
        before = os.getcwd()
        self._folder.enter()
        try:
            yield
        finally:
            self._folder.leave(before)
