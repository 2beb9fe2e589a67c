"""Says what went wrong in student code, in terms of the student's own lines."""

from __future__ import annotations

import errno
import traceback
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from .calls import Fault, FaultKind

Sources = Mapping[str, Sequence[str]]  # the lines of each of the student's files or cells
Cause = Callable[[BaseException], "tuple[str, bool] | None"]

FRAMES_KEPT = 4  # at each end of a long traceback
TEXT_KEPT = 600


class Frame(NamedTuple):
    file: str
    line: int
    function: str


def from_exception(error: BaseException, sources: Sources, cause: Cause | None = None) -> Fault:
    """`cause` may give an earlier reason for the error, and whether that is a broken file."""
    from .recording import Misuse, explain_missing  # the judge does without gymnasium

    stack = [
        Frame(frame.f_code.co_filename, line or 0, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    frames = [frame for frame in stack if frame.file in sources]
    if isinstance(error, Misuse):
        fault = located("misuse", str(error), frames, sources)
        fault.mistake = error.mistake
        return fault
    if cause and (earlier := cause(error)):
        message, is_broken_file = earlier
        return located("broken_file" if is_broken_file else "exception", message, frames, sources)
    if isinstance(error, AttributeError) and (advice := explain_missing(error)):
        return located("exception", advice, frames, sources)
    kind, message = _explain(error)
    if kind == "not_implemented" and frames and stack[-1] != frames[-1]:
        kind = "exception"  # a library raised it, so it is no sign of a stub
    return located(kind, message, frames, sources)


def located(kind: FaultKind, message: str, frames: Sequence[Frame], sources: Sources) -> Fault:
    """A fault whose message ends with the frames, which come outermost first."""
    entries = [_show(frame, len(list(run)), sources) for frame, run in groupby(frames)]
    if len(entries) > 2 * FRAMES_KEPT + 1:
        entries[FRAMES_KEPT:-FRAMES_KEPT] = [f"  ... {len(entries) - 2 * FRAMES_KEPT} more calls"]
    named = [frame.function for frame in frames if not frame.function.startswith("<")]
    return Fault(kind, "\n".join([message, *entries]), named[-1] if named else None)


def _show(frame: Frame, times: int, sources: Sources) -> str:
    text = f"  {frame.file}, line {frame.line}"
    if frame.function != "<module>":
        text += f", in {frame.function}"
    if times > 1:
        text += f" ({times} times)"
    lines = sources[frame.file]
    if 0 < frame.line <= len(lines):
        text += f"\n    {lines[frame.line - 1].strip()[:200]}"
    return text


def _explain(error: BaseException) -> tuple[FaultKind, str]:
    if isinstance(error, SystemExit):
        return "stopped", "Your code called exit() or sys.exit(), so it returned nothing."
    if isinstance(error, MemoryError):
        return "stopped", "Your code ran out of memory. Does a list or an array grow without end?"
    if isinstance(error, RecursionError):
        return "stopped", "Your code's recursion went too deep. Does it ever reach a base case?"
    try:
        text = str(error)[:TEXT_KEPT]
    except Exception:
        text = ""
    if isinstance(error, OSError) and error.errno == errno.EFBIG:
        text = "the file is larger than graded code may write"
    if isinstance(error, PermissionError):
        text += ". Graded code may write only in its working folder, and opens no socket or process"
    message = f"{type(error).__name__}: {text}" if text else type(error).__name__
    return "not_implemented" if isinstance(error, NotImplementedError) else "exception", message
