"""What differs between Linux, macOS and Windows, and how workers behave."""

import contextlib
import os
import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

Result = TypeVar("Result")

# The arrays are tiny, so BLAS threads would only cost start-up time and make forking unsafe.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
MAX_WORKERS_ON_WINDOWS = 61
USUAL_STACK = 8 * 2**20  # bytes, of the main thread on Linux. Python on Windows has 2 to 4 MB
WAKE_SECONDS = 0.1  # between two looks for Ctrl-C

if sys.platform == "win32":
    # Anaconda's numpy finds its DLLs through PATH, and Python and its libraries read the others.
    CHILD_VARIABLES = (
        *("PATH", "CONDA_PREFIX", "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR"),
        *("COMSPEC", "USERNAME", "PROCESSOR_ARCHITECTURE"),
    )
else:
    CHILD_VARIABLES = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


def usable_cores() -> int:
    """Return the number of cores on which this process may run."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def pool_size(jobs: int | None) -> int:
    """Return as many workers as were asked for, or else one for each core."""
    size = jobs or usable_cores()
    return min(size, MAX_WORKERS_ON_WINDOWS) if sys.platform == "win32" else size


def start_method() -> Literal["fork", "spawn"]:
    """Return how to start processes. Fork is missing on Windows and unsafe on macOS.

    GRADE_START_METHOD lets Linux test their path.
    """
    forced = os.environ.get("GRADE_START_METHOD") == "spawn"
    return "fork" if sys.platform == "linux" and not forced else "spawn"


def wake_gently() -> None:
    """Keep this process from interrupting its child, on a full machine, at each line it sends."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def follow_parent() -> None:
    """Make a pool's worker leave Ctrl-C to the main process, and end when that ends."""
    import multiprocessing
    import signal
    import threading

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def away_from_ctrl_c() -> dict[str, Any]:
    """Return the options of `Popen` that keep the terminal's Ctrl-C from the new process."""
    if sys.platform == "win32":
        import subprocess

        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def wait_for(future: "Future[Any]", seconds: float = float("inf")) -> bool:
    """Return whether it was done in time. On Windows, Ctrl-C cannot end one long wait."""
    from concurrent.futures import wait

    while seconds > 0 and not future.done():
        wait([future], min(seconds, WAKE_SECONDS))
        seconds -= WAKE_SECONDS
    return future.done()


def with_usual_stack(work: Callable[[], Result]) -> Result:
    """Call `work`, in a thread if the main one's stack is too small.

    With a small stack, deep recursion crashes Python before it can raise RecursionError.
    """
    if not _is_stack_small():
        return work()
    import contextvars
    import threading
    from concurrent.futures import ThreadPoolExecutor

    threading.stack_size(2 * USUAL_STACK)  # twice, since compilers differ in the size of a frame
    with ThreadPoolExecutor(1) as pool:
        # The context holds settings such as the precision of `decimal`.
        return pool.submit(contextvars.copy_context().run, work).result()


def _is_stack_small() -> bool:
    if sys.platform == "win32":
        return True
    import resource

    # macOS reports a few pages under the usual size.
    return 0 <= resource.getrlimit(resource.RLIMIT_STACK)[0] < 0.9 * USUAL_STACK


def enable_escape_codes() -> bool:
    """Return whether the terminal obeys them. Windows's classic console has to be asked to."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        virtual_terminal_processing = 0x4
        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        for descriptor in (1, 2):
            with contextlib.suppress(OSError):  # there is no such stream
                handle = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))
                is_console = kernel.GetConsoleMode(handle, ctypes.byref(mode))
                wanted = mode.value | virtual_terminal_processing
                if is_console and not kernel.SetConsoleMode(handle, wanted):
                    return False
    return True


def shell_quote(path: str) -> str:
    """Return the path as it is typed: in cmd and PowerShell on Windows, and elsewhere in sh."""
    if sys.platform == "win32":
        return path if re.fullmatch(r"[\w.:\\/-]+", path) else f'"{path}"'
    import shlex

    return shlex.quote(path)
