"""Keeps users' text harmless wherever it is shown, and writes numbers alike everywhere."""

import re
from collections.abc import Sequence

_COLOURS = re.compile(r"\x1b\[[0-9;]*m|\r(?=\n)")
# Control codes, marks that reorder text, and surrogates, which no encoding can write.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Return the text without colours, and with any other control code spelled out."""
    return _UNPRINTABLE.sub(lambda code: ascii(code[0])[1:-1], _COLOURS.sub("", text))


def one_line(text: str) -> str:
    """Return the text as one printable line."""
    return " ".join(printable(text).split())


def points(score: float) -> str:
    """Return a score to hundredths, with no trailing zeros."""
    return f"{score:.2f}".rstrip("0").rstrip(".")


def plural(count: int, noun: str) -> str:
    """Return a count with its noun, such as "1 mark" or "1,200 marks"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    """Return "a, b and c"."""
    return f"{', '.join(items[:-1])} and {items[-1]}" if items[1:] else "".join(items)
