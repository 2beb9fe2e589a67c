"""Gathers the files of a student's own work, from a folder or from around a lone file."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from posixpath import basename

from ..questions import Question, find_answers, prompts_of
from ..questions.names import simplified
from ..submission import read_files
from ..submission.files import is_document, kind_of
from .handin import is_our_archive
from .own_files import files_used_by, readable_cells


def read_work(path: Path, questions: Sequence[Question] = ()) -> dict[str, bytes]:
    """Return the work's files, less any archive that an earlier `grade submit` made of them.

    A lone notebook or script comes with the files that it uses.
    """
    files = read_files([path], documents=bool(questions))
    if not path.is_dir():
        is_archive = kind_of(path.name) == "archive"
        return files if is_archive else with_used_files(files, path.parent, questions)
    zips = {name.rpartition(".zip/")[0] + ".zip" for name in files if ".zip/" in name}
    ours = tuple(f"{name}/" for name in zips if is_our_archive(path / name))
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
    """Return the documents beside a lone file that it links to, or that bear a question's name.

    The folder may be anyone's Downloads, so nothing else is taken.
    """
    folder, names = folder.resolve(), {simplified(each.name) for each in questions}
    wanted = [each for each in folder.iterdir() if simplified(each.stem) in names]
    links = find_answers(files, prompts_of(questions)).missing
    wanted += [Path(os.path.realpath(folder / link)) for link in links]
    inside = [each for each in wanted if each.is_relative_to(folder) and os.path.isfile(each)]
    found = {each.relative_to(folder).as_posix(): each for each in inside if is_document(each.name)}
    return read_files(found, documents=True)
