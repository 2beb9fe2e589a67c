"""Pictures, PDFs and other files that belong to an answer, and the links that lead to them."""

from __future__ import annotations

import base64
import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from urllib.parse import unquote

from .names import names_within, simplified

OTHER = "application/octet-stream"
# By content, never by name, so that a page of script cannot pass for a picture.
_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"(?s:RIFF....WEBP)",
    "application/pdf": rb"\s*%PDF-",
}
_LINK = re.compile(
    r"""\]\( *<([^<>\n]{1,500})>"""  # [text](<a name>)
    r"""|\]\( *((?:[^()"\n]|\([^()\n]{0,20}\)){1,500})"""  # [text](name "title")
    r"""|\b(?:src|href) *= *["']([^"'\n]{1,500})"""
    r"""|^\[[^\]\n]{1,100}\]: *(\S{1,500})"""  # [label]: name
    r"""|!\[\[([^\]|\n]{1,500})""",  # ![[name]], as Obsidian writes it
    re.MULTILINE,
)
_DATA_URI = re.compile(r"data:image/[\w.+-]{1,20};base64,([A-Za-z0-9+/=]+)")


@dataclass(frozen=True)
class Attachment:
    """A file, or a picture in a notebook, that is part of an answer."""

    name: str  # of the file, or of the cell that holds it
    content: bytes = field(repr=False)

    @property
    def media_type(self) -> str:
        """A kind of picture, a PDF, or else OTHER, which is only safe to offer as a download."""
        kinds = (kind for kind, start in _SIGNATURES.items() if re.match(start, self.content))
        return next(kinds, OTHER)


def decoded(name: str, encoded: str) -> Attachment:
    """Return a picture that a document holds in base64. A damaged one has no content."""
    try:
        return Attachment(name, base64.b64decode(encoded))
    except ValueError:
        return Attachment(name, b"")


def take_out_pictures(text: str, place: str) -> tuple[str, list[Attachment]]:
    """Return the text without the pictures that are pasted into it, as Colab does, and those."""
    pictures = [decoded(f"a picture in {place}", data) for data in _DATA_URI.findall(text)]
    return _DATA_URI.sub("attachment:picture", text), pictures


def linked_names(text: str) -> list[str]:
    """Return the files that the text links to, less web addresses and a cell's attachments."""
    targets = (unquote("".join(groups)).strip() for groups in _LINK.findall(text))
    local = (each for each in targets if not re.match(r"(?!file:)[a-zA-Z]{2,}:|#|//", each))
    return list(dict.fromkeys(each.replace("\\", "/") for each in local if each))


def resolve(link: str, document: str, files: Collection[str]) -> list[str]:
    """Return the files that a link may mean. An LMS drops folders, and adds to each name."""
    exact = posixpath.normpath(posixpath.join(posixpath.dirname(document), link))
    if exact in files:
        return [exact]
    stem, suffix = posixpath.splitext(posixpath.basename(link))
    stems = {name: stem_of(name) for name in files if name.lower().endswith(suffix.lower())}
    same = [name for name, other in stems.items() if simplified(other) == simplified(stem)]
    return same or [name for name, other in stems.items() if names_within(other, [stem])]


def stem_of(name: str) -> str:
    """Return a file's name, less its folder and its last suffix."""
    return posixpath.splitext(posixpath.basename(name))[0]
