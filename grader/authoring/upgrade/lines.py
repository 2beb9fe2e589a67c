"""A three-way merge of lines, and the line endings and byte order mark that it looks past."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher


class ConflictError(Exception):
    """Two versions of a file cannot be merged. The message says why."""


@dataclass(frozen=True, order=True)
class Hunk:
    """One edit: `lines` replace the base's lines from `start` to `end`, as in a slice."""

    start: int
    end: int
    lines: tuple[bytes, ...]


def is_text(content: bytes) -> bool:
    """Return whether the content is UTF-8 text."""
    try:
        return "\0" not in content.decode("utf-8")
    except UnicodeError:
        return False


def normalised(content: bytes) -> bytes:
    """Return text with no byte order mark, and with every line ended by a plain newline."""
    if not is_text(content):
        return content
    return b"".join(line + b"\n" for line in content.removeprefix(BOM_UTF8).splitlines())


def styled_like(original: bytes, content: bytes) -> bytes:
    """Return normalised content with the original's line endings and byte order mark."""
    if not (is_text(original) and is_text(content)):
        return content
    if original.count(b"\r\n") * 2 > original.count(b"\n"):
        content = content.replace(b"\n", b"\r\n")
    return BOM_UTF8 + content if original.startswith(BOM_UTF8) else content


def hunks(base: bytes, edited: bytes) -> list[Hunk]:
    """Return the edits that turn the base into the edited version."""
    old, new = base.splitlines(keepends=True), edited.splitlines(keepends=True)
    changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [Hunk(a, b, tuple(new[c:d])) for kind, a, b, c, d in changes if kind != "equal"]


def combine(base: bytes, edits: Sequence[Hunk], release: Sequence[Hunk], stack: bool) -> bytes:
    """Return the base with both sets of hunks, which may touch but not overlap.

    With `stack`, lines that both insert at one place are all kept, and are no conflict.
    """
    kept: list[Hunk] = []
    for hunk in sorted({*edits, *release}):
        last = kept[-1] if kept else None
        both_insert = last is not None and last.start == hunk.end
        if last is None or (last.end <= hunk.start and not both_insert):
            kept.append(hunk)
        elif both_insert and (joined := _join(last.lines, hunk.lines, stack)):
            kept[-1] = Hunk(hunk.start, hunk.end, joined)
        else:
            own = last if last in edits else hunk
            growth = sum(len(h.lines) - (h.end - h.start) for h in edits if h < own)
            line = own.start + growth + 1
            raise ConflictError(f"you and the release both changed it near line {line}")
    lines = base.splitlines(keepends=True)
    for hunk in reversed(kept):
        lines[hunk.start : hunk.end] = hunk.lines
    return b"".join(lines)


def _join(first: tuple[bytes, ...], second: tuple[bytes, ...], stack: bool) -> tuple[bytes, ...]:
    """Return two insertions as one, or nothing if they conflict."""
    shorter, longer = sorted((first, second), key=len)
    if shorter in (longer[: len(shorter)], longer[-len(shorter) :]):
        return longer
    return first + second if stack else ()
