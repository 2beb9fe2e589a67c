"""The process that runs student code. It reads pickles, and answers in lines of JSON."""

from __future__ import annotations

import contextlib
import faulthandler
import gc
import io
import json
import os
import pickle
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, NoReturn

import numpy as np

from . import faults, limits, quick_choice, standins
from .calls import Call, Outcome
from .confinement import Cell
from .execution import execute, seed_globals
from .program import Loaded, Program
from .settings import Settings

# Taken now, since student code may patch the modules.
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_exit, _write, _now, _unpickle = os._exit, os.write, time.monotonic, pickle.loads


class _Output(io.RawIOBase):
    """Keeps the start and the end of what is printed, and passes them on now and then."""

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
        if self._writes <= 20 or _now() > self._due:  # the process may die without warning
            self.report()
        return len(data)

    def report(self) -> None:
        if self._size > self._sent:
            self._sent, self._due = self._size, _now() + 0.1
            omitted = self._size - len(self._start) - len(self._end)
            gap = f"\n... {omitted:,} bytes left out ...\n".encode() if omitted else b""
            text = (self._start + gap + self._end).decode("utf-8", "replace")
            self._send("output", [text, self._size])


class Child:
    def __init__(self, replies: int) -> None:
        self._replies = replies

    def send(self, kind: str, body: Any) -> None:
        line = _encode([kind, body]).encode() + b"\n"
        while line:
            line = line[_write(self._replies, line) :]

    def main(self, cell: Cell, requests: Callable[[], Iterator[bytes]]) -> NoReturn:
        try:
            try:
                incoming = requests()
                first = next(incoming)
                self._move_in(cell)
            except Exception as error:
                self.send("failed", f"{type(error).__name__}: {error}")
            else:
                # Only this first message is sent before any student code has run.
                self.send("ready", os.getpid())
                self.serve(chain([first], incoming))
        finally:
            _exit(0)

    def _move_in(self, cell: Cell) -> None:
        os.chdir(cell.scratch)
        cell.enter()
        faulthandler.enable(self._replies)
        if sys.platform != "win32":
            faulthandler.register(signal.SIGUSR1, self._replies, chain=True)
        gc.enable()

    def serve(self, requests: Iterable[bytes]) -> None:
        """A request is a program with the statements to skip, or a list of calls of the latest."""
        loaded: Loaded | None = None
        for request in map(_unpickle, requests):
            if type(request) is tuple:
                if loaded:
                    _forget(loaded)
                program, skip = request
                loaded = self._load(program, skip)
            elif loaded:
                for call in request:
                    if not self._call(program, loaded, call):
                        break

    def _load(self, program: Program, skip: frozenset[int]) -> Loaded:
        for name, content in program.files.items():
            with contextlib.suppress(OSError, ValueError):  # code that needs it will say so
                os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
                with open(name, "wb") as file:
                    file.write(content)
        self._output = _Output(self.send)
        sys.stdout = sys.stderr = self._stream = io.TextIOWrapper(
            self._output,  # type: ignore[type-var]
            encoding="utf-8",
            errors="replace",
            newline="\n",
            line_buffering=True,
        )
        seed_globals(0)  # what top-level lines draw must not depend on what ran before
        loaded = program.load(skip, lambda statement: self.send("statement", statement))
        self._answer("loaded", [list(loaded.notes), list(loaded.global_envs)])
        return loaded

    def _call(self, program: Program, loaded: Loaded, call: Call) -> bool:
        try:
            if loaded.function is None:
                raise NameError(f"name {program.name!r} is not defined", name=program.name)
            self._answer("outcome", vars(execute(loaded.function, call)))
            return True
        except BaseException as error:
            if isinstance(error, MemoryError):
                _release(error)
            fault = faults.from_exception(error, program.sources, loaded.cause)
        self._answer("outcome", vars(Outcome()) | {"fault": vars(fault)})
        return False

    def _answer(self, kind: str, body: Any) -> None:
        with contextlib.suppress(ValueError):  # the student has closed or detached it
            self._stream.flush()
        self._output.report()
        self.send(kind, body)


def _forget(loaded: Loaded) -> None:
    sys.stdout = sys.stderr = io.StringIO()  # a generator may print as it is closed
    loaded.unload()
    gc.collect()  # memory that is reserved counts against the limit, touched or not
    np.seterr(all="warn", under="ignore")  # generators can leave an `errstate` out of order


_reserve: list[bytes] = []


def _release(error: BaseException) -> None:
    """Makes room to describe a lack of memory."""
    _reserve.clear()
    traceback.clear_frames(error.__traceback__)


def prepare() -> None:
    """All that can be done before it is known whose code will run."""
    standins.install()
    quick_choice.install()
    warnings.simplefilter("ignore")
    _reserve.append(bytes(4 * limits.MB))  # address space only: it is never touched
    sys.setrecursionlimit(limits.RECURSION)
    sys.dont_write_bytecode = True
    sys.argv[:] = [""]


def silence() -> None:
    """Points the standard descriptors at nothing."""
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    os.close(null)


def read_requests(descriptor: int) -> Iterator[bytes]:
    with open(descriptor, "rb") as pipe:
        while header := pipe.read(8):
            yield pipe.read(int.from_bytes(header, "big"))


def run_spawned(settings: Settings, scratch: str, parent: str) -> None:
    """The entry of a child that is a fresh interpreter, with its pipes as stdin and stdout."""
    import queue
    import threading

    requests, replies = os.dup(0), os.dup(1)
    silence()
    prepare()
    gc.freeze()
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        for request in incoming:
            inbox.put(request)
        # The judge has died, or closed the pipe to ask where the code is.
        faulthandler.dump_traceback(replies)
        _exit(1)

    def receive() -> Iterator[bytes]:
        yield next(incoming)
        # Not sooner: confinement covers only the threads that start after it.
        threading.Thread(target=listen, daemon=True).start()
        yield from iter(inbox.get, None)

    incoming = read_requests(requests)
    Child(replies).main(Cell(settings, scratch, int(parent)), receive)
