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
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NoReturn

from ... import system
from .. import faults, limits, pytorch
from ..calls import Call, Outcome
from ..confinement import Jail
from ..program import Program
from ..settings import Settings
from ..tracing import Tracer
from . import quick_choice, randomness, unattended
from .exceptions import from_exception
from .execution import execute
from .loader import Loader
from .recording import SettingError
from .working_folder import WorkingFolder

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
        self._progress_due = 0.0
        self._requests: Iterator[bytes] | None = None  # once the judge is there to be asked
        self._tracer = Tracer()

    def send(self, kind: str, body: Any) -> None:
        line = _encode([kind, body]).encode() + b"\n"
        while line:
            line = line[_write(self._replies, line) :]

    def main(self, jail: Jail, requests: Callable[[], Iterator[bytes]]) -> NoReturn:
        try:
            try:
                incoming = requests()
                first = next(incoming)
                self._confine(jail)
            except Exception as error:
                self.send("failed", f"{type(error).__name__}: {error}")
            else:
                # Only this first message is sent before any student code has run.
                self.send("ready", os.getpid())
                program = _unpickle(first)
                folder = WorkingFolder(jail.scratch, program.files)
                folder.enter()
                folder.allow_copying()
                self.serve(program, folder, incoming)
        finally:
            _exit(0)

    def _confine(self, jail: Jail) -> None:
        os.chdir(jail.scratch)
        jail.enter()
        faulthandler.enable(self._replies)
        if sys.platform != "win32":
            faulthandler.register(signal.SIGUSR1, self._replies, chain=True)
        randomness.replace_system_entropy()
        gc.enable()

    def serve(self, program: Program, folder: WorkingFolder, requests: Iterator[bytes]) -> None:
        """Load the program, and answer each request, which is a pickled list of calls."""
        try:
            loader = self._load(program, folder)
        except MemoryError as error:
            _release(error)
            return self.send("stopped", faults.OUT_OF_MEMORY)
        self._requests = requests
        # Not the loading, whose timer can interrupt only the main thread.
        system.with_usual_stack(lambda: self._answer_all(program, loader, requests))

    def _answer_all(self, program: Program, loader: Loader, requests: Iterator[bytes]) -> None:
        for request in requests:
            try:
                for call in _calls_in(request):
                    self._answer("outcome", vars(self._call(program, loader, call)))
            except BaseException as error:
                if isinstance(error, MemoryError):
                    _release(error)
                fault = from_exception(error, program.sources, loader.cause(error))
                log = error.log if isinstance(error, SettingError) else []
                self._answer("outcome", vars(Outcome(log=log)) | {"fault": vars(fault)})

    def _load(self, program: Program, folder: WorkingFolder) -> Loader:
        self._output = _Output(self.send)
        sys.stdout = sys.stderr = self._stream = io.TextIOWrapper(
            self._output,  # type: ignore[type-var]
            encoding="utf-8",
            errors="replace",
            newline="\n",
            line_buffering=True,
        )
        randomness.seed_everything(program.seed)
        if program.is_traced:
            self._tracer.install()
        loader = Loader(
            program, folder, lambda *starting: self.send("statement", starting), self._ask
        )
        with folder.guarded():
            loader.load()
        unattended.be_lenient()
        self._answer("loaded", vars(loader.report))
        return loader

    def _call(self, program: Program, loader: Loader, call: Call) -> Outcome:
        if loader.function is None:
            raise NameError(f"name {program.name!r} is not defined", name=program.name)
        function = loader.function
        if program.is_traced:
            function, call = call.wrapped(function, self._tracer.returning_trace)
            call = replace(call, parts=())  # the result is then the trace
        outcome = execute(function, call, self._on_step)
        unattended.close_figures()
        return outcome

    def _ask(self, helper: str, arguments: list[Any]) -> Any:
        if self._requests is None:
            return None
        self.send("helper", [helper, arguments])
        return _unpickle(next(self._requests))

    def _on_step(self) -> None:
        if (now := _now()) > self._progress_due:
            self._progress_due = now + limits.PROGRESS_SECONDS
            self.send("progress", None)

    def _answer(self, kind: str, body: Any) -> None:
        with contextlib.suppress(ValueError):  # the student has closed or detached it
            self._stream.flush()
        self._output.report()
        self.send(kind, body)


def _calls_in(request: bytes) -> list[Call]:
    try:
        return _unpickle(request)
    except Exception as error:
        raise SettingError.unless_exhausted(error, []) from None


_reserve: list[bytes] = []


def _release(error: BaseException) -> None:
    """Makes room to describe a lack of memory."""
    _reserve.clear()
    traceback.clear_frames(error.__traceback__)


def prepare() -> None:
    """All that can be done before it is known whose code will run."""
    unattended.install()
    quick_choice.install()
    _reserve.append(bytes(4 * limits.MB))  # address space only: it is never touched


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
    if settings.with_torch:
        with contextlib.suppress(Exception):  # the code's own import will then say why
            pytorch.install(scratch)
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
    Child(replies).main(Jail(settings, scratch, int(parent)), receive)
