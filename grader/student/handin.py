"""Writes reports and archives, and tells them from the student's own files."""

from __future__ import annotations

import io
import os
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from posixpath import basename

from ..disk import write_whole
from ..questions import Question, find_answers, prompts_of
from ..questions.names import simplified
from ..submission import read_files
from ..submission.files import is_document, kind_of

ARCHIVE_MARK = b"Written by grade submit, format 1"  # the zip's comment, so its last bytes
REPORT_MARK = b"\n<!-- Written by grade, format 1 -->\n"


def read_work(path: Path, questions: Sequence[Question] = ()) -> dict[str, bytes]:
    """The submission's files, less any archive that an earlier `grade submit` made of them."""
    files = read_files([path], documents=bool(questions))
    if not path.is_dir():
        is_alone = not questions or kind_of(path.name) == "archive"
        return files if is_alone else files | _documents_beside(path, files, questions)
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


def _documents_beside(
    path: Path, files: Mapping[str, bytes], questions: Sequence[Question]
) -> dict[str, bytes]:
    """Return those of a lone file's folder that its answers link to, or that are named as a
    question is. The folder may be anyone's Downloads, so nothing else is taken."""
    folder, names = path.parent.resolve(), {simplified(each.name) for each in questions}
    wanted = [each for each in folder.iterdir() if simplified(each.stem) in names]
    links = find_answers(files, prompts_of(questions)).missing
    wanted += [Path(os.path.realpath(folder / link)) for link in links]
    inside = [each for each in wanted if each.is_relative_to(folder) and os.path.isfile(each)]
    found = {each.relative_to(folder).as_posix(): each for each in inside if is_document(each.name)}
    return read_files(found, documents=True)


def write_report(folder: Path, stem: str, page: str) -> Path:
    path = _free_path(folder, stem, ".html", REPORT_MARK)
    return write_whole(path, page.encode() + REPORT_MARK)


def write_archive(
    folder: Path, stem: str, files: Mapping[str, bytes], page: str, source: Path
) -> Path:
    """Holds exactly what was graded, and the report, which no grader reads."""
    import zipfile

    if source.is_file() and _ends_with(source, ARCHIVE_MARK) and source.parent.samefile(folder):
        return source
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = ARCHIVE_MARK
        for name, content in files.items():
            archive.writestr(name.lstrip("."), content)  # a hidden file would be passed over
        archive.writestr("report.html", page)
    path = _free_path(folder, stem, ".zip", ARCHIVE_MARK)
    return write_whole(path, buffer.getvalue())


def _free_path(folder: Path, stem: str, suffix: str, mark: bytes) -> Path:
    paths = (folder / f"{stem}{f'-{n}' * (n > 1)}{suffix}" for n in count(1))
    return next(path for path in paths if not os.path.lexists(path) or _ends_with(path, mark))


def _ends_with(path: Path, mark: bytes) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - len(mark), 0))
        return file.read() == mark
