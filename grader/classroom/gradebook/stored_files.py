"""Copies of the files that students handed in, so that they can be read without the download.

Each version of a submission is one zip, named by its digest and never changed. They lie beside the
gradebook and not in it, so that a large notebook never keeps a marker waiting for the lock.
"""

from __future__ import annotations

import io
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

from ...disk import write_whole

FOLDER = "submissions"


def store_files(folder: Path, digest: str, files: Mapping[str, bytes]) -> None:
    """Store a submission's files under its digest, unless they are there already."""
    path = _path(folder, digest)
    if zipfile.is_zipfile(path):
        return
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    write_whole(path, content.getvalue())


def stored_files(folder: Path, digest: str) -> dict[str, bytes] | None:
    """Return a submission's files, or None if there is no whole copy of them."""
    path = _path(folder, digest)
    try:
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    except FileNotFoundError:
        return None
    except (zipfile.BadZipFile, zlib.error, EOFError):
        path.unlink(missing_ok=True)  # so that the next `grade class` stores it again
        return None


def _path(folder: Path, digest: str) -> Path:
    return folder / FOLDER / f"{digest}.zip"
