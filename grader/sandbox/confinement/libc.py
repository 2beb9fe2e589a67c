"""Calls into the C library, with failures raised as OSError."""

from __future__ import annotations

import ctypes
import os
from typing import Any

_LIBRARY = ctypes.CDLL(None, use_errno=True)
_FUNCTIONS = {
    name: getattr(_LIBRARY, name)
    for name in ("syscall", "prctl", "capget", "capset", "mount", "unshare")
}


def call(name: str, *arguments: Any) -> int:
    """Call the C function, and return its result."""
    # Some of these are variadic, and would be passed half of a register for a plain int.
    result = _FUNCTIONS[name](*[ctypes.c_long(a) if type(a) is int else a for a in arguments])
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{name}: {os.strerror(number)}")
    return result


def prctl(option: int, first: int, second: bytes | int = 0) -> None:
    """Call prctl(2)."""
    call("prctl", option, first, second, 0, 0)
