"""Compares names as people and learning management systems (LMS) respell them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable


def simplified(name: str) -> str:
    """Return the name's words in lower case, with one space between them."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold()))


def names_within(text: str, names: Iterable[str]) -> list[str]:
    """Return the names whose words stand in the text, less any that is only part of another."""
    rest, found = f" {simplified(text)} ", []
    for name in sorted(names, key=len, reverse=True):
        words = f" {simplified(name)} "
        if words in rest:
            found.append(name)
            rest = rest.replace(words, " | ")
    return found
