"""An audit's report as text."""

from __future__ import annotations

import shutil
import textwrap

import click

from ..reports.terminal import mark
from ..reports.text import plural, printable
from .report import AuditPart, AuditRecord, Report

MAX_WIDTH = 100
NAME_WIDTH = 15


def render(report: Report) -> str:
    """Return the report: its notes and failures, a line for each part, and the verdict."""
    width = min(shutil.get_terminal_size().columns, MAX_WIDTH)
    lines = []
    for part in report.parts:
        lines += _details(part, width)
    for part in report.parts:
        symbol = mark("failed" if part.failures else "passed")
        summary = part.summary if part.records else "Nothing to try."
        text = _fill(summary, NAME_WIDTH, width)[NAME_WIDTH:]
        lines.append(f"{symbol} {part.name:{NAME_WIDTH - 2}}{text}")
    failures = sum(len(part.failures) for part in report.parts)
    verdict = f"The audit failed in {plural(failures, 'place')}" if failures else "The audit passed"
    scope = f"{plural(len(report.exercises), 'exercise')}, seed {report.seed}"
    if report.reused:
        lines += [
            "",
            f"{plural(report.reused, 'result')} came from an earlier audit, since nothing that "
            "decides them has changed. --again repeats all.",
        ]
    return "\n".join([*lines, "", f"{click.style(verdict, bold=True)}   ({scope})"])


def _details(part: AuditPart, width: int) -> list[str]:
    noted = [record for record in part.records if record.note and not record.failure]
    if not (noted or part.failures):
        return []
    lines = [click.style(part.name, bold=True)]
    for record in [*noted, *part.failures]:
        lines += _record(record, width)
    if part.failures and part.advice:
        first, _, example = part.advice.partition("\n\n")
        lines += ["", _fill(first, 2, width), *(["", example] if example else [])]
    return [*lines, ""]


def _record(record: AuditRecord, width: int) -> list[str]:
    """Return a record's lines. The subject is never wrapped, so that it can be copied."""
    symbol = mark("failed" if record.failure else "blocked")
    return [
        f"  {symbol} {printable(record.subject)}",
        _fill(record.failure or record.note, 6, width),
    ]


def _fill(text: str, indent: int, width: int) -> str:
    margin = " " * indent
    return textwrap.fill(
        printable(text),
        max(width, indent + 20),
        initial_indent=margin,
        subsequent_indent=margin,
        break_long_words=False,
        break_on_hyphens=False,
    )
