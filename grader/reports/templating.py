"""The templates behind every page. Whatever they are given stays text."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from . import charts, leads
from .text import plural, points, printable

STATUS_WORDS = {
    "passed": "Passed",
    "failed": "Failed",
    "not_started": "Not started",
    "blocked": "Blocked",
    "error": "Grader error",
    "manual": "Marked by hand",
    "unmarked": "Not marked yet",
}


class Script(NamedTuple):
    """A script of our own, and the hash by which a page's policy lets it alone run."""

    text: Markup
    sha256: str


def template(name: str, *folders: Path) -> Template:
    """Return a template. Those in `folders` may extend ours, and take the place of a namesake."""
    return _environment(*folders).get_template(name)


@cache
def _environment(*folders: Path) -> Environment:
    loader = FileSystemLoader([*folders, Path(__file__).parent / "templates"])
    environment = Environment(
        loader=loader,
        autoescape=True,
        auto_reload=False,
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )

    @cache
    def script(*names: str) -> Script:
        text = "".join(loader.get_source(environment, name)[0] for name in names)
        return Script(Markup(text), b64encode(sha256(text.encode()).digest()).decode())

    environment.filters |= {"points": points, "prose": _prose, "plural": plural, "time": _time}
    environment.filters["points_or_dash"] = lambda score: "–" if score is None else points(score)
    environment.globals |= {"charts": charts, "leads": leads, "words": STATUS_WORDS}
    environment.globals |= {"script": script, "zip": zip}
    return environment


def _time(text: str) -> str:
    """Return a time in ISO form to the minute, and any other as it is."""
    found = re.fullmatch(r"([\d-]{10})[ T](\d\d:\d\d):[\d.]+([+-][\d:]+)?", text)
    if not found:
        return text
    day, minute, offset = found.groups()
    zone = f" UTC{offset}".removesuffix("+00:00") if offset else ""
    return f"{day} {minute}{zone}"


def _prose(message: str) -> Markup:
    return Markup("\n").join(_blocks(printable(message)))


def _blocks(message: str) -> Iterator[Markup]:
    """Yield HTML paragraphs, in which indented lines keep their layout and `this` is code."""
    for paragraph in message.split("\n\n"):
        lines = filter(str.strip, paragraph.split("\n"))
        for indented, group in groupby(lines, lambda line: line[0].isspace()):
            text = "\n".join(group)
            if indented:
                yield Markup("<pre>{}</pre>").format(dedent(text))
            else:
                parts = enumerate(re.split(r"`([^`\n]+)`", text))
                spans = (Markup("<code>{}</code>").format(p) if i % 2 else p for i, p in parts)
                yield Markup("<p>{}</p>").format(Markup().join(spans))
