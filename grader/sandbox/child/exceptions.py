"""Turns an exception from student code into a `Fault`."""

from __future__ import annotations

import re
import traceback
from types import ModuleType
from typing import NamedTuple

from ...environments.problems import LongEnough
from ..calls import Fault, FaultKind
from ..faults import OUT_OF_MEMORY, TEXT_KEPT, Frame, Sources, describe, located, text_of
from .advice import explain_missing
from .recording import Misuse, SettingError

UNWRITTEN = "raiseNotDefined"  # what the stubs of Berkeley's Pacman projects call. It exits


class Cause(NamedTuple):
    """Why a top-level statement did not give its names a value."""

    message: str
    is_syntax_error: bool = False
    is_planned: bool = False  # we left it out, and another plan would run it
    missing_module: str | None = None


def from_exception(error: BaseException, sources: Sources, cause: Cause | None = None) -> Fault:
    """Return the error as a fault. `cause` is the earlier failure that led to it, if any."""
    fault = _classify(error, sources, cause)
    fault.error_type, fault.missing_name = type(error).__name__, missing_name(error)
    fault.error_text = (cause.message if cause else text_of(error)).partition("\n")[0]
    return fault


def _classify(error: BaseException, sources: Sources, cause: Cause | None) -> Fault:
    stack = [
        Frame(frame.f_code.co_filename, line or 0, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    frames = [frame for frame in stack if frame.file in sources]
    if isinstance(error, Misuse):
        fault = located("misuse", str(error), frames, sources)
        fault.mistake = error.mistake
        return fault
    if len(frames) > 1 and frames[-1].function == UNWRITTEN:
        return located("not_implemented", f"It calls {UNWRITTEN}().", frames[:-1], sources)
    if isinstance(error, SyntaxError) and error.lineno is None and stack[-1:] == frames[-1:]:
        # This is what stands in for a method that does not parse. Its text names the line.
        return located("broken_file", str(error)[:TEXT_KEPT], frames[:-1], sources)
    if isinstance(error, SettingError):
        return located("setting", str(error), frames, sources)
    if cause:
        kind: FaultKind = "broken_file" if cause.is_syntax_error else "exception"
        fault = located(kind, cause.message, frames, sources)
        fault.missing_module = cause.missing_module
        return fault
    if isinstance(error, AttributeError) and (advice := explain_missing(error)):
        return located("exception", advice, frames, sources)
    kind, message = _explain(error)
    if kind == "not_implemented" and frames and stack[-1] != frames[-1]:
        kind = "exception"  # a library raised it, so it is no sign of a stub
    fault = located(kind, message, frames, sources)
    fault.missing_module = missing_module(error)
    return fault


def missing_name(error: BaseException) -> str | None:
    """Return the global name whose absence the error reports, if it reports one."""
    if isinstance(error, UnboundLocalError | ModuleNotFoundError):
        return None
    if isinstance(error, AttributeError) and not isinstance(error.obj, ModuleType):
        return None
    if not isinstance(error, NameError | ImportError | AttributeError):
        return None
    quoted = re.search(r"'(\w+)'", describe(error))
    return error.name or (quoted[1] if quoted else None)


def missing_module(error: BaseException) -> str | None:
    """Return the package that is not installed, if any. A missing part of one is a misspelling."""
    name = error.name if isinstance(error, ModuleNotFoundError) else None
    return name if isinstance(name, str) and name.isidentifier() else None


def _explain(error: BaseException) -> tuple[FaultKind, str]:
    if isinstance(error, LongEnough):
        return "interrupted", describe(error)
    if isinstance(error, SystemExit):
        return "stopped", "Your code called exit() or sys.exit(), so it returned nothing."
    if isinstance(error, MemoryError):
        return "stopped", OUT_OF_MEMORY
    if isinstance(error, RecursionError):
        return "stopped", "Your code's recursion went too deep. Does it ever reach a base case?"
    is_stub = isinstance(error, NotImplementedError)
    return "not_implemented" if is_stub else "exception", describe(error)
