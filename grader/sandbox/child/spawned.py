"""The entry of a child that is a fresh interpreter, where there is no fork server."""

from __future__ import annotations

import contextlib
import faulthandler
import gc
import os
import queue
import threading
from collections.abc import Iterator

from .. import pytorch
from ..confinement import Jail
from ..settings import Settings
from .main import Child, prepare, read_requests

_exit = os._exit  # taken now, since student code may patch the module


def run(settings: Settings, scratch: str, parent: str) -> None:
    """Serve as a child whose pipes are stdin and stdout."""
    requests, replies = os.dup(0), os.dup(1)
    _silence()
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


def _silence() -> None:
    """Point the standard descriptors at nothing."""
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    os.close(null)
