"""The judge's handle on a child, forked or spawned. Nothing here blocks on the child."""

from __future__ import annotations

import contextlib
import os
import select
import signal
import socket
import subprocess
import sys
import threading
from typing import Protocol

from ... import system
from .. import scratch
from ..settings import LAUNCHER, TORCH_LAUNCHER, SandboxError, Settings, clean_environment

CHUNK = 2**16  # bytes of one read, as many as a pipe holds
ANSWER_BYTES = 8192  # room for a process id and the longest path
QUEUED_CHUNKS = 16  # from a spawned child, which then has to wait for the judge


class Process(Protocol):
    """A child process, with its pipes and its scratch folder."""

    pid: int
    scratch: str

    def send(self, data: bytes) -> None:
        """Queue the data, whether or not the child reads."""

    def receive(self, seconds: float) -> bytes | None:
        """Return what the child wrote: None if nothing came in time, and b"" at the end."""

    def interrupt(self) -> None:
        """Ask the child to write its traceback and die."""

    def end(self) -> int:
        """Kill it if it still runs, and return its exit code, which is negative for a signal."""


class LauncherConnection:
    """One judge's connection to the launcher that forks and ends its children."""

    def __init__(self, control: socket.socket, with_torch: bool) -> None:
        assert sys.platform == "linux"
        self._lock = threading.Lock()
        self._channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._channel.settimeout(None)
        with theirs, contextlib.suppress(OSError):  # `ask` reports a server that has gone
            socket.send_fds(
                control, [TORCH_LAUNCHER if with_torch else LAUNCHER], [theirs.fileno()]
            )

    def ask(self, message: bytes, *descriptors: int) -> bytes:
        """Send a request with these descriptors, and return the answer."""
        assert sys.platform == "linux"
        answer = b""
        with self._lock:
            try:
                socket.send_fds(self._channel, [message], descriptors)
                answer = self._channel.recv(ANSWER_BYTES)
            except OSError:
                pass
            finally:
                if not answer:  # after an interrupt, a late answer would pass for the next one
                    self.close()
        if not answer:
            raise SandboxError("The process that starts student code has ended unexpectedly.")
        return answer

    def close(self) -> None:
        """Close the connection, at which the launcher ends its children and itself."""
        self._channel.close()


class Forked:
    """A `Process` that a launcher forks, on Linux."""

    def __init__(self, launcher: LauncherConnection) -> None:
        assert sys.platform == "linux"
        self._launcher = launcher
        self._unsent = memoryview(b"")
        requests, self._requests = os.pipe()
        self._replies, replies = os.pipe()
        try:
            pid, folder = launcher.ask(b"start", requests, replies).split(b" ", 1)
        except BaseException:
            self._close()
            raise
        finally:
            os.close(requests)
            os.close(replies)
        self.pid, self.scratch = int(pid), os.fsdecode(folder)
        os.set_blocking(self._requests, False)

    def send(self, data: bytes) -> None:
        self._unsent = memoryview(bytes(self._unsent) + data)
        self._flush()

    def receive(self, seconds: float) -> bytes | None:
        assert sys.platform == "linux"
        poll = select.poll()
        poll.register(self._replies, select.POLLIN)
        if self._unsent:
            poll.register(self._requests, select.POLLOUT)
        ready = dict(poll.poll(seconds * 1000))
        if self._requests in ready:
            self._flush()
        return os.read(self._replies, CHUNK) if self._replies in ready else None

    def interrupt(self) -> None:
        assert sys.platform == "linux"
        with contextlib.suppress(OSError):
            os.kill(self.pid, signal.SIGUSR1)  # the id is ours until the launcher is told to wait

    def end(self) -> int:
        try:
            return int(self._launcher.ask(b"%d" % self.pid))
        finally:
            self._close()

    def _flush(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._requests, self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent = memoryview(b"")

    def _close(self) -> None:
        os.close(self._requests)
        os.close(self._replies)


class Spawned:
    """A `Process` that is a fresh interpreter. Threads serve its pipes, for Windows."""

    def __init__(self, settings: Settings) -> None:
        import queue
        import tempfile

        self.scratch = tempfile.mkdtemp(dir=settings.folder)
        self._process = subprocess.Popen(
            settings.command("child.spawned", "run", self.scratch, str(os.getpid())),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self.scratch,
            env=clean_environment(),
            **system.away_from_ctrl_c(),
        )
        self.pid = self._process.pid
        self._ended = False
        self._outbox: queue.Queue[bytes | None] = queue.Queue()
        self._inbox: queue.Queue[bytes] = queue.Queue(maxsize=QUEUED_CHUNKS)
        for pump in (self._write, self._read):
            threading.Thread(target=pump, daemon=True).start()

    def send(self, data: bytes) -> None:
        self._outbox.put(data)

    def receive(self, seconds: float) -> bytes | None:
        import queue

        with contextlib.suppress(queue.Empty):
            return self._inbox.get(timeout=seconds)
        return None

    def interrupt(self) -> None:
        if sys.platform == "win32":
            self._outbox.put(None)
        else:
            self._process.send_signal(signal.SIGUSR1)

    def end(self) -> int:
        self._ended = True
        if sys.platform != "win32" and self._process.returncode is None:
            with contextlib.suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        self._process.kill()
        self._outbox.put(None)
        code = self._process.wait()
        while not self._inbox.empty():  # frees the reader
            self._inbox.get()
        scratch.remove(self.scratch)
        return code

    def _write(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            for data in iter(self._outbox.get, None):
                pipe.write(data)
                pipe.flush()

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            while not self._ended and (data := os.read(pipe.fileno(), CHUNK)):
                self._inbox.put(data)
        self._inbox.put(b"")
