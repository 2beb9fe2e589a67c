"""Bounds the CPU time spent on reading a submission, which happens outside the sandbox."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import thread_time

from ..errors import UngradableError

MAX_SECONDS = 5  # homework takes some hundredths of a second

_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


class TooSlowError(UngradableError):
    """Reading the submission took more than its CPU time."""


class ReadingTime:
    """The CPU time that is left for reading one submission."""

    def __init__(self) -> None:
        self._left: float = MAX_SECONDS

    @contextmanager
    def spending(self) -> Iterator[None]:
        """Charge the block's CPU time to this submission."""
        deadline = thread_time() + self._left
        token = _deadline.set(deadline)
        try:
            yield
        except RecursionError:
            raise UngradableError("The files import one another too deeply.") from None
        finally:
            _deadline.reset(token)
            self._left = deadline - thread_time()


def check_reading_time() -> None:
    """Raise if the time is used up. Call it in each loop whose length the files decide."""
    deadline = _deadline.get()
    if deadline is not None and thread_time() > deadline:
        raise TooSlowError(
            f"The code takes over {MAX_SECONDS} s of CPU time just to read. "
            "Hand in only the exercise files or notebooks."
        )
