"""Ends a top-level statement that runs out of CPU time, and keeps its process alive."""

from __future__ import annotations

import _thread
import math
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import process_time
from typing import Any

TICK = 0.02  # seconds between two looks at the clock
# Any signal would do, since it is only simulated. Windows has this one too.
_SIGNAL = signal.SIGTERM


class CutShort(BaseException):
    """Ends a statement early. Not an Exception, so `except Exception` lets it by."""


class Timer:
    """A timer that raises `CutShort` in the main thread. The judge stops what survives that."""

    def __init__(self) -> None:
        self._deadline = math.inf
        self._closed = threading.Event()
        self._thread: threading.Thread | None = None
        self._previous_handler: Any = None

    @contextmanager
    def allowing(self, seconds: float) -> Iterator[None]:
        """Limit the block, while the clock of any enclosing block stands still."""
        if seconds < math.inf and not self._thread:
            self._previous_handler = signal.signal(_SIGNAL, self._interrupt)
            self._thread = threading.Thread(target=self._watch, daemon=True)
            self._thread.start()
        left = self._deadline - process_time()
        self._deadline = process_time() + seconds
        try:
            yield
        finally:
            self._deadline = process_time() + left

    def shorten(self, seconds: float) -> None:
        """Leave the current block at most so many more seconds."""
        self._deadline = min(self._deadline, process_time() + seconds)

    def close(self) -> None:
        """Stop the timer's thread, and restore the signal's handler."""
        self._deadline = math.inf
        if self._thread:
            self._closed.set()
            self._thread.join()
            signal.signal(_SIGNAL, self._previous_handler or signal.SIG_DFL)

    def _watch(self) -> None:
        while not self._closed.wait(TICK):
            if process_time() > self._deadline:
                _thread.interrupt_main(_SIGNAL)

    def _interrupt(self, number: int, frame: Any) -> None:
        # The statement may have ended since the thread looked, or be ending just now.
        is_ours = frame is not None and frame.f_code.co_filename == __file__
        if process_time() > self._deadline and not is_ours:
            self._deadline = process_time() + TICK  # again, if a bare `except` swallows it
            raise CutShort
