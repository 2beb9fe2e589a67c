"""A student's stored files, as they are shown: their code, in colour, and their text."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ..errors import UngradableError
from ..questions.attachments import take_out_pictures
from ..questions.documents import Passage, read_notebook, read_text
from ..reports.text import printable
from ..results import ExerciseResult
from ..submission.cells import Cell, read_cells
from ..submission.files import kind_of

# In characters, for one page. Colouring takes about a millisecond for every 500.
MOST_COLOURED = 20_000
MOST_SHOWN = 400_000


@dataclass
class Block:
    """A script, or one cell of a notebook."""

    label: str
    lines: list[str]
    marked: list[int]  # the numbers of the lines to look at
    anchor: int | None  # the line at which the exercise's definition starts, if it is here


@dataclass
class Listing:
    """One file of code, as a page shows it."""

    name: str
    blocks: list[Block]
    is_open: bool
    is_cut: bool = False


def listings(files: Mapping[str, bytes], result: ExerciseResult | None) -> list[Listing]:
    """Return every file of code, first those that the exercise's result points into."""
    used = {each.file for each in result.excerpts} if result else set()
    cells = {n: _cells(n, data) for n, data in files.items() if kind_of(n) in ("py", "ipynb")}
    wanted = {name for name in cells if any(cell.label in used for cell in cells[name])}
    found: list[Listing] = []
    length = 0
    for name in sorted(cells, key=lambda name: name not in wanted):
        listing = Listing(name, [], name in wanted or not (wanted or found))
        for cell in cells[name]:
            text = printable(cell.text.rstrip())
            shown = text[: max(MOST_SHOWN - length, 0)]
            length += len(shown)
            listing.is_cut |= shown != text
            is_coloured = listing.is_open and length <= MOST_COLOURED
            lines = _coloured(shown) if is_coloured else shown.split("\n")
            places = result.look_at if result else []
            marked = [place.line for place in places if place.file == cell.label]
            anchor = result.line if result and result.file == cell.label else None
            listing.blocks += [Block(cell.label, lines, marked, anchor)] if shown else []
        found.append(listing)
    return found


def prose_of(files: Mapping[str, bytes]) -> list[Passage]:
    """Return the text of the notebooks and text files, where a misplaced answer may stand."""
    passages: list[Passage] = []
    for name, content in files.items():
        if kind_of(name) == "ipynb":
            passages += read_notebook(name, content) or []
        elif name.lower().endswith((".md", ".markdown", ".txt")):
            passages += read_text(name, content)
    texts = [each for each in passages if each.kind == "text" and each.text.strip()]
    # A lesson's figures are data URLs, which would crowd the student's words out.
    texts = [replace(each, text=take_out_pictures(each.text, each.place)[0]) for each in texts]
    lengths = accumulate(len(each.text) for each in texts)
    return [each for each, length in zip(texts, lengths, strict=True) if length <= MOST_SHOWN]


def _cells(name: str, content: bytes) -> list[Cell]:
    try:
        return read_cells(name, content)
    except UngradableError:  # a marker still wants to see what came
        return [Cell(name, content[:MOST_COLOURED].decode("utf-8", "replace"))]


@lru_cache(maxsize=256)
def _coloured(text: str) -> list[str]:
    """Return each line as HTML. Pygments escapes the text, and closes its tags on every line."""
    page = highlight(text, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))
    return [Markup(line) for line in page.removesuffix("\n").split("\n")]
