"""Limits the files that a process can open. See landlock(7)."""

from __future__ import annotations

import contextlib
import os
import stat
import struct
import sys

from . import libc, paths

assert sys.platform == "linux"

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << n for n in range(1, 6))
_MAKE_DIR, _MAKE_FILE, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_READ = _READ_FILE | _READ_DIR
_WRITE = _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _REFER | _TRUNCATE
# How many kinds of access to files early versions can restrict, and how many we know of.
_RIGHTS_BY_VERSION, _RIGHTS_KNOWN = {1: 13, 2: 14}, 15


def version() -> int:
    """Return the kernel's version of Landlock, or 0 if it has none."""
    try:
        return libc.call("syscall", _CREATE_RULESET, 0, 0, 1)
    except OSError:
        return 0


def build(path_rules: dict[str, bool], scratch: str) -> int:
    """Return the descriptor of a ruleset that allows these paths and the scratch folder."""
    handled = (1 << _RIGHTS_BY_VERSION.get(version(), _RIGHTS_KNOWN)) - 1
    ruleset = libc.call("syscall", _CREATE_RULESET, struct.pack("Q", handled), 8, 0)

    def allow(path: str, access: int) -> None:
        descriptor = os.open(path, os.O_PATH)
        try:
            if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
                access &= _READ_FILE | _WRITE_FILE | _TRUNCATE
            if access:
                rule = struct.pack("=Qi", access & handled, descriptor)
                libc.call("syscall", _ADD_RULE, ruleset, 1, rule, 0)
        finally:
            os.close(descriptor)

    allow(scratch, _READ | _WRITE)
    # Imports list a library's folder, also one that holds something hidden.
    grants = {path: _READ_DIR for path, readable in path_rules.items() if readable}
    grants |= dict.fromkeys(paths.readable_trees(path_rules), _READ)
    grants |= dict.fromkeys(paths.DEVICES, _READ_FILE) | {os.devnull: _READ | _WRITE}
    for path, access in grants.items():
        with contextlib.suppress(FileNotFoundError, PermissionError):
            allow(path, access)
    return ruleset


def enforce(ruleset: int) -> None:
    """Restrict the calling process to the ruleset, for good."""
    libc.call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)  # a child that kept it could add rules for the next child
