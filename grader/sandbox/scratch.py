"""The one folder that a child may write to."""

from __future__ import annotations

import contextlib
import os


def empty(folder: str) -> None:
    """Remove all that a finished child left, whatever its modes, and however deep it goes."""
    moved = 0
    while entries := list(os.scandir(folder)):
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry.path)
                continue
            # Contents move up a level, so no path grows too long and nothing recurses.
            os.chmod(entry.path, 0o700)
            for inner in list(os.scandir(entry.path)):
                if inner.is_dir(follow_symlinks=False):
                    os.chmod(inner.path, 0o700)
                    while os.path.lexists(target := os.path.join(folder, str(moved))):
                        moved += 1
                    os.rename(inner.path, target)
                else:
                    os.unlink(inner.path)
            os.rmdir(entry.path)


def remove(folder: str) -> None:
    """Remove the folder, as far as that is possible."""
    with contextlib.suppress(OSError):
        empty(folder)
        os.rmdir(folder)
