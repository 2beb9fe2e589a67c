"""The main loop of a child. It reads pickles, and answers in lines of JSON."""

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
from .. import faults, limits
from ..calls import Call, Outcome
from ..confinement import Jail
from ..program import Program
from ..settings import LENGTH_BYTES
from ..tracing import Tracer
from . import quick_choice, randomness, unattended
from .exceptions import from_exception
from .execution import execute
from .loader import Loader
from .output import CapturedOutput
from .recording import SettingError
from .working_folder import WorkingFolder

# Taken now, since student code may patch the modules.
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_exit, _write, _now, _unpickle = os._exit, os.write, time.monotonic, pickle.loads

RESERVE_BYTES = 4 * limits.MB  # of address space, which is freed to report a lack of memory
_reserve: list[bytes] = []


class Child:
    """Serves one program to the judge, over the descriptor `replies`."""

    def __init__(self, replies: int) -> None:
        self._replies = replies
        self._progress_due = 0.0
        self._requests: Iterator[bytes] | None = None  # once the judge is there to be asked
        self._tracer = Tracer()

    def send(self, kind: str, body: Any) -> None:
        """Write one message to the judge."""
        line = _encode([kind, body]).encode() + b"\n"
        while line:
            line = line[_write(self._replies, line) :]

    def main(self, jail: Jail, requests: Callable[[], Iterator[bytes]]) -> NoReturn:
        """Enter the jail, serve the program that the first request holds, and exit."""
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
        self._output = CapturedOutput(self.send)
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


def _release(error: BaseException) -> None:
    """Free enough memory to describe a lack of it."""
    _reserve.clear()
    traceback.clear_frames(error.__traceback__)


def prepare() -> None:
    """Do all that can be done before it is known whose code will run."""
    unattended.install()
    quick_choice.install()
    _reserve.append(bytes(RESERVE_BYTES))  # never touched, so it takes no real memory


def read_requests(descriptor: int) -> Iterator[bytes]:
    """Yield each request that the judge writes to the pipe."""
    with open(descriptor, "rb") as pipe:
        while header := pipe.read(LENGTH_BYTES):
            yield pipe.read(int.from_bytes(header, "big"))
