"""Captures what student code prints."""

from __future__ import annotations

import io
import time
from collections.abc import Callable
from typing import Any

from .. import limits

# The process may die without warning, so the first writes are sent at once, and others regularly.
PROMPT_WRITES = 20
REPORT_SECONDS = 0.1

_now = time.monotonic  # taken now, since student code may patch the module


class CapturedOutput(io.RawIOBase):
    """A stream that keeps the start and the end of what is printed, and sends them on."""

    def __init__(self, send: Callable[[str, Any], None]) -> None:
        self._send = send
        self._start = self._end = b""
        self._size = self._sent = self._writes = 0
        self._due = 0.0

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        kept = limits.OUTPUT_KEPT
        room = kept - len(self._start)
        if room:
            self._start += data[:room]
        self._end = (self._end + data[max(room, len(data) - kept) :])[-kept:]
        self._size += len(data)
        self._writes += 1
        if self._writes <= PROMPT_WRITES or _now() > self._due:
            self.report()
        return len(data)

    def report(self) -> None:
        """Send what is kept, if more has been printed since the last report."""
        if self._size > self._sent:
            self._sent, self._due = self._size, _now() + REPORT_SECONDS
            omitted = self._size - len(self._start) - len(self._end)
            gap = f"\n... {omitted:,} bytes left out ...\n".encode() if omitted else b""
            text = (self._start + gap + self._end).decode("utf-8", "replace")
            self._send("output", [text, self._size])
