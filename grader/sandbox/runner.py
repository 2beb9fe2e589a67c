"""The judge's side of one function: loads it in a child, calls it, and survives what it does."""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..environments.problems import Natural, Scripted
from . import limits, replies
from .calls import Call, Fault, Outcome, Rng
from .faults import Frame, located
from .processes import Process
from .program import Program
from .settings import SandboxError
from .watch import UNREADABLE, StoppedError, Watch

_DATA = frozenset({bool, int, float, np.ndarray, Natural, Rng, Scripted})


class ChildRunner:
    def __init__(
        self, program: Program, start: Callable[[], Process], memory: int, idle: Watch | None
    ) -> None:
        """`idle` is a child that is free, and is used before any is started."""
        self.notes: list[str] = []
        self.global_envs: list[str] = []
        self._program = program
        self._start = start
        self._memory = memory
        self._idle = idle
        self._watch: Watch | None = None
        self._raised = self._handed_over = False
        self._fault: Fault | None = None
        self._statement: int | None = None

    @property
    def output(self) -> str:
        return self._watch.output if self._watch else ""

    def load(self, skipped: dict[str, str]) -> None:
        """Adds to `skipped` the description of each statement that stops the child, and why."""
        descriptions = [self._program.describe(n) for n in range(len(self._program.steps))]
        while True:
            skip = frozenset(n for n, text in enumerate(descriptions) if text in skipped)
            watch = self._greet(skip)
            try:
                self._follow_loading(watch)
                break
            except (StoppedError, replies.MalformedError) as error:
                fault = self._stop(watch, error)
            statement = self._statement
            if statement is None or statement in skip or len(skip) >= limits.MAX_SKIPPED:
                self._fault = fault
                break
            skipped[descriptions[statement]] = fault.message.partition("\n")[0]
        for text in [descriptions[n] for n in sorted(skip)]:
            self.notes = [note for note in self.notes if not note.startswith(text)]
            self.notes.append(f"{text}\nwas skipped. {skipped[text]}")

    def run(self, calls: Sequence[Call], seconds: float) -> list[Outcome]:
        watch = self._watch
        assert watch
        outcomes: list[Outcome] = []
        if not calls:
            return outcomes
        if self._fault:
            return [Outcome(fault=self._fault)]
        request = _pickle(list(calls))
        watch.allow(seconds)
        watch.send(request)
        try:
            for call in calls:
                kind, body = watch.next()
                if kind != "outcome":
                    raise replies.MalformedError
                outcomes.append(replies.outcome(body, len(call.arguments)))
                if fault := outcomes[-1].fault:
                    self._raised = True
                    if fault.kind == "stopped":
                        self._fault = fault
                        watch.end()
                    return outcomes
            watch.check_disk()
        except (StoppedError, replies.MalformedError) as error:
            self._fault = self._stop(watch, error)
            outcomes[len(calls) - 1 :] = []
            outcomes.append(Outcome(fault=self._fault))
        return outcomes

    def hand_over(self) -> Watch | None:
        """Gives up the child, alive, if nothing has gone wrong in it."""
        watch = self._watch
        if not watch or self._fault or self._raised or watch.meter.memory() > limits.IDLE_MEMORY:
            return None
        self._handed_over = True
        return watch

    def close(self) -> None:
        for watch in filter(None, (self._idle, None if self._handed_over else self._watch)):
            watch.end()

    def _greet(self, skip: frozenset[int]) -> Watch:
        request = pickle.dumps((self._program, skip))
        idle, self._idle = self._idle, None
        watch = self._watch = idle or Watch(self._start(), self._memory)
        watch.begin(sum(name.count("/") + 1 for name in self._program.files))
        watch.send(request)
        if idle:
            return watch  # student code has run in it, so its word on the sandbox would be no use
        try:
            kind, body = watch.next()
        except (StoppedError, replies.MalformedError):
            kind, body = "failed", f"its process ended with code {watch.end()}"
        if kind != "ready":
            raise SandboxError(f"The sandbox for student code could not be set up: {body}")
        watch.meter = limits.Meter(body)  # on Windows, the process that we started is a launcher
        return watch

    def _follow_loading(self, watch: Watch) -> None:
        n_steps = len(self._program.steps)
        self._statement = None
        deadline = watch.meter.cpu() + limits.LOAD_SECONDS
        watch.allow(limits.IMPORT_SECONDS)
        kind, body = watch.next()
        # A statement is announced again after each file that it imports, but not without end.
        for _ in range(n_steps + len(self._program.units) + 1):
            if kind != "statement" or replies.integer(body) >= n_steps:
                break
            if watch.meter.cpu() > deadline:
                self._statement = None
                raise StoppedError("The top-level lines of your code take too long to run.")
            self._statement = body
            is_import = self._program.is_import(body)
            watch.allow(limits.IMPORT_SECONDS if is_import else limits.STATEMENT_SECONDS)
            kind, body = watch.next()
        if kind != "loaded":
            raise replies.MalformedError
        self.notes, self.global_envs = map(replies.texts, replies.pair(body))

    def _stop(self, watch: Watch, error: Exception) -> Fault:
        watch.end()
        sources = self._program.sources
        frames = [Frame(*frame) for frame in replies.dumped_frames(watch.dump, list(sources))]
        return located("stopped", str(error) or UNREADABLE, frames, sources)


def _pickle(calls: list[Call]) -> bytes:
    """Code, such as an author's environment, must go by value. Plain pickle is thrice as quick."""
    if not all(type(argument) in _DATA for call in calls for argument in call.arguments):
        import cloudpickle

        return cloudpickle.dumps(calls)
    pickler = pickle.Pickler(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = {np.ndarray: _reduce_array}
    pickler.dump(calls)
    return file.getvalue()


def _reduce_array(array: np.ndarray) -> Any:
    """numpy's own way takes five times as long for a small table."""
    if array.dtype != float or not array.size:
        return array.__reduce__()
    return np.ndarray, (array.shape, float, bytearray(array.tobytes()))
