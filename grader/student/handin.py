"""Writes reports and archives, and tells them from the student's own files."""

from __future__ import annotations

import io
import json
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from ..disk import write_whole
from ..results import Result
from .location import workspace_root

HAND_IN = "hand-in"
ARCHIVE_MARK = b"Written by grade submit, format 1"  # the zip's comment, so its last bytes
REPORT_MARK = b"\n<!-- Written by grade, format 1 -->\n"


def hand_in_folder(start: Path) -> Path:
    """Return the one folder for the archives of the workspace around `start`."""
    return workspace_root(start.resolve()) / HAND_IN


def stem_for(work: Path) -> str:
    """Return the name of the archive of this work, less its suffix."""
    return (work.resolve().name if work.is_dir() else work.stem).lstrip(".") or "submission"


def nearest(path: Path) -> Path:
    """Return the path from the working folder, or whole if that lies in another workspace."""
    is_near = path.resolve().is_relative_to(workspace_root().resolve())
    return Path(os.path.relpath(path.resolve(), Path.cwd().resolve())) if is_near else path


def cell_notes(result: Result, files: Mapping[str, bytes]) -> list[str]:
    """Return a note on the numbers that Jupyter shows beside the cells that a failure names."""
    failed = [each for each in result.exercises if each.status in ("failed", "blocked")]
    labels = dict.fromkeys(excerpt.file for each in failed for excerpt in each.excerpts)
    pairs = ", ".join(_shown_numbers(labels, files))
    if not pairs:
        return []
    return [f"Cells are counted from the top, text cells included. As last saved, {pairs}."]


def _shown_numbers(labels: Iterable[str], files: Mapping[str, bytes]) -> Iterable[str]:
    for label in labels:
        if place := re.fullmatch(r"(.+), cell (\d+)", label):
            with suppress(ValueError, LookupError, TypeError):
                cell = json.loads(files[place[1]])["cells"][int(place[2]) - 1]
                yield f"cell {place[2]} has [{int(cell['execution_count'])}] beside it"


def is_our_archive(path: Path) -> bool:
    """Return whether `grade submit` wrote the file."""
    return _ends_with(path, ARCHIVE_MARK)


def archive_path(folder: Path, stem: str) -> Path:
    """Return where the archive goes, so that it replaces none of the student's own files."""
    return _free_path(folder, stem, ".zip", ARCHIVE_MARK)


def write_report(folder: Path, stem: str, page: str) -> Path:
    """Write the page under a name that none of the student's files has, and return its path."""
    path = _free_path(folder, stem, ".html", REPORT_MARK)
    return write_whole(path, page.encode() + REPORT_MARK)


def write_archive(
    folder: Path, stem: str, files: Mapping[str, bytes], page: str, source: Path | None = None
) -> Path:
    """Write the files that were graded and their report as a zip, and return its path."""
    import zipfile

    if source and is_our_archive(source) and source.resolve().parent == folder.resolve():
        return source
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = ARCHIVE_MARK
        for name, content in files.items():
            archive.writestr(name.lstrip("."), content)  # a hidden file would be passed over
        archive.writestr("report.html", page)
    return write_whole(archive_path(folder, stem), buffer.getvalue())


def _free_path(folder: Path, stem: str, suffix: str, mark: bytes) -> Path:
    """Return the first of stem, stem-2, stem-3, ... that is unused or is a file of ours."""
    stems = chain([stem], (f"{stem}-{number}" for number in count(2)))
    paths = (folder / f"{each}{suffix}" for each in stems)
    return next(path for path in paths if not os.path.lexists(path) or _ends_with(path, mark))


def _ends_with(path: Path, mark: bytes) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - len(mark), 0))
        return file.read() == mark
