"""Reads a number as people type it: 0,25 or 1/4 or 25% or −2.5·10⁻¹.

Nothing is evaluated, and nothing is guessed: a text with two meanings is given both.
"""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction

MAX_LENGTH = 300  # characters: a longer text is no plain number
PER_CENT = "%"

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
_CHARACTERS = str.maketrans(
    dict.fromkeys("−–—‐‑‒", "-")
    | dict.fromkeys("⁄∕÷", "/")
    | dict.fromkeys("≈≃≅", "=")
    | {"’": "'", "٫": ".", "٬": "'", "٪": "%"}
)
_REWRITES = {
    r"```\w*|[`$]|\\[()\[\]]": "",  # code and mathematics in Markdown
    r"\\[dt]?frac *\{([^{}]*)\} *\{([^{}]*)\}": r" \1/\2",
    r"\\(?:boxed|text|mathrm|mathbf)\{([^{}]*)\}": r"\1",
    r"\\approx|~=?": "=",
    r"\\times|\\cdot": "×",
    r"\\[,;! ]": " ",
    r"\{,\}": ",",
    r"\\(?=[%*_.-])": "",
    r"\bnp\.(?:float|int)\d+\(([^()]*)\)": r"\1",  # as a notebook prints a result
    r"(?i)per ?cent\b": PER_CENT,
    r"[^\S\n]+": " ",
}
_LEAD_IN = re.compile(
    r"(?:(?:(?:the|my) )?(?:final )?(?:answer|result|value|it)(?: is|:)[*_]* ?)?"
    r"(?:(?:about|approximately|approx\.?|roughly|ca\.) )?",
    re.IGNORECASE,
)
_LIST_OF_RESULTS = re.compile(r"\b(?:or|and|not)\b|;|, |[<>!]$", re.IGNORECASE)
_DIGITS = r"[\d.,](?:[\d.,' _]*\d)?"
_NUMBER = re.compile(
    rf"(?P<sign>[+-]? ?)(?:(?P<whole>\d+) (?=\d+ ?/ ?\d+$))?(?P<top>{_DIGITS})"
    rf"(?: ?/ ?(?P<bottom>{_DIGITS})"
    r"|(?:[eE]| ?[x×*·⋅] ?10 ?(?:\^|\*\*) ?[({]?)(?P<power>[+-]?\d{1,3})[)}]?)?"
)


@dataclass(frozen=True)
class Meanings:
    """The values that a text may stand for. It has none if it is not one number."""

    plain: frozenset[Fraction] = frozenset()  # several, if nothing favours one, as in 1,234
    remote: frozenset[Fraction] = frozenset()  # too unlikely to earn points without a person


def read_number(text: str, unit: str = "") -> Meanings:
    """Return what the text may mean, in the question's unit."""
    if len(text) > MAX_LENGTH:
        return Meanings()
    text, unit = _normalised(text), _normalised(unit)
    *working, last = text.split("=")
    if "\n" in text or any(_LIST_OF_RESULTS.search(re.sub(r"\(.*?\)", "", s)) for s in working):
        return Meanings()
    result = _read_quantity(last, unit)
    # In 1/3 = 0.3, the exact value may be within the tolerance where the rounded one is not.
    earlier = [value for step in working for value in _read_quantity(step, unit).plain]
    return Meanings(result.plain, result.remote.union(earlier)) if result.plain else Meanings()


def _normalised(text: str) -> str:
    # NFKC alone would turn 2² into 22, and 1½ into 11/2.
    text = re.sub(f"[{_SUPERSCRIPTS}]+", r"^\g<0>", text)
    text = re.sub("[¼-¾⅐-⅞]", r" \g<0>", text)
    text = unicodedata.normalize("NFKC", text).translate(_CHARACTERS)
    for pattern, replacement in _REWRITES.items():
        text = re.sub(pattern, replacement, text)
    return text.strip()


def _read_quantity(text: str, unit: str) -> Meanings:
    text = _bare(_LEAD_IN.sub("", _bare(text), count=1))
    has_per_cent = text.endswith(PER_CENT)
    number = _read_signed(_bare(text.removesuffix(PER_CENT if has_per_cent else unit)))
    plain, remote = number.plain, number.remote
    if unit == PER_CENT:
        return number if has_per_cent else Meanings(plain, remote | _scaled(plain, 100))
    if has_per_cent:
        return Meanings(_scaled(plain, Fraction(1, 100)), plain)
    shares = frozenset(value / 100 for value in plain if 1 < value <= 100 and not unit)
    return Meanings(plain, remote | shares)  # 27 for 0.27, with the % left out


def _bare(text: str) -> str:
    """Return the text without emphasis or a full stop around it."""
    return text.lstrip("*_> ").rstrip("*_. ")


def _read_signed(text: str) -> Meanings:
    found = _NUMBER.fullmatch(text)
    if not found:
        return Meanings()
    top = _read_digits(found["top"])
    bottoms = _read_digits(found["bottom"] or "1").plain - {Fraction(0)}
    scale = Fraction(10) ** int(found["power"] or 0)
    # A dash and a space also begin an item of a list in Markdown.
    signs = {"-": [-1], "- ": [-1, 1]}.get(found["sign"], [1])
    if found["sign"] == "- " and found["bottom"]:
        signs = [-1]  # what -\frac{1}{2} and -½ have become

    def values(tops: frozenset[Fraction]) -> frozenset[Fraction]:
        sizes = [int(found["whole"] or 0) + a / b for a in tops for b in bottoms]
        return frozenset(sign * size * scale for size in sizes for sign in signs)

    return Meanings(values(top.plain), values(top.remote))


def _read_digits(text: str) -> Meanings:
    """Read it with a decimal point, and with a decimal comma."""
    with_point, with_comma = _decimal(text, ".", ","), _decimal(text, ",", ".")
    if with_point and "," not in text:
        return Meanings(with_point, with_comma)  # in a course on Python, 1.234 is hardly 1234
    return Meanings(with_point | with_comma)


def _decimal(text: str, point: str, separator: str) -> frozenset[Fraction]:
    """Return the value, if the text is well formed with these marks."""
    grouped = rf"(?!0)\d{{1,3}}(?P<gap>[{separator}' _])\d{{3}}(?:(?P=gap)\d{{3}})*"
    found = re.fullmatch(rf"(?P<whole>{grouped}|\d*)(?:[{point}](?P<decimals>\d+))?", text)
    if not found:
        return frozenset()
    decimals = found["decimals"] or ""
    digits = re.sub(r"\D", "", found["whole"]) + decimals
    return frozenset([Fraction(int(digits), 10 ** len(decimals))])


def _scaled(values: frozenset[Fraction], factor: Fraction | int) -> frozenset[Fraction]:
    return frozenset(value * factor for value in values)
