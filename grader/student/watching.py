"""Notices saves, and grades again only the exercises whose code they changed."""

from __future__ import annotations

import marshal
import posixpath
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from types import CodeType
from typing import NamedTuple

from ..course import Exercise
from ..engine.grading import gather, grade_submission
from ..errors import UngradableError
from ..questions import Question
from ..results import ExerciseResult, Result
from ..sandbox.host import Sandbox
from ..submission import Answer, Submission
from ..submission.files import kind_of, stem_of
from ..submission.usage import used_by
from .gathering import read_work

POLL_SECONDS = 0.2
SETTLE_SECONDS = 0.05
LOOKUPS_BY_TEXT = {"eval", "exec", "getattr", "globals", "locals", "vars"}


def saves(folder: Path, questions: Sequence[Question] = ()) -> Iterator[dict[str, bytes] | str]:
    """Yield the files now and after each save, or why they cannot be read."""
    last = None
    while True:
        if (state := _look(folder, questions)) == last:
            time.sleep(POLL_SECONDS)
            continue
        time.sleep(SETTLE_SECONDS)  # an editor may empty or move a file before it writes it
        if _look(folder, questions) == state:
            yield (last := state)


def _look(folder: Path, questions: Sequence[Question]) -> dict[str, bytes] | str:
    try:
        return read_work(folder, questions)
    except (UngradableError, OSError) as error:
        return str(error)


class _Version(NamedTuple):
    """The state of one answer, for telling whether a save has changed it."""

    behaviour: object  # all that the function needs in order to run
    text: object  # where that stands in the files


class Rechecker:
    """Grades one version of the work after another, and reuses the results that still hold."""

    def __init__(
        self, exercises: Sequence[Exercise], sandbox: Sandbox, seed: int, jobs: int | None
    ) -> None:
        self._exercises, self._sandbox, self._seed, self._jobs = exercises, sandbox, seed, jobs
        # Only results of code that ran, so that a passing syntax error makes us forget nothing.
        self._known: dict[str, tuple[_Version, ExerciseResult]] = {}
        self._shown: dict[str, ExerciseResult] = {}

    def check(self, submission: Submission) -> tuple[Result, list[str]]:
        """Return the result of all exercises, and the names of those that the last save touched."""
        results, versions = {}, {}
        for name in (exercise.name for exercise in self._exercises):
            answer = submission.find(name)
            if answer and answer.started and not answer.problem:
                versions[name] = _version(answer)
                if known := self._still_valid(name, versions[name]):
                    results[name] = replace(
                        known, file=answer.file, line=answer.line, code=answer.code
                    )
        stale = [exercise for exercise in self._exercises if exercise.name not in results]
        fresh = grade_submission(stale, submission, self._sandbox, self._seed, self._jobs)
        ran = set()
        for result in fresh.exercises:
            results[result.name] = result
            if result.name in versions and result.status != "error":
                self._known[result.name] = versions[result.name], result
                ran.add(result.name)
        in_order = [results[exercise.name] for exercise in self._exercises]
        touched = [e.name for e in in_order if e.name in ran or self._is_news(e)]
        self._shown = results
        return gather(self._exercises, in_order, self._seed, submission), touched

    def _still_valid(self, name: str, now: _Version) -> ExerciseResult | None:
        if name not in self._known:
            return None
        then, result = self._known[name]
        quotes_lines = result.status != "passed" or result.notes
        same = then == now if quotes_lines else then.behaviour == now.behaviour
        return result if same else None

    def _is_news(self, result: ExerciseResult) -> bool:
        shown = self._shown.get(result.name)
        return result.checks != shown.checks if shown else result.status != "not_started"


def _version(answer: Answer) -> _Version:
    """Return all that is loaded with the function, less the functions that nothing can call."""
    program, statements = answer.program, answer.build.statements
    kept = {s for s in statements if not s.problem and (s.is_import or not s.is_declaration)}
    roots = [program.name, *(name for statement in kept for name in statement.names.reads)]
    kept.update(used_by(roots, statements))
    if any(statement.names.reads & LOOKUPS_BY_TEXT for statement in kept):
        kept.update(statements)
    pairs = zip(statements, program.statements, strict=True)
    compiled = [each for statement, each in pairs if statement in kept]
    codes = [marshal.loads(each.code) for each in compiled if each.code]
    text = "\n".join(line for lines in program.sources.values() for line in lines)
    loaded = {posixpath.basename(path) for path in program.modules}
    files = {
        name: content
        for name, content in program.files.items()
        # `importlib` can reach a script that no import leads to.
        if kind_of(name) == "data"
        or (posixpath.basename(name) not in loaded and stem_of(name) in text)
    }
    behaviour = [*map(_placeless, codes), [each.problem for each in compiled], files]
    return _Version(behaviour, (codes, [each.description for each in compiled]))


def _placeless(code: CodeType) -> CodeType:
    """Return the code without line numbers, so that moves and comments do not change it."""
    parts = tuple(_placeless(c) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(co_firstlineno=1, co_linetable=b"", co_consts=parts)
