"""Spreads an experiment's runs over processes.

They are ordinary processes, with no sandbox: a plot is of one's own code, and earns no marks.
The engine's pool would not do, since it waits for work under way, and these runs may never end.
"""

from __future__ import annotations

import multiprocessing
import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path
from typing import Any

from .. import system
from ..course import Course
from ..errors import InputError, course_error
from ..sandbox.child import quick_choice, unattended
from .catalog import Declared, read_experiments
from .experiment import Experiment, Results, Run
from .functions import LazyFunction

PATIENCE_SECONDS = 60

_perform: Callable[[int, int], bytes]  # set in each worker


def run_experiment(
    course: Course,
    experiment: Experiment,
    functions: Mapping[str, LazyFunction],
    seed: int,
    jobs: int | None,
    on_progress: Callable[[], None],
    on_stall: Callable[[], None],
    start_method: str | None = None,
) -> Results:
    """Make all the runs, and return their results.

    Slow code is right code, so a run that seems stuck is reported and not stopped.
    """
    settings = list(experiment.settings)
    tasks = [
        (place, index) for index in range(experiment.repeats) for place in range(len(settings))
    ]
    results: dict[Any, list[Any]] = {setting: [] for setting in settings}
    others = set(multiprocessing.active_children())
    # Results travel in files: a worker killed halfway through a long message would hang the pool.
    scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    pool = ProcessPoolExecutor(
        min(system.pool_size(jobs), len(tasks)),
        multiprocessing.get_context(start_method),
        initializer=_start_worker,
        initargs=(course, experiment.name, functions, seed, scratch.name),
    )
    stalled = False
    try:
        futures = [
            (place, pool.submit(_work, place, index, scratch.name)) for place, index in tasks
        ]
        for place, future in futures:
            if not stalled and not system.wait_for(future, PATIENCE_SECONDS):
                stalled = True
                on_stall()
            system.wait_for(future)
            results[settings[place]].append(pickle.loads(future.result().read_bytes()))
            on_progress()
    except BrokenProcessPool:
        names = " or ".join(experiment.needs)
        raise InputError(f"Python ended, or ran out of memory, while running {names}.") from None
    finally:
        # After a failure or Ctrl-C, a shutdown alone would wait for the runs under way.
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        pool.shutdown()
        scratch.cleanup()
    return results


def _start_worker(
    course: Course, name: str, functions: Mapping[str, LazyFunction], seed: int, folder: str
) -> None:
    global _perform
    tempfile.tempdir = folder  # a worker is killed, so it cannot remove its own temporary files
    system.follow_parent()
    os.environ["CUDA_VISIBLE_DEVICES"] = ""  # as in grading, code that looks for a GPU finds none
    quick_choice.install()
    unattended.install()
    # Printing is allowed, and a million episodes of it would bury the progress bar.
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    _perform = partial(_run, read_experiments(course)[name], functions, seed)


def _work(place: int, index: int, folder: str) -> Path:
    file = Path(folder, f"{place}-{index}")
    file.write_bytes(_perform(place, index))
    return file


def _run(
    entry: Declared, functions: Mapping[str, LazyFunction], seed: int, place: int, index: int
) -> bytes:
    # Loading comes before seeding, or a seed at the top of a file would make runs repeat.
    for function in functions.values():
        function.load()
    try:
        run = Run(functions, seed, index)
        work = partial(entry.experiment.run, run, entry.experiment.settings[place])
        return pickle.dumps(system.with_usual_stack(work))
    except InputError:
        raise
    except Exception as error:
        raise course_error(error, entry.source) from None
