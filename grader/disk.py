"""The ways in which files are written and gathered, so that every command is as careful."""

import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

# Seconds between tries. On Windows a virus scanner holds each new file open for a moment.
REPLACE_PAUSES = (0.01, 0.05, 0.2, 0.5)


def write_whole(path: Path, content: bytes) -> Path:
    """Write the file atomically: even after a crash, a reader finds the old one or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".grade-{os.getpid()}.partial")
    try:
        draft.write_bytes(content)
        return _replace(draft, path)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise


def _replace(draft: Path, path: Path) -> Path:
    """Rename the draft, and retry: Windows refuses while another program has either file open."""
    for pause in REPLACE_PAUSES:
        with suppress(PermissionError):
            return draft.replace(path)
        time.sleep(pause)
    try:
        return draft.replace(path)
    except PermissionError as error:
        raise PermissionError(
            f"{path} could not be replaced, and is still the old file. Is it open in another "
            "program, or read-only? Close it, and try again."
        ) from error


def write_new(folder: Path, files: Mapping[str, bytes]) -> list[str]:
    """Write the files that are not there yet, and return their names."""
    written = []
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            _create(folder / name, content)
            written.append(name)
    return written


def _create(path: Path, content: bytes) -> None:
    """Write a new file. One that is cut short is removed, or the next run would keep it."""
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()
        raise


def read_versioned(path: Path, *versions: int) -> dict[str, Any]:
    """Return a JSON object of ours. Raise ValueError if it is damaged or has another `format`."""
    stored = json.loads(path.read_bytes())
    if not isinstance(stored, dict) or stored.get("format") not in versions:
        raise ValueError(f"this version of grade reads format {max(versions)}")
    return stored


def visible_files(folder: Path) -> Iterator[Path]:
    """Yield the files below the folder, in order, less hidden ones and Python's caches."""
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts):
            yield path
