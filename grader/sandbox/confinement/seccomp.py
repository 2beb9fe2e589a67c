"""Denies the system calls that reach beyond a process and the contents of its files."""

from __future__ import annotations

import ctypes
import errno
import os
import resource
import signal
import struct
import sys

from . import libc

assert sys.platform == "linux"

# Numbers are given for x86_64, then aarch64. A dash means that the machine has no such call.
_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
_DENIED = """
    socket 41 198  socketpair 53 199
    fork 57 -  vfork 58 -  execve 59 221  execveat 322 281  setsid 112 157  setpgid 109 154
    ptrace 101 117  process_vm_readv 310 270  process_vm_writev 311 271  kcmp 312 272
    tkill 200 130  rt_sigqueueinfo 129 138  rt_tgsigqueueinfo 297 240  get_robust_list 274 100
    setpriority 141 140  ioprio_set 251 30  sched_setparam 142 118  sched_setscheduler 144 119
    sched_setattr 314 274  migrate_pages 256 238  move_pages 279 239  perf_event_open 298 241
    chmod 90 -  fchmod 91 52  fchmodat 268 53  chown 92 -  fchown 93 55  lchown 94 -
    fchownat 260 54  utime 132 -  utimes 235 -  futimesat 261 -  utimensat 280 88
    setxattr 188 5  lsetxattr 189 6  fsetxattr 190 7
    removexattr 197 14  lremovexattr 198 15  fremovexattr 199 16
    truncate 76 45  fallocate 285 47  link 86 -  linkat 265 37  symlink 88 -  symlinkat 266 36
    mknod 133 -  mknodat 259 33  name_to_handle_at 303 264  open_by_handle_at 304 265
    inotify_init 253 -  inotify_init1 294 26  fanotify_init 300 262  sync 162 81  syncfs 306 267
    mount 165 40  umount2 166 39  pivot_root 155 41  chroot 161 51  unshare 272 97  setns 308 268
    shmget 29 194  shmat 30 196  shmctl 31 195  semget 64 190  semop 65 193  semctl 66 191
    semtimedop 220 192  msgget 68 186  msgsnd 69 189  msgrcv 70 188  msgctl 71 187
    mq_open 240 180  mq_unlink 241 181  memfd_create 319 279
    add_key 248 217  request_key 249 218  keyctl 250 219
    bpf 321 280  userfaultfd 323 282  syslog 103 116  timer_create 222 107
"""
_EXAMINED = """
    clone 56 220  kill 62 129  tgkill 234 131  prlimit64 302 261  sched_setaffinity 203 122
    fcntl 72 25  prctl 157 167  ioctl 16 29  open 2 -  openat 257 56  setrlimit 160 164
"""
# Calls from this number on (io_uring, pidfd, clone3, and any yet to come) appear not to exist.
# C libraries fall back on older ones.
_FIRST_RECENT = 424

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x45, 0x06
_ALLOW, _ERROR, _KILL = 0x7FFF0000, 0x50000, 0x80000000
_SET_SECCOMP, _FILTER_MODE, SET_PARENT_DEATH_SIGNAL = 22, 2, 1
_CLONE_THREAD = 0x10000
_SIGNALLING_FCNTLS = (8, 10, 15, 1024, 1026)  # SETOWN, SETSIG, SETOWN_EX, SETLEASE, NOTIFY
_OWN_PID = 0x7EADBEEF  # replaced when the filter is installed


def is_available() -> bool:
    """Return whether this machine's calls are known, and its kernel takes filters."""
    if os.uname().machine not in _MACHINES or sys.maxsize < 2**32:
        return False
    try:
        libc.prctl(_SET_SECCOMP, _FILTER_MODE, 0)
    except OSError as error:
        return error.errno == errno.EFAULT  # it got as far as reading the missing filter
    return False


def numbers(machine: str) -> tuple[dict[str, int], dict[str, int]]:
    """Return the numbers of the calls that are denied, and of those whose arguments decide."""
    column = _MACHINES[machine][0] + 1
    denied, examined = (
        {name: int(n) for name, n in zip(words[::3], words[column::3], strict=True) if n != "-"}
        for words in (_DENIED.split(), _EXAMINED.split())
    )
    return denied, examined


def build() -> bytes:
    """Return the filter, as a BPF program."""
    machine = os.uname().machine
    allow, deny = _op(_RETURN, _ALLOW), _op(_RETURN, _ERROR | errno.EPERM)

    def argument(position: int, high: bool = False) -> bytes:
        """Loads its low 32 bits, or its high ones."""
        return _op(_LOAD, 16 + 8 * position + (4 if high else 0))

    def among(values: tuple[int, ...], then: bytes, otherwise: bytes) -> bytes:
        return b"".join(_when(_IF_EQUAL, value, then) for value in values) + otherwise

    # Early versions of Landlock let a file that is opened for reading be truncated.
    no_truncation = _op(_AND, os.O_ACCMODE | os.O_TRUNC) + among(
        (os.O_TRUNC, os.O_TRUNC | os.O_ACCMODE), deny, allow
    )
    own_process = argument(0) + among((0, _OWN_PID), allow, deny)
    # A SIGKILL is taken for the machine's doing, so a child must have no way to cause one: not by
    # sending it, by a timer (`timer_create` is denied), or by lowering a limit on its CPU time.
    fatal, fatal_limits = (int(signal.SIGKILL),), (resource.RLIMIT_CPU, resource.RLIMIT_RTTIME)
    only_reads_limit = argument(2) + _when(
        _IF_EQUAL, 0, argument(2, high=True) + among((0,), own_process, deny)
    )
    checks = {
        "clone": argument(0) + _when(_IF_ANY_BIT, _CLONE_THREAD, allow) + deny,
        "kill": argument(1) + among(fatal, deny, argument(0) + among((_OWN_PID,), allow, deny)),
        "tgkill": argument(2) + among(fatal, deny, own_process),
        "setrlimit": argument(0) + among(fatal_limits, deny, allow),
        "prlimit64": only_reads_limit + argument(1) + among(fatal_limits, deny, own_process),
        "sched_setaffinity": own_process,
        "fcntl": argument(1) + among(_SIGNALLING_FCNTLS, deny, allow),
        "prctl": argument(0) + among((SET_PARENT_DEATH_SIGNAL,), deny, allow),
        "ioctl": _op(_RETURN, _ERROR | errno.ENOTTY),
        "open": argument(1) + no_truncation,
        "openat": argument(2) + no_truncation,
    }
    denied, examined = numbers(machine)
    actions = dict.fromkeys(denied.values(), deny) | {n: checks[k] for k, n in examined.items()}
    actions[_FIRST_RECENT] = _op(_RETURN, _ERROR | errno.ENOSYS)
    # Each action holds from its number up to the next one's.
    actions = {0: allow} | {n + 1: allow for n in actions if n < _FIRST_RECENT} | actions
    spans = [(n, action) for n, action in sorted(actions.items()) if actions.get(n - 1) != action]
    native = _op(_LOAD, 4) + _op(_IF_EQUAL, _MACHINES[machine][1], 1, 0) + _op(_RETURN, _KILL)
    return native + _op(_LOAD, 0) + _search(spans)


def enforce(program: bytes) -> None:
    """Install the filter in the calling process, for good."""
    program = program.replace(struct.pack("I", _OWN_PID), struct.pack("I", os.getpid()))
    address = ctypes.c_void_p.from_buffer(ctypes.c_char_p(program)).value
    libc.prctl(_SET_SECCOMP, _FILTER_MODE, struct.pack("HP", len(program) // 8, address))


def _search(spans: list[tuple[int, bytes]]) -> bytes:
    """Return a binary search: the kernel runs the filter for every number as it installs it."""
    if len(spans) == 1:
        return spans[0][1]
    half = len(spans) // 2
    return _when(_IF_AT_LEAST, spans[half][0], _search(spans[half:])) + _search(spans[:half])


def _when(test: int, value: int, then: bytes) -> bytes:
    return _op(test, value, 0, len(then) // 8) + then


def _op(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_true, if_false, value)
