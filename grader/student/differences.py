"""Says where the work that is handed in differs from what the notebook has shown."""

from __future__ import annotations

import ast
import copy
import difflib
from collections.abc import Mapping
from dataclasses import dataclass

from ..reports.text import points
from ..results import ExerciseResult, Result
from ..submission import Submission
from ..submission.modules import Statement
from ..submission.names import Function
from ..submission.syntax import Broken

LINES_SHOWN = 6


@dataclass(frozen=True)
class Graded:
    """Work, and its result."""

    submission: Submission
    result: Result


def differences(packed: Graded, live: Graded, shown: Mapping[str, ExerciseResult]) -> list[str]:
    """Return a warning for each exercise whose code or score in the archive may be a surprise.

    `live` is the kernel's work, on the same seed. `shown` has each exercise's last check.
    """
    warnings = []
    for ours, kernels in zip(packed.result.exercises, live.result.exercises, strict=True):
        name, last = ours.name, shown.get(ours.name)
        if "error" in (ours.status, kernels.status):
            continue
        # A spare import is common in a kernel, and matters only if it moves the score.
        scores_differ = ours.score != kernels.score
        codes = [_code(each.submission, name, scores_differ) for each in (live, packed)]
        if (lines := _changed_lines(*codes)) or scores_differ:
            warnings.append(_against_kernel(ours, kernels, lines))
        elif last and last.status != "error" and last.score != ours.score:
            warning = f"`{name}` gets {_score(ours)}, but its last check showed {_score(last)}."
            if kernels.file and kernels.code != last.code:
                warning += f" It has been defined again since, in {kernels.file}, which counts."
            warnings.append(warning)
    return warnings


def _against_kernel(ours: ExerciseResult, kernels: ExerciseResult, lines: list[str]) -> str:
    where = f" ({ours.file})" if ours.file else ""
    opening = f"`{ours.name}` gets {_score(ours)} in the archive{where}"
    if not kernels.file:
        return f"{opening}, but this kernel has not run its cell."
    opening += f", and {_score(kernels)} as this kernel last ran it."
    if not lines:
        return f"{opening} The order of the cells differs, or a file that it needs is not packed."
    if len(lines) > LINES_SHOWN:
        lines = [*lines[:LINES_SHOWN], f"and {len(lines) - LINES_SHOWN} more lines"]
    return "\n    ".join([f"{opening} The code differs:", *lines])


def _code(submission: Submission, name: str, with_imports: bool) -> list[str]:
    """Return the lines that an answer seems to use, whatever their comments and cells' order."""
    answer = submission.find(name)
    if not (answer and answer.started):
        return []
    used = [each for each in answer.build.used if with_imports or not each.is_import]
    texts = {_plain_text(each) for each in used if not each.is_stub}
    return [line for text in sorted(texts) for line in text.split("\n") if line]


def _plain_text(statement: Statement) -> str:
    node = statement.node
    if isinstance(node, Broken):
        return statement.code
    if isinstance(node, Function) and ast.get_docstring(node) is not None:
        node = copy.copy(node)
        node.body = node.body[1:]
    # A demo such as `sarsa(env).max()` seems to change what it calls, but is no part of an answer.
    return ast.unparse(node) if statement.binds else ""


def _changed_lines(kernel: list[str], archive: list[str]) -> list[str]:
    lines = []
    matcher = difflib.SequenceMatcher(None, kernel, archive, autojunk=False)
    for tag, start, end, first, last in matcher.get_opcodes():
        if tag != "equal":
            lines += [f"kernel only:   {line.strip()}" for line in kernel[start:end]]
            lines += [f"archive only:  {line.strip()}" for line in archive[first:last]]
    return lines


def _score(result: ExerciseResult) -> str:
    return f"{points(result.score)} / {points(result.max_score)}"
