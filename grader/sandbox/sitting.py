"""One submission's turn in the sandbox. Starting a child costs as much as grading a small exercise,
so its functions follow each other in one child for as long as none can have changed it."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator

from .calls import Runner
from .processes import Process
from .program import Program
from .runner import ChildRunner
from .settings import SandboxError
from .traces import leaves_no_trace
from .watch import Watch


class Sitting:
    """`skipped(program)` is the record of the statements in its files that stop a child."""

    def __init__(
        self,
        start: Callable[[], Process],
        memory: int,
        skipped: Callable[[Program], dict[str, str]],
    ) -> None:
        self._start, self._memory, self._skipped = start, memory, skipped
        self._idle: Watch | None = None

    @contextlib.contextmanager
    def open(self, program: Program) -> Iterator[Runner]:
        idle, self._idle = self._idle, None
        runner = ChildRunner(program, self._start, self._memory, idle)
        try:
            runner.load(self._skipped(program))
            yield runner
            if not self._idle and leaves_no_trace(program):
                self._idle = runner.hand_over()
        finally:
            runner.close()

    def close(self) -> None:
        if self._idle:
            with contextlib.suppress(SandboxError):  # the results are all in, and still hold
                self._idle.end()
