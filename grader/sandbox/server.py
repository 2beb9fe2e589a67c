"""The clean process that children are forked from. It sees descriptors and process ids only.

The server forks a lane for each process that uses the sandbox, and a lane forks the children.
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
from typing import NoReturn

from . import child, scratch
from .confinement import Cell
from .settings import Settings

assert sys.platform == "linux"


def serve(settings: Settings, control_descriptor: str, parent: str) -> NoReturn:
    _warm_up()
    control = socket.socket(fileno=int(control_descriptor))
    lifeline, held = os.pipe()  # its closing tells the lanes to end, even if the server is killed

    def run_lane(descriptor: int) -> None:
        control.close()
        os.close(held)
        _Lane(settings, socket.socket(fileno=descriptor)).run(lifeline)

    # The parent's own forks hold the socket too, so its death need not close it.
    while os.getppid() == int(parent):
        if _readable([control.fileno()], 250):
            message, descriptors, _, _ = socket.recv_fds(control, 16, 1)
            if not message:
                break
            _fork(run_lane, *descriptors)
    os.close(held)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    scratch.remove(settings.folder)
    os._exit(0)


class _Lane:
    def __init__(self, settings: Settings, channel: socket.socket) -> None:
        self._settings = settings
        self._channel = channel
        self._busy: dict[int, Cell] = {}
        self._free: list[Cell] = []

    def run(self, lifeline: int) -> None:
        try:
            while lifeline not in _readable([self._channel.fileno(), lifeline], None):
                message, pipes, _, _ = socket.recv_fds(self._channel, 32, 2)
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
            self._free.append(Cell(self._settings, folder, os.getpid()))
        cell = self._free.pop()
        pid = _fork(lambda *pipes: self._become_child(cell, *pipes), requests, replies)
        self._busy[pid] = cell
        return b"%d %s" % (pid, os.fsencode(cell.scratch))

    @staticmethod
    def _become_child(cell: Cell, requests: int, replies: int) -> None:
        os.setpgid(0, 0)
        os.dup2(1, 2)
        previous = 2
        for kept in sorted({requests, replies, *cell.descriptors}):
            if kept > previous + 1:
                os.closerange(previous + 1, kept)
            previous = kept
        os.closerange(previous + 1, 1024)
        child.Child(replies).main(cell, lambda: child.read_requests(requests))

    def _end(self, pid: int) -> bytes:
        cell = self._busy.pop(pid)
        os.kill(pid, signal.SIGKILL)
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)  # an unconfined child may have started others
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        with contextlib.suppress(OSError):  # only a folder known to be empty is used again
            scratch.empty(cell.scratch)
            self._free.append(cell)
        return b"%d" % code


def _fork(work: Callable[..., None], *descriptors: int) -> int:
    """Hands the descriptors to a new process, which does the work and never returns."""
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


_REHEARSAL = """
import numpy as np

def use(env, policy, rng):
    values = np.zeros((env.observation_space.n, env.action_space.n))
    state, _ = env.reset()
    env.step(rng.choice(1, p=policy[state]))
    best = np.flatnonzero(values[0] == values[0].max())
    return np.array([rng.choice(best), np.argmax(best), env.action_space.sample(), values.mean()])
"""


def _warm_up() -> None:
    """Does once what every child would otherwise do for itself on first use."""
    import cloudpickle  # noqa: F401
    import numpy as np

    from ..environments.problems import Scripted
    from ..environments.table import Table
    from .calls import Call, Rng
    from .program import Program
    from .working_folder import WorkingFolder

    child.prepare()
    gc.freeze()  # or the rehearsal would sweep all that is imported
    program, folder = Program.of_source("use", _REHEARSAL), WorkingFolder(os.curdir, {})
    problem = Scripted(Table([[[(1.0, 0, 0.0, False)]]], [1.0]), [(2, "terminated")])
    request = pickle.dumps([Call((problem, np.ones((2, 1)), Rng()), 0)], pickle.HIGHEST_PROTOCOL)
    # So often that the interpreter has specialised the code. The answers go nowhere.
    nowhere = sys.stdout.fileno()
    for _ in range(10):
        child.Child(nowhere).serve(program, folder, iter([request]))
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    gc.freeze()
