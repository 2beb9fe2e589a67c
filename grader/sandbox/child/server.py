"""The fork server, a clean process for children to start from. It sees only descriptors and ids.

The server forks a launcher for each judge, and a launcher forks that judge's children. When a child
first needs PyTorch, the server forks a second server, which loads it and forks launchers of its
own. So PyTorch is imported once, and other children stay small and quick to fork.
"""

from __future__ import annotations

import contextlib
import gc
import os
import pickle
import select
import signal
import socket
import sys
from collections.abc import Callable
from functools import partial
from typing import NoReturn

from .. import pytorch, scratch
from ..confinement import Jail
from ..settings import LAUNCHER, Settings
from . import main

assert sys.platform == "linux"

WARM_UPS = 10  # so often that the interpreter has specialised the code
TORCH_WARM_UPS = 2  # its time is mostly spent outside the interpreter
PARENT_POLL_MS = 250  # between two looks at whether the grader is still there
MESSAGE_BYTES = 32  # more than any request to the server or to a launcher has
DESCRIPTORS_CLOSED = 1024  # in a child. A launcher holds far fewer


def serve(settings: Settings, control_descriptor: str, parent: str) -> NoReturn:
    """Import and warm up what children need, and fork launchers until the grader ends."""
    main.prepare()
    _warm_up(_WARM_UP, WARM_UPS)
    _Server(settings, socket.socket(fileno=int(control_descriptor))).run(int(parent))
    scratch.remove(settings.folder)
    os._exit(0)


class _Server:
    """Forks a launcher for each request on the control socket."""

    def __init__(self, settings: Settings, control: socket.socket) -> None:
        self._settings, self._control = settings, control
        # Its closing tells the launchers to end, even if the server is killed.
        self._lifeline, self._held = os.pipe()
        self._torch_server: socket.socket | None = None

    def run(self, parent: int) -> None:
        # The parent's own forks hold the socket too, so its death need not close it.
        while os.getppid() == parent:
            if _readable([self._control.fileno()], PARENT_POLL_MS):
                message, descriptors, _, _ = socket.recv_fds(self._control, MESSAGE_BYTES, 1)
                if not message:
                    break
                if message == LAUNCHER:
                    _fork(self._run_launcher, *descriptors)
                else:
                    self._ask_torch_server(descriptors)
        self._let_go()
        with contextlib.suppress(ChildProcessError):
            while True:
                os.wait()

    def _let_go(self) -> None:
        """Close the descriptors whose closing other processes wait for."""
        self._control.close()
        os.close(self._held)
        if self._torch_server:
            self._torch_server.close()

    def _run_launcher(self, descriptor: int) -> None:
        self._let_go()
        _Launcher(self._settings, socket.socket(fileno=descriptor)).run(self._lifeline)

    def _ask_torch_server(self, launchers: list[int]) -> None:
        """Start it if need be, and pass on the request for a launcher if there is one."""
        if not self._torch_server:
            self._torch_server, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            _fork(partial(self._run_torch_server, launchers, os.getpid()), theirs.detach())
        for launcher in launchers:
            with contextlib.suppress(OSError):  # the judge then finds its launcher closed
                socket.send_fds(self._torch_server, [LAUNCHER], [launcher])
            os.close(launcher)

    def _run_torch_server(self, inherited: list[int], parent: int, control: int) -> None:
        self._let_go()
        for descriptor in (self._lifeline, *inherited):
            os.close(descriptor)
        with contextlib.suppress(Exception):  # the code's own import will then say why
            pytorch.install(self._settings.folder)
            from ...drivers.networks import buffers, calling, live  # noqa: F401

            _warm_up(pytorch.WARM_UP, TORCH_WARM_UPS)
        _Server(self._settings, socket.socket(fileno=control)).run(parent)


class _Launcher:
    """Forks, kills and reaps the children of one judge, and reuses their jails."""

    def __init__(self, settings: Settings, channel: socket.socket) -> None:
        self._settings = settings
        self._channel = channel
        self._busy: dict[int, Jail] = {}
        self._free: list[Jail] = []

    def run(self, lifeline: int) -> None:
        try:
            while lifeline not in _readable([self._channel.fileno(), lifeline], None):
                message, pipes, _, _ = socket.recv_fds(self._channel, MESSAGE_BYTES, 2)
                if not message:
                    break
                answer = self._start(*pipes) if pipes else self._end(int(message))
                self._channel.send(answer)
        except ConnectionError:
            pass
        finally:
            for pid in list(self._busy):
                self._end(pid)

    def _start(self, requests: int, replies: int) -> bytes:
        if not self._free:
            folder = os.path.join(self._settings.folder, os.urandom(8).hex())
            os.mkdir(folder, 0o700)
            self._free.append(Jail(self._settings, folder, os.getpid()))
        jail = self._free.pop()
        pid = _fork(lambda *pipes: self._become_child(jail, *pipes), requests, replies)
        self._busy[pid] = jail
        return b"%d %s" % (pid, os.fsencode(jail.scratch))

    @staticmethod
    def _become_child(jail: Jail, requests: int, replies: int) -> None:
        os.setpgid(0, 0)
        os.dup2(1, 2)
        previous = 2
        for kept in sorted({requests, replies, *jail.descriptors}):
            if kept > previous + 1:
                os.closerange(previous + 1, kept)
            previous = kept
        os.closerange(previous + 1, DESCRIPTORS_CLOSED)
        main.Child(replies).main(jail, lambda: main.read_requests(requests))

    def _end(self, pid: int) -> bytes:
        jail = self._busy.pop(pid)
        os.kill(pid, signal.SIGKILL)
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)  # an unconfined child may have started others
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        with contextlib.suppress(OSError):  # only a folder known to be empty is used again
            scratch.empty(jail.scratch)
            self._free.append(jail)
        return b"%d" % code


def _fork(work: Callable[..., None], *descriptors: int) -> int:
    """Hand the descriptors to a new process that does the work, and return its id."""
    pid = os.fork()
    if not pid:
        try:
            work(*descriptors)
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(0)
    for descriptor in descriptors:
        os.close(descriptor)
    return pid


def _readable(descriptors: list[int], milliseconds: int | None) -> list[int]:
    poll = select.poll()
    for descriptor in descriptors:
        poll.register(descriptor, select.POLLIN)
    return [descriptor for descriptor, _ in poll.poll(milliseconds)]


_WARM_UP = """
import numpy as np

def use(env, policy, rng):
    values = np.zeros((env.observation_space.n, env.action_space.n))
    state, _ = env.reset()
    env.step(rng.choice(1, p=policy[state]))
    best = np.flatnonzero(values[0] == values[0].max())
    return np.array([rng.choice(best), np.argmax(best), env.action_space.sample(), values.mean()])
"""


def _warm_up(source: str, times: int) -> None:
    """Do once what every child would otherwise do for itself on first use."""
    import cloudpickle  # noqa: F401
    import numpy as np

    from ...environments.problems import Scripted
    from ...environments.table import Table
    from ..calls import Call, Rng
    from ..program import Program
    from .working_folder import WorkingFolder

    gc.freeze()  # or the warm-up would sweep all that is imported
    program, folder = Program.of_source("use", source), WorkingFolder(os.curdir, {})
    problem = Scripted(Table([[[(1.0, 0, 0.0, False)]]], [1.0]), [(2, "terminated")])
    request = pickle.dumps([Call((problem, np.ones((2, 1)), Rng()), 0)], pickle.HIGHEST_PROTOCOL)
    nowhere = sys.stdout.fileno()  # the answers are not read
    for _ in range(times):
        main.Child(nowhere).serve(program, folder, iter([request]))
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    gc.freeze()
