"""Listens to one child, and ends it when it passes a limit."""

from __future__ import annotations

import os
import shutil
import signal
import sys
import time
from typing import Any

from .. import limits
from ..faults import OUT_OF_MEMORY
from ..settings import LENGTH_BYTES, SandboxError
from . import replies
from .meter import Meter, scratch_is_overfull
from .processes import Process

TICK = 0.05  # seconds between two measurements of a child
SHARED_MEMORY = 200 * limits.MB  # libraries' code becomes resident as it is used
DUMP_SIZE = 2**16
DUMP_SECONDS = 0.5  # of CPU time or of sleep, for a child to say where it is
DUMP_WALL_SECONDS = 10  # the same on the clock, for a child that gets no core
KILLED = -9  # the exit code after SIGKILL, which Windows's `signal` does not name
ENDLESS_OUTPUT = 50_000  # bytes; more than this, by a run that times out, is worth a mention
ACCESS_VIOLATION, STACK_OVERFLOW = 0xC0000005, 0xC00000FD  # exit codes on Windows
UNREADABLE = "Your code interfered with the way its results are sent to the grader."


class StoppedError(Exception):
    """The child is of no more use. The text says why, to a student."""


class Monitor:
    """Reads a child's messages, and raises `StoppedError` when it passes a limit."""

    def __init__(self, process: Process, memory: int, given_entries: int) -> None:
        """`given_entries` of the scratch folder are the submission's own files."""
        self.meter = Meter(process.pid)
        self._process = process
        self._memory = memory
        self._memory_at_start = 0
        self._buffer = bytearray()
        self._code: int | None = None
        self.output = ""
        self.dump = b""  # where the child was when it died, as faulthandler wrote it
        self._given_entries = given_entries
        self._printed = 0
        self._is_ready = False
        self.allow(limits.LOAD_SECONDS)

    def start_measuring(self, pid: int) -> None:
        """Follow the child from when it is ready. Until then, what it holds is the libraries'."""
        self.meter = Meter(pid)
        self._memory_at_start = self.meter.memory()
        self._is_ready = True

    def allow(self, seconds: float, in_all: float = 0.0) -> None:
        """Start a new allowance of CPU time, which progress renews until `in_all` are used."""
        self._seconds, self._in_all = seconds, max(seconds, in_all)
        self.cpu = self._cpu_at_start = self._cpu_at_progress = self.meter.cpu()
        self._has_progressed = False
        self._checked = self._started = time.monotonic()
        self._asleep = self._stalled = 0.0
        self._received = 0
        self._silent = False
        self._printed_at_start = self._printed

    def send(self, request: bytes) -> None:
        """Send one request to the child."""
        self._process.send(len(request).to_bytes(LENGTH_BYTES, "big") + request)

    def next(self) -> tuple[str, Any]:
        """Return the next message that is neither printed output nor a report of steps."""
        while True:
            line = self._line()
            if not line.startswith(b"["):
                self._add_to_dump(line)
                continue
            kind, body = replies.message(line)
            if kind == "output":
                text, size = replies.pair(body)
                self.output, self._printed = replies.text(text), replies.integer(size)
                continue
            self._has_progressed |= kind != "helper"  # an endless loop may call one too
            if kind != "progress":
                return kind, body

    def require_disk_space(self) -> None:
        """Raise SandboxError if a full disk, and not the student, may be why the code failed."""
        free = shutil.disk_usage(os.path.dirname(self._process.scratch)).free
        if free < limits.SCRATCH_SIZE:
            raise SandboxError(
                f"The disk of temporary files has only {free // limits.MB} MB free, and student "
                f"code may write {limits.SCRATCH_SIZE // limits.MB}. Free some, or set TMPDIR."
            )

    def check_disk(self) -> None:
        """Raise `StoppedError` if the child has written too much."""
        if scratch_is_overfull(self._process.scratch, self._given_entries):
            raise StoppedError(
                f"Your code wrote more than {limits.SCRATCH_SIZE // limits.MB} MB or "
                f"{limits.SCRATCH_ENTRIES:,} files."
            )

    def end(self) -> int:
        """End the child, and return its exit code."""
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
        """Measure the child, and return the message for a limit that it has passed, if any."""
        now, cpu = time.monotonic(), self.meter.cpu()
        # Ticks are counted, not timed: the child may only be waiting for a judge that had no core.
        if self._silent and cpu - self.cpu < TICK / 10 and self.meter.is_asleep():
            self._asleep += TICK
        self._stalled = self._stalled + TICK if cpu == self.cpu else 0.0
        if self._has_progressed:
            self._cpu_at_progress, self._has_progressed = cpu, False
        self._checked, self.cpu = now, cpu
        self.check_disk()
        memory = self.meter.memory() - self._memory_at_start if self._is_ready else 0
        if memory > self._memory + SHARED_MEMORY:
            return OUT_OF_MEMORY
        is_stalled = self._stalled > limits.STALLED_SECONDS
        # Only Linux says whether a process that uses no CPU time is asleep, or is being held up.
        if self._asleep > limits.ASLEEP_SECONDS or (is_stalled and sys.platform != "linux"):
            return "Your code was stopped because it was waiting for something that never came."
        if cpu - self._cpu_at_progress > self._seconds:
            limit = self._seconds
        elif cpu - self._cpu_at_start > self._in_all:
            limit = self._in_all
        elif is_stalled or now - self._started > limits.wall_seconds(self._in_all):
            raise SandboxError("The machine gave the student's code too little time on a core.")
        else:
            return None
        message = f"Your code did not finish within {limit:.3g} s of CPU time"
        if self._printed - self._printed_at_start > ENDLESS_OUTPUT:
            message += ", and kept printing"
        if memory > self._memory / 4:
            message += f", and had filled {memory // limits.MB} MB of memory"
        return message + ". Is there a loop that never ends?"

    def _await_death(self) -> None:
        """Wait briefly for an interrupted child to end, and keep the traceback that it writes."""
        last_words = self._buffer[-DUMP_SIZE:]
        cpu, started, asleep = self.meter.cpu(), time.monotonic(), 0.0
        while (
            max(self.meter.cpu() - cpu, asleep) < DUMP_SECONDS
            and time.monotonic() - started < DUMP_WALL_SECONDS
            and (data := self._process.receive(TICK)) != b""
        ):
            last_words = (last_words + (data or b""))[-DUMP_SIZE:]
            if data is None and self.meter.is_asleep():
                asleep += TICK
        self._add_to_dump(bytes(last_words))

    def _add_to_dump(self, data: bytes) -> None:
        self.dump += data[: DUMP_SIZE - len(self.dump)]


def _ending(code: int) -> str:
    """Return the message for a child that ended by itself with this exit code."""
    if 0 <= code < 256:
        return f"Your code ended its own process, as os._exit({code}) does, so it returned nothing."
    if code == KILLED:
        # Its own memory is limited, and confined code cannot send itself this signal.
        raise SandboxError("The machine killed the code's process, perhaps for lack of memory.")
    if code in (-signal.SIGSEGV, ACCESS_VIOLATION, STACK_OVERFLOW):
        return "Your code crashed Python with a segmentation fault."
    names = {-number: number.name for number in signal.Signals}
    return f"Your code crashed Python ({names.get(code, f'exit code {code}')})."
