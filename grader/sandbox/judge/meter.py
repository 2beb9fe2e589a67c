"""Measures a child from outside: its CPU time, its memory and its scratch folder.

On Linux this asks the kernel, and elsewhere psutil. There psutil counts CPU time only in ticks of
10 ms and has no state for each thread, and its import would slow every command.
"""

from __future__ import annotations

import contextlib
import os
import sys
import time

from ..limits import SCRATCH_ENTRIES, SCRATCH_SIZE

_USER_AND_SYSTEM_TICKS = slice(11, 13)  # fields 14 and 15 of proc_pid_stat(5)


def scratch_is_overfull(folder: str, given_entries: int) -> bool:
    """Return whether the folder is past its limits. `given_entries` do not count."""
    folders, entries, size = [folder], -given_entries, 0
    while folders:
        try:
            with os.scandir(folders.pop()) as listing:
                for entry in listing:
                    entries += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if entries > SCRATCH_ENTRIES or size > SCRATCH_SIZE:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:  # what cannot be measured could be of any size
            return True
    return False


class Meter:
    """Reads a process's use of the machine. One that has ended reads as using nothing more."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._cpu = 0.0

    if sys.platform == "linux":

        def cpu(self) -> float:
            try:
                self._cpu = time.clock_gettime(~self._pid << 3 | 2)  # clock_getcpuclockid(3)
            except OSError:
                with contextlib.suppress(OSError):
                    ticks = sum(
                        map(int, _status(f"/proc/{self._pid}/stat")[_USER_AND_SYSTEM_TICKS])
                    )
                    self._cpu = ticks / os.sysconf("SC_CLK_TCK")
            return self._cpu

        def memory(self) -> int:
            with contextlib.suppress(OSError):
                resident_pages = int(_status(f"/proc/{self._pid}/statm")[1])
                return resident_pages * os.sysconf("SC_PAGE_SIZE")
            return 0

        def is_asleep(self) -> bool:
            """False while any thread runs, or waits for a core or a disk."""
            tasks = f"/proc/{self._pid}/task"
            with contextlib.suppress(OSError, IndexError):
                return all(_status(f"{tasks}/{t}/stat")[0] not in b"RD" for t in os.listdir(tasks))
            return False

    else:

        def cpu(self) -> float:
            import psutil

            with contextlib.suppress(psutil.Error):
                self._cpu = sum(psutil.Process(self._pid).cpu_times()[:2])
            return self._cpu

        def memory(self) -> int:
            import psutil

            with contextlib.suppress(psutil.Error):
                return psutil.Process(self._pid).memory_info().rss
            return 0

        def is_asleep(self) -> bool:
            return False


def _status(path: str) -> list[bytes]:
    """Return the fields of a file in /proc, after the process's name if it has one."""
    with open(path, "rb", buffering=0) as file:
        return file.read(4096).rpartition(b")")[2].split()
