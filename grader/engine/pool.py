"""Spreads work over the cores."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sized
from itertools import islice
from typing import Any, TypeVar

from .. import system

Item = TypeVar("Item")
Done = TypeVar("Done")

QUEUED_PER_WORKER = 3

_work: Callable[[Any], Any]  # in a worker


def run_all(
    work: Callable[[Item], Done], items: Iterable[Item], jobs: int | None = None
) -> Iterator[Done]:
    """Yield `work(item)` for each item, as they finish. Items are drawn only as they are needed."""
    jobs = system.pool_size(jobs)
    if isinstance(items, Sized):
        jobs = min(jobs, len(items))
    if jobs <= 1:
        yield from map(work, items)
        return

    import multiprocessing
    from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait

    context = multiprocessing.get_context(system.start_method())
    waiting = iter(items)
    pool = ProcessPoolExecutor(jobs, context, initializer=_start, initargs=(work,))
    try:
        running = {pool.submit(_do, item) for item in islice(waiting, jobs * QUEUED_PER_WORKER)}
        while running:
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            running |= {pool.submit(_do, item) for item in islice(waiting, len(finished))}
            for future in finished:
                yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    system.wake_gently()
    system.follow_parent()


def _do(item: Any) -> Any:
    return _work(item)
