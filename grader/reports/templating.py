"""The templates behind every page. Whatever they are given stays text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from textwrap import dedent

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from . import charts, leads
from .text import points, printable


def template(name: str) -> Template:
    return _environment().get_template(name)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        auto_reload=False,
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"points": points, "prose": _prose}
    environment.globals |= {"charts": charts, "leads": leads}
    return environment


def _prose(message: str) -> Markup:
    return Markup("\n").join(_blocks(printable(message)))


def _blocks(message: str) -> Iterator[Markup]:
    """Paragraphs, in which indented lines keep their layout and `this` is code."""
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
