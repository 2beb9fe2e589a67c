"""Puts the parts of a protection together, in the order that the kernel needs."""

from __future__ import annotations

import ctypes
import os
import resource
import signal
import struct
import sys

from ..settings import PACKAGE, Settings
from . import landlock, libc, namespace, paths, seccomp
from .kinds import LANDLOCK, NAMESPACE, USER

assert sys.platform == "linux"

# From prctl(2), capget(2) and capabilities(7).
_KEEP_CAPABILITIES, _NO_NEW_PRIVILEGES = 8, 38
_CAPABILITY_HEADER = struct.pack("Ii", 0x20080522, 0)
_OVERRIDE_MODES, _READ_ANYTHING, _CHOWN_SETGID_SETUID = 1 << 1, 1 << 2, 1 | 1 << 6 | 1 << 7
# User ids far above any account's, or else some that fit a container with 65,536 ids.
_SPARE_IDS = (range(0x7F000000, 0x7F400000), range(30_000, 60_000))
MAX_THREADS = 64


class Restrictions:
    """One kind of protection, prepared for one scratch folder."""

    def __init__(self, settings: Settings, scratch: str) -> None:
        self.descriptors: list[int] = []
        self._kind = settings.protection
        self._scratch = scratch
        if not self._kind:
            return
        self._rules = paths.rules(settings)
        self._filter = seccomp.build()
        self._users = spare_users()
        self._kept = 0
        if self._kind == USER and not self._users:
            raise PermissionError("only root can become another user")
        if self._kind == LANDLOCK:
            self.descriptors = [landlock.build(self._rules, scratch)]
            needed = [*settings.path, PACKAGE, os.path.dirname(settings.folder)]
            needed += paths.needed_samples(settings, self._rules) if self._users else []
            if self._users and not all(map(paths.is_public, filter(os.path.exists, needed))):
                # Python lies in a private folder such as /root. The child may pass file modes,
                # as their owner could, and Landlock still decides what it can open.
                capabilities = _capabilities()
                self._kept = capabilities & _READ_ANYTHING or capabilities & _OVERRIDE_MODES

    def apply(self, parent: int) -> None:
        """Confine the calling process for good, and have it die with `parent`."""
        if self._kind:
            self._drop_privileges()
        # Only now, since a change of user clears it.
        libc.prctl(seccomp.SET_PARENT_DEATH_SIGNAL, int(signal.SIGKILL))
        if os.getppid() != parent:
            raise ProcessLookupError("the grader has ended")
        if self._kind:
            libc.prctl(_NO_NEW_PRIVILEGES, 1)
            if self._kind == LANDLOCK:
                landlock.enforce(*self.descriptors)
            seccomp.enforce(self._filter)

    def _drop_privileges(self) -> None:
        if self._kind == NAMESPACE:
            namespace.enter(self._rules, self._scratch)
        if self._users:
            # Process ids differ between children that run at the same time, so their users do.
            user = self._users[os.getpid() % len(self._users)]
            os.chown(self._scratch, user, user)
            os.umask(0o077)
            libc.prctl(_KEEP_CAPABILITIES, 1)
            os.setgroups([])
            os.setresgid(user, user, user)
            os.setresuid(user, user, user)
            resource.setrlimit(resource.RLIMIT_NPROC, (MAX_THREADS, MAX_THREADS))
        libc.call("capset", _CAPABILITY_HEADER, struct.pack("6I", self._kept, self._kept, *[0] * 4))


def _capabilities() -> int:
    sets = ctypes.create_string_buffer(24)
    libc.call("capget", _CAPABILITY_HEADER, sets)
    return struct.unpack_from("I", sets)[0]


def spare_users() -> range:
    """Return user ids that no account has, and that this process can take.

    A container may know only 65,536 ids, or only root's.
    """
    if os.geteuid() != 0 or _capabilities() & _CHOWN_SETGID_SETUID != _CHOWN_SETGID_SETUID:
        return range(0)
    try:
        with open("/proc/self/uid_map", encoding="ascii") as file:
            known = [range(int(a), int(a) + int(n)) for a, _, n in map(str.split, file)]
    except FileNotFoundError:
        known = [range(2**32)]
    for users in _SPARE_IDS:
        if any(users[0] in ids and users[-1] in ids for ids in known):
            return users
    return range(0)
