"""Listens to one child, and ends it when it passes a limit."""

from __future__ import annotations

import signal
import time
from typing import Any

from . import limits, replies
from .processes import Process

TICK = 0.05
DUMP_SIZE = 2**16
DUMP_SECONDS = 0.5  # of CPU time or of sleep, for a child to say where it is
ENDLESS_OUTPUT = 50_000  # bytes; more than this, by a run that times out, is worth a mention
UNREADABLE = "Your code interfered with the way its results are sent to the grader."


class StoppedError(Exception):
    """The child is of no more use. The text says why, to a student."""


class Watch:
    def __init__(self, process: Process, memory: int) -> None:
        self.meter = limits.Meter(process.pid)
        self._process = process
        self._memory = memory
        self._buffer = bytearray()
        self._code: int | None = None

    def begin(self, given_entries: int) -> None:
        """Starts on a program, whose data files are so many entries of the scratch folder."""
        self.output = ""
        self.dump = b""  # where the child was when it died, as faulthandler wrote it
        self._given_entries = given_entries
        self._printed = 0
        self.allow(limits.LOAD_SECONDS)

    def allow(self, seconds: float) -> None:
        """Starts a new allowance of CPU time."""
        self._seconds = seconds
        self._cpu = self._cpu_at_start = self.meter.cpu()
        self._checked = self._started = time.monotonic()
        self._asleep = self._stalled = 0.0
        self._received = 0
        self._silent = False
        self._printed_at_start = self._printed

    def send(self, request: bytes) -> None:
        self._process.send(len(request).to_bytes(8, "big") + request)

    def next(self) -> tuple[str, Any]:
        """The next message that is not printed output."""
        while True:
            line = self._line()
            if not line.startswith(b"["):
                self._add_to_dump(line)
                continue
            kind, body = replies.message(line)
            if kind != "output":
                return kind, body
            text, size = replies.pair(body)
            self.output, self._printed = replies.text(text), replies.integer(size)

    def check_disk(self) -> None:
        if limits.scratch_is_overfull(self._process.scratch, self._given_entries):
            raise StoppedError(
                f"Your code wrote more than {limits.SCRATCH_SIZE // limits.MB} MB or "
                f"{limits.SCRATCH_ENTRIES:,} files."
            )

    def end(self) -> int:
        if self._code is None:
            self._code = 0  # never ask twice, even if asking fails
            self._code = self._process.end()
        return self._code

    def _line(self) -> bytes:
        searched = 0
        while True:
            if time.monotonic() - self._checked >= TICK and (excess := self._excess()):
                self._process.interrupt()
                self._await_death()
                raise StoppedError(excess)
            if (end := self._buffer.find(b"\n", searched) + 1) > 0:
                line = bytes(self._buffer[:end])
                del self._buffer[:end]
                return line
            searched = len(self._buffer)
            if searched > limits.REPLY_SIZE or self._received > limits.REPLIES_SIZE:
                raise StoppedError(
                    "Your code's result is far too large, or it took too many steps."
                )
            data = self._process.receive(TICK)
            self._silent = data is None
            if data == b"":
                raise StoppedError(_ending(self.end()))
            if data:
                self._buffer += data
                self._received += len(data)

    def _excess(self) -> str | None:
        now, cpu = time.monotonic(), self.meter.cpu()
        # Ticks are counted, not timed: the child may only be waiting for a judge that had no core.
        if self._silent and cpu - self._cpu < TICK / 10 and self.meter.is_asleep():
            self._asleep += TICK
        self._stalled = self._stalled + TICK if cpu == self._cpu else 0.0
        self._checked, self._cpu = now, cpu
        self.check_disk()
        memory = self.meter.memory()
        if memory > self._memory + 200 * limits.MB:  # the interpreter's own is not the student's
            return "Your code ran out of memory. Does a list or an array grow without end?"
        if self._asleep > limits.ASLEEP_SECONDS or self._stalled > limits.STALLED_SECONDS:
            return "Your code was stopped because it was waiting for something that never came."
        late = now - self._started > limits.wall_seconds(self._seconds)
        if cpu - self._cpu_at_start <= self._seconds and not late:
            return None
        message = f"Your code did not finish within {self._seconds:.3g} s of CPU time"
        if self._printed - self._printed_at_start > ENDLESS_OUTPUT:
            message += ", and kept printing"
        if memory > self._memory / 4:
            message += f", and had filled {memory // limits.MB} MB of memory"
        return message + ". Is there a loop that never ends?"

    def _await_death(self) -> None:
        last_words = self._buffer[-DUMP_SIZE:]
        cpu, started, asleep = self.meter.cpu(), time.monotonic(), 0.0
        while (
            max(self.meter.cpu() - cpu, asleep) < DUMP_SECONDS
            and time.monotonic() - started < 10
            and (data := self._process.receive(TICK)) != b""
        ):
            last_words = (last_words + (data or b""))[-DUMP_SIZE:]
            asleep += TICK * (data is None and self.meter.is_asleep())
        self._add_to_dump(bytes(last_words))

    def _add_to_dump(self, data: bytes) -> None:
        self.dump += data[: DUMP_SIZE - len(self.dump)]


def _ending(code: int) -> str:
    if 0 <= code < 256:
        return f"Your code ended its own process, as os._exit({code}) does, so it returned nothing."
    if code == -9:
        return "Your code's process was killed. It may have used up the machine's memory."
    if code in (-signal.SIGSEGV, 0xC0000005):
        return "Your code crashed Python with a segmentation fault."
    names = {-number: number.name for number in signal.Signals}
    return f"Your code crashed Python ({names.get(code, f'exit code {code}')})."
