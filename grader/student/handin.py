"""Writes reports and archives, and tells them from the student's own files."""

from __future__ import annotations

import io
import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from posixpath import basename

from ..disk import write_whole
from ..questions import Question, find_answers, prompts_of
from ..questions.names import simplified
from ..results import Result
from ..submission import read_files
from ..submission.files import is_document, kind_of
from .location import workspace_root
from .own_files import files_used_by, readable_cells

HAND_IN = "hand-in"
ARCHIVE_MARK = b"Written by grade submit, format 1"  # the zip's comment, so its last bytes
REPORT_MARK = b"\n<!-- Written by grade, format 1 -->\n"


def read_work(path: Path, questions: Sequence[Question] = ()) -> dict[str, bytes]:
    """The submission's files, less any archive that an earlier `grade submit` made of them.

    A lone notebook or script comes with the files that it uses.
    """
    files = read_files([path], documents=bool(questions))
    if not path.is_dir():
        is_archive = kind_of(path.name) == "archive"
        return files if is_archive else with_used_files(files, path.parent, questions)
    zips = {name[: name.rindex(".zip/") + 4] for name in files if ".zip/" in name}
    ours = tuple(f"{name}/" for name in zips if _ends_with(path / name, ARCHIVE_MARK))
    code = [name for name in files if kind_of(name) in ("py", "ipynb")]
    code = code or [name for name in files if is_document(name)]  # work of answers alone
    loose = {basename(name) for name in code if not name.startswith(ours)}
    # An archive of files that are not beside it is no copy, but the work itself.
    copies = tuple(
        archive
        for archive in ours
        if (loose and basename(archive[:-1]) == f"{path.resolve().name}.zip")
        or any(name.startswith(archive) and basename(name) in loose for name in code)
    )
    return {name: content for name, content in files.items() if not name.startswith(copies)}


def with_used_files(
    files: Mapping[str, bytes],
    folder: Path,
    questions: Sequence[Question],
    import_path: Sequence[str] = (),
) -> dict[str, bytes]:
    """Return a lone file of that folder, with those that its code or its answers use."""
    used: dict[str, Path] = {}
    for name, content in files.items():
        if kind_of(name) in ("py", "ipynb"):
            used |= files_used_by(name, readable_cells(name, content), folder, import_path)
    documents = _documents_beside(folder, files, questions) if questions else {}
    return {**files, **read_files(used), **documents}


def _documents_beside(
    folder: Path, files: Mapping[str, bytes], questions: Sequence[Question]
) -> dict[str, bytes]:
    """Return those of a lone file's folder that its answers link to, or that are named as a
    question is. The folder may be anyone's Downloads, so nothing else is taken."""
    folder, names = folder.resolve(), {simplified(each.name) for each in questions}
    wanted = [each for each in folder.iterdir() if simplified(each.stem) in names]
    links = find_answers(files, prompts_of(questions)).missing
    wanted += [Path(os.path.realpath(folder / link)) for link in links]
    inside = [each for each in wanted if each.is_relative_to(folder) and os.path.isfile(each)]
    found = {each.relative_to(folder).as_posix(): each for each in inside if is_document(each.name)}
    return read_files(found, documents=True)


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


def archive_path(folder: Path, stem: str) -> Path:
    return _free_path(folder, stem, ".zip", ARCHIVE_MARK)


def write_report(folder: Path, stem: str, page: str) -> Path:
    path = _free_path(folder, stem, ".html", REPORT_MARK)
    return write_whole(path, page.encode() + REPORT_MARK)


def write_archive(
    folder: Path, stem: str, files: Mapping[str, bytes], page: str, source: Path | None = None
) -> Path:
    """Holds exactly what was graded, and the report, which no grader reads."""
    import zipfile

    if source and _ends_with(source, ARCHIVE_MARK) and source.resolve().parent == folder.resolve():
        return source
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = ARCHIVE_MARK
        for name, content in files.items():
            archive.writestr(name.lstrip("."), content)  # a hidden file would be passed over
        archive.writestr("report.html", page)
    return write_whole(archive_path(folder, stem), buffer.getvalue())


def _free_path(folder: Path, stem: str, suffix: str, mark: bytes) -> Path:
    paths = (folder / f"{stem}{f'-{n}' * (n > 1)}{suffix}" for n in count(1))
    return next(path for path in paths if not os.path.lexists(path) or _ends_with(path, mark))


def _ends_with(path: Path, mark: bytes) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - len(mark), 0))
        return file.read() == mark
