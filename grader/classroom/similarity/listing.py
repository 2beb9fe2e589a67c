"""Lists a class's work that is alike, in similar.csv and for the pages. It changes no mark."""

from __future__ import annotations

import ast
import io
import re
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ...course import Exercise
from ...course.fingerprint import digest
from ...disk import write_whole
from ...reports.class_page import SimilarPair
from ...results import Excerpt
from ..gradebook.book import Gradebook
from ..gradebook.records import SubmissionRecord
from ..gradebook.students import Student
from ..lms.sheets import Dialect, as_text

if TYPE_CHECKING:
    from .comparison import ShingledWork
    from .shingles import Shingles

TABLE, CACHE = "similar.csv", ".shingles.npz"
HEADER = ["student_a", "student_b", "name_a", "name_b", "percent_alike", "rare_lines", "exercises"]
HEADER += ["same_mistake_in"]
REFERENCE = "(reference)"
LISTED_ON_PAGES = 200
SHOWN_PAIRS, SHOWN_EXERCISES = 25, 2  # with their code, on the static class page
SOURCES = ("listing.py", "comparison.py", "shingles.py")  # the cache is void when one changes

Sides = dict[str, tuple[list[Excerpt], list[Excerpt]]]  # by exercise


def find_similar(
    book: Gradebook, exercises: Sequence[Exercise], students: Sequence[Student]
) -> None:
    """Bring the list up to date. If nothing that it depends on has changed, no code is read."""
    teams = _teams(book, students)
    reference = {exercise.name: _reference_excerpts(exercise) for exercise in exercises}
    version = digest(*(Path(__file__).with_name(name).read_bytes() for name in SOURCES))
    state = [([s.label for s in team], record.digest, record.marks) for record, team in teams]
    starters = exercises[0].course.modules.starters.texts
    key = digest(version, reference, starters, state)
    if book.get("similar_key") == key and (book.folder / TABLE).is_file():
        return
    from .comparison import find_similar_pairs
    from .shingles import given_shingles, shingles_of, without

    works = _works(book, teams, list(reference), version)
    published = {name: shingles_of(each.code for each in reference[name]) for name in reference}
    given = given_shingles(starters.values())  # which everyone has, and no one copied
    for code in (published, *(work.code for work in works)):
        code |= {name: without(each, given) for name, each in code.items()}
    for work in works:
        work.code = {name: each for name, each in work.code.items() if len(each) or not len(given)}
    entries = {team[0].id: record.entry.id for record, team in teams}

    def is_verbatim(id: str, name: str) -> bool:
        module, function = exercises[0].course.reference.functions[name]
        start = 1 if ast.get_docstring(function) and function.body[1:] else 0
        body = "\n".join(module.lines[function.body[start].lineno - 1 : function.end_lineno])
        return _squeezed(book.results(entries[id])[name].code).endswith(_squeezed(body))

    found = find_similar_pairs(works, published, is_verbatim)
    write_whole(book.folder / TABLE, _table(found, {team[0].id: team for _, team in teams}))
    copied = {name for each in found if not each.second for name in each.exercises}
    book.set(
        similar=[vars(each) for each in found[:LISTED_ON_PAGES]],
        similar_reference={name: [*map(vars, reference[name])] for name in sorted(copied)},
        similar_key=key,
    )


def side_by_side(
    book: Gradebook, students: Sequence[Student], pair: SimilarPair, most: int | None = None
) -> Sides:
    """Return both sides' code for the exercises that are alike, or for the first `most`."""

    def code_of(id: str) -> dict[str, list[Excerpt]]:
        if not id:
            stored = book.get("similar_reference", {})
            return {name: [Excerpt(**each) for each in stored[name]] for name in stored}
        record = next((each.record for each in students if each.id == id), None)
        results = book.results(record.entry.id) if record else {}
        return {name: result.excerpts for name, result in results.items()}

    first, second = code_of(pair.first), code_of(pair.second)
    return {name: (first.get(name, []), second.get(name, [])) for name in pair.exercises[:most]}


def first_comparisons(
    book: Gradebook, students: Sequence[Student], pairs: Sequence[SimilarPair]
) -> dict[tuple[str, str], Sides]:
    """Return the code that the static class page holds, by the pair's ids."""
    return {
        (each.first, each.second): side_by_side(book, students, each, SHOWN_EXERCISES)
        for each in pairs[:SHOWN_PAIRS]
    }


def _teams(
    book: Gradebook, students: Sequence[Student]
) -> list[tuple[SubmissionRecord, list[Student]]]:
    """Return each submission once, with its authors.

    Some downloads give each member of a group a copy of its files. A roster's group may also be a
    mere tutorial group, so only the very same files count as one submission.
    """
    groups = {id: each.get("group") for each in book.get("roster", []) for id in each["ids"]}
    teams: dict[object, tuple[SubmissionRecord, list[Student]]] = {}
    for student in students:
        if (record := student.record) and record.marks:
            group = next(filter(None, map(groups.get, student.ids)), None)
            key = (group, record.digest) if group else record.entry.id
            teams.setdefault(key, (record, []))[1].append(student)
    return list(teams.values())


def _reference_excerpts(exercise: Exercise) -> list[Excerpt]:
    """Return the reference's function, and then its helpers."""
    parts = exercise.course.reference.parts(exercise.name)
    return [
        Excerpt(
            part.module.path.name,
            part.line,
            "\n".join(part.module.lines[part.line - 1 : part.node.end_lineno]),
        )
        for part in reversed(parts)
        if not part.text.startswith(("import ", "from "))
    ]


def _squeezed(code: str) -> str:
    """Return the code without comments and white space."""
    return re.sub(r"#.*|\s", "", code)


def _works(
    book: Gradebook,
    teams: list[tuple[SubmissionRecord, list[Student]]],
    names: list[str],
    version: str,
) -> list[ShingledWork]:
    """Return each submission's shingles, less stubs. Only what the cache lacks is parsed."""
    from .comparison import ShingledWork
    from .shingles import shingles_of

    cached, kept, works = _read_cache(book.folder / CACHE), {}, []
    for record, team in teams:
        work, results = ShingledWork(team[0].id, {}), None
        for name in names:
            mark = record.marks.get(name)
            if not mark or mark.status in ("not_started", "error"):
                continue
            key = f"{version} {record.digest} {name} {mark.fingerprint}"
            if key not in cached:
                results = results or book.results(record.entry.id)
                cached[key] = shingles_of(each.code for each in results[name].excerpts)
            work.code[name] = kept[key] = cached[key]
            work.mistakes[name], work.behaviours[name] = mark.mistakes, mark.behaviour
        works.append(work)
    _write_cache(book.folder / CACHE, kept)
    return works


def _read_cache(path: Path) -> dict[str, Shingles]:
    """Return what was cached. A cache that is missing or damaged is simply made again."""
    import numpy as np

    try:
        with path.open("rb") as file, np.load(file) as stored:
            keys, pieces = stored["keys"].tolist(), np.split(stored["shingles"], stored["ends"])
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
        return {}
    return {key.decode(): piece for key, piece in zip(keys, pieces, strict=False)}


def _write_cache(path: Path, cache: Mapping[str, Shingles]) -> None:
    import numpy as np

    content = io.BytesIO()
    np.savez(
        content,
        keys=np.array([key.encode() for key in cache], bytes),
        ends=np.cumsum([len(each) for each in cache.values()], dtype=np.int64),
        shingles=np.concatenate([np.zeros(0, np.uint64), *cache.values()]),
    )
    write_whole(path, content.getvalue())


def _table(found: Sequence[SimilarPair], teams: Mapping[str, list[Student]]) -> bytes:
    def names(id: str) -> str:
        team = teams.get(id, [])
        return "; ".join(each.label if team[1:] else each.name for each in team)

    rows = [
        [each.first, each.second or REFERENCE, names(each.first), names(each.second)]
        + [f"{100 * each.share:.0f}", f"{each.lines:g}"]
        + [" ".join(each.exercises), " ".join(each.mistakes)]
        for each in found
    ]
    return Dialect().encode([HEADER, *([*map(as_text, row)] for row in rows)])
