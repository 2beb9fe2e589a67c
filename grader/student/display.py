"""What a call of `grade` shows under its cell: progress, and then the result in its place."""

from __future__ import annotations

import base64
import sys
import time
from collections.abc import Sequence
from typing import Any

import click

from ..reports import terminal
from ..reports.templating import template
from ..results import Result
from .kernel import running_shell

REDRAW_SECONDS = 0.2  # an experiment has hundreds of runs, and Jupyter drops messages in a flood


class CellOutput:
    """One place under the running cell. Outside a notebook, text is printed and progress is not."""

    def __init__(self) -> None:
        self._in_notebook = hasattr(running_shell(), "kernel")
        self._handle: Any = None
        self._drawn_at = 0.0

    def progress(self, label: str, done: int = 0, total: int = 0) -> None:
        """Show what is under way. With a `total`, calls in quick succession are passed over."""
        is_due = not done or time.monotonic() - self._drawn_at > REDRAW_SECONDS
        if self._in_notebook and is_due:
            self._drawn_at = time.monotonic()
            page = template("progress.html").render(label=label, done=done, total=total)
            self._replace({"text/html": page, "text/plain": label})

    def say(self, *paragraphs: str) -> None:
        """Show paragraphs of text."""
        self._show("\n\n".join(paragraphs), None, paragraphs, ())

    def result(
        self, result: Result, table: str, paragraphs: Sequence[str], warnings: Sequence[str] = ()
    ) -> None:
        """Show a result, of which `table` is the plain text, with paragraphs to follow it."""
        text = "\n\n".join([*warnings, click.unstyle(table), *paragraphs])
        self._show(text, result, paragraphs, warnings)

    def picture(self, png: bytes, caption: str) -> None:
        """Show a picture."""
        self._replace({"image/png": base64.b64encode(png).decode(), "text/plain": caption})

    def _show(
        self, text: str, result: Result | None, paragraphs: Sequence[str], warnings: Sequence[str]
    ) -> None:
        if not self._in_notebook:
            click.echo(text)
            return
        page = template("inline.html").render(
            marks=terminal.MARKS, result=result, paragraphs=paragraphs, warnings=warnings
        )
        self._replace({"text/html": page, "text/plain": text})

    def _replace(self, bundle: dict[str, str]) -> None:
        if self._handle:
            self._handle.update(bundle, raw=True)
        else:
            self._handle = sys.modules["IPython"].display.display(bundle, raw=True, display_id=True)
