"""Says what went wrong in student code, in terms of the student's own lines."""

from __future__ import annotations

import errno
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from .calls import Fault, FaultKind

Sources = Mapping[str, Sequence[str]]  # the lines of each of the student's files or cells

FRAMES_KEPT = 4  # at each end of a long traceback
TEXT_KEPT = 600
LINE_KEPT = 200  # characters of a line of code
OUT_OF_MEMORY = "Your code ran out of memory. Does a list or an array grow without end?"


class Frame(NamedTuple):
    """One line of a traceback."""

    file: str
    line: int
    function: str


def text_of(error: BaseException) -> str:
    """Return the start of the error's own text."""
    try:
        return str(error)[:TEXT_KEPT]
    except Exception:  # the student's own __str__
        return ""


def describe(error: BaseException) -> str:
    """Return the error's type and text, with a word on the sandbox if that refused something."""
    text = text_of(error)
    if isinstance(error, OSError) and error.errno == errno.EFBIG:
        text = "the file is larger than graded code may write"
    if isinstance(error, PermissionError):
        text += ". Graded code may write only in its working folder, and opens no socket or process"
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def located(kind: FaultKind, message: str, frames: Sequence[Frame], sources: Sources) -> Fault:
    """Return a fault whose message ends with the frames, which come outermost first."""
    entries = [_show(frame, len(list(run)), sources) for frame, run in groupby(frames)]
    if len(entries) > 2 * FRAMES_KEPT + 1:
        entries[FRAMES_KEPT:-FRAMES_KEPT] = [f"  ... {len(entries) - 2 * FRAMES_KEPT} more calls"]
    named = [frame.function for frame in frames if not frame.function.startswith("<")]
    places = [(frame.file, frame.line) for frame, _ in groupby(frames)][-FRAMES_KEPT:]
    code = _code_at(frames[-1], sources) if frames else ""
    function = named[-1] if named else None
    return Fault(kind, "\n".join([message, *entries]), function, places=places, code=code)


def _show(frame: Frame, times: int, sources: Sources) -> str:
    text = f"  {frame.file}, line {frame.line}"
    if frame.function != "<module>":
        text += f", in {frame.function}"
    if times > 1:
        text += f" ({times} times)"
    if code := _code_at(frame, sources):
        text += f"\n    {code}"
    return text


def _code_at(frame: Frame, sources: Sources) -> str:
    lines = sources[frame.file]
    return lines[frame.line - 1].strip()[:LINE_KEPT] if 0 < frame.line <= len(lines) else ""
