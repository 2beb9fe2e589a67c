"""The judge's side of one function: loads it in a child, calls it, and survives what it does."""

from __future__ import annotations

import io
import pickle
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...environments.problems import Natural, Scripted
from ...errors import CourseError
from .. import limits, served
from ..calls import Call, Fault, Outcome, Rng
from ..faults import Frame, located
from ..program import LoadReport, Program
from ..settings import SandboxError
from . import helper_calls, replies
from .monitor import UNREADABLE, Monitor, StoppedError
from .processes import Process

_DATA = frozenset({bool, int, float, np.ndarray, Natural, Rng, Scripted})
_PLAYBACK = """
def play(log, *arguments):
    for env in [argument for argument in arguments if hasattr(argument, "actions_taken")]:
        for action in log:
            env.reset() if action == -1 else env.step(env.as_taken(action))
"""

# The statements that have ended a child, by description and time limit, each with what happened.
Fatal = dict[tuple[str, float], str]


class Batch(NamedTuple):
    """Calls that were made together, and what came of them."""

    calls: Sequence[Call]
    seconds: float
    outcomes: list[Outcome]


class ChildRunner:
    """A `Runner` whose function is loaded in a child."""

    def __init__(
        self,
        program: Program,
        start: Callable[[], Process],
        memory: int,
        helpers: Mapping[str, served.Function],
    ) -> None:
        """`helpers` are the right versions of `program.served`."""
        self.program, self.helpers = program, helpers
        self.helpers_called: set[str] = set()
        self.report = LoadReport()
        self.batches: list[Batch] = []
        self._start = start
        self._memory = memory
        self._monitor: Monitor | None = None
        self._fault: Fault | None = None
        self._statement: int | None = None

    @property
    def output(self) -> str:
        return self._monitor.output if self._monitor else ""

    @property
    def notes(self) -> list[str]:
        return self.report.notes

    @property
    def global_envs(self) -> list[str]:
        return self.report.global_envs

    def load(self, fatal: Fatal) -> None:
        """Load the program. Start again without each statement that ends the child.

        Those statements are added to `fatal`.
        """
        plan = self.program.plan
        keys = [
            (statement.description, plan.seconds_for(number))
            for number, statement in enumerate(self.program.statements)
        ]
        while True:
            skipped = {number: fatal[key] for number, key in enumerate(keys) if key in fatal}
            self.program = replace(self.program, skipped=skipped)
            monitor = self._greet()
            try:
                return self._follow_loading(monitor)
            except (StoppedError, replies.MalformedError) as error:
                fault = self._stop(monitor, error)
            statement = self._statement
            if statement is None or statement in skipped or len(skipped) >= limits.MAX_SKIPPED:
                self._fault = fault
                return
            fatal[keys[statement]] = fault.message.partition("\n")[0]

    def run(self, calls: Sequence[Call], seconds: float) -> list[Outcome]:
        outcomes = self._run(calls, seconds) if calls else []
        fault = outcomes[-1].fault if outcomes else None
        if fault and fault.kind == "setting":
            self._rule_out_the_course(calls, outcomes, seconds)
            outcomes[-1] = Outcome(fault=replace(fault, kind="exception"))
        self.batches.append(Batch(calls, seconds, outcomes))
        return outcomes

    def close(self) -> None:
        """End the child."""
        if self._monitor:
            self._monitor.end()

    def _run(self, calls: Sequence[Call], seconds: float) -> list[Outcome]:
        monitor = self._monitor
        assert monitor
        if self._fault:
            return [Outcome(fault=self._fault)]
        outcomes: list[Outcome] = []
        request = _pickle(list(calls))
        monitor.allow(seconds, limits.RENEWALS * seconds)
        monitor.send(request)
        deadline = time.thread_time() + limits.RENEWALS * seconds
        try:
            for call in calls:
                kind, body = monitor.next()
                while kind == "helper":
                    self._serve(monitor, body, deadline)
                    kind, body = monitor.next()
                if kind != "outcome":
                    raise replies.MalformedError
                outcomes.append(replies.outcome(body, len(call.arguments)))
                if fault := outcomes[-1].fault:
                    monitor.require_disk_space()
                    if fault.kind == "stopped":
                        self._fault = fault
                        monitor.end()
                    return outcomes
            monitor.check_disk()
        except (StoppedError, replies.MalformedError) as error:
            self._fault = self._stop(monitor, error)
            outcomes[len(calls) - 1 :] = []
            outcomes.append(Outcome(fault=self._fault))
        return outcomes

    def _serve(self, monitor: Monitor, request: Any, deadline: float) -> None:
        if time.thread_time() > deadline:
            raise StoppedError("Your code calls its helpers without end. Does each loop finish?")
        parameters = {name: helper.parameters for name, helper in self.program.served.items()}
        monitor.send(pickle.dumps(helper_calls.answer(self.helpers, parameters, request)))
        self.helpers_called.add(request[0])

    def _rule_out_the_course(
        self, calls: Sequence[Call], outcomes: list[Outcome], seconds: float
    ) -> None:
        """Raise CourseError if the same actions fail in a child that holds no student code.

        The child's word is not enough: student code may have broken its environment, or be lying.
        """
        logs = {len(outcomes) - 1: outcomes[-1].log}
        playback = [
            replace(call, arguments=(logs.get(number, []), *call.arguments), repeat=None)
            for number, call in enumerate(calls)
        ]
        clean = ChildRunner(Program.of_source("play", _PLAYBACK), self._start, self._memory, {})
        try:
            clean.load({})
            fault = clean._run(playback, seconds)[-1].fault
        finally:
            clean.close()
        if fault and fault.kind == "setting":
            raise CourseError(f"The course's own code fails in the sandbox. {fault.message}")

    def _greet(self) -> Monitor:
        """Start a child, send it the program, and wait until it is confined."""
        given_entries = sum(name.count("/") + 1 for name in self.program.files)
        monitor = self._monitor = Monitor(self._start(), self._memory, given_entries)
        monitor.send(pickle.dumps(self.program))
        try:
            kind, body = monitor.next()
        except (StoppedError, replies.MalformedError):
            kind, body = "failed", f"its process ended with code {monitor.end()}"
        if kind != "ready":
            raise SandboxError(f"The sandbox for student code could not be set up: {body}")
        monitor.start_measuring(body)  # on Windows, the process that we started is a launcher
        return monitor

    def _follow_loading(self, monitor: Monitor) -> None:
        n_statements = len(self.program.statements)
        self._statement = None
        deadline = monitor.meter.cpu() + limits.LOAD_SECONDS
        monitor.allow(limits.IMPORT_SECONDS)
        kind, body = monitor.next()
        while kind == "statement":
            self._statement, seconds = replies.announcement(body, n_statements)
            # The child ends its own statements. This limit is for one that will not be ended.
            monitor.allow(min(seconds, limits.PATIENT_SECONDS) + limits.GRACE_SECONDS)
            if monitor.cpu > deadline:
                self._statement = None
                raise StoppedError("The top-level lines of your code take too long to run.")
            kind, body = monitor.next()
        if kind == "stopped":
            raise StoppedError(replies.text(body))
        if kind != "loaded":
            raise replies.MalformedError
        self.report = replies.load_report(body, n_statements)

    def _stop(self, monitor: Monitor, error: Exception) -> Fault:
        monitor.end()
        sources = self.program.sources
        frames = [Frame(*frame) for frame in replies.dumped_frames(monitor.dump, list(sources))]
        return located("stopped", str(error) or UNREADABLE, frames, sources)


def _pickle(calls: list[Call]) -> bytes:
    """Return the request for these calls.

    Code, such as an author's environment, must go by value. Plain pickle is thrice as quick.
    """
    is_data = all(type(argument) in _DATA for call in calls for argument in call.arguments)
    if not is_data or any(call.driver for call in calls):
        import cloudpickle

        return cloudpickle.dumps(calls)
    pickler = pickle.Pickler(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = {np.ndarray: _reduce_array}
    pickler.dump(calls)
    return file.getvalue()


def _reduce_array(array: np.ndarray) -> Any:
    """Return how to pickle an array. numpy's own way takes five times as long for a small one."""
    if array.dtype != float or not array.size:
        return array.__reduce__()
    return np.ndarray, (array.shape, float, bytearray(array.tobytes()))
