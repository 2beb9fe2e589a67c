"""The options that mean the same in every command, and the progress bar."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from ..course import Exercise


def _at_most_one(
    context: click.Context, option: click.Parameter, values: tuple[str, ...]
) -> str | None:
    """Return the option's one value. Left to itself, click would drop all but the last."""
    if len(set(values)) > 1:
        raise click.BadParameter("give it only once.")
    return values[0] if values else None


assignment = click.option(
    "--assignment",
    metavar="NAME",
    multiple=True,
    callback=_at_most_one,
    help="One assignment.  [default: the whole course]",
)
only = click.option(
    "--only", metavar="NAME", multiple=True, help="One exercise, by function name. May be repeated."
)
seed = click.option(
    "--seed", type=int, metavar="N", help="The same seed gives the same result.  [default: fresh]"
)
jobs = click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Processes to use.  [default: all cores]"
)
out = click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), metavar="DIR", help="Where to write."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def seed_or_fresh(seed: int | None) -> int:
    """Return the seed that was given, or else a fresh one."""
    from ..seeds import fresh_seed

    return fresh_seed() if seed is None else seed


def runnable(exercises: "Sequence[Exercise]") -> "list[Exercise]":
    """Return those whose packages are installed, and say which are left out. None is an error."""
    from ..course import assignments_of
    from ..course.installing import MissingPackagesError, describe_missing
    from ..reports.text import plural

    lacking = [each for each in assignments_of(exercises) if each.missing_packages()]
    kept = [exercise for exercise in exercises if exercise.assignment not in lacking]
    if lacking and not kept:
        raise MissingPackagesError(describe_missing(lacking))
    if lacking:
        count = plural(len(exercises) - len(kept), "exercise")
        click.echo(f"Left out: {count}. {describe_missing(lacking)}\n", err=True)
    return kept


@contextmanager
def progress(length: int, label: str) -> Iterator[Callable[[], None]]:
    """Show a progress bar on standard error, if that is a terminal, while the block runs."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    with click.progressbar(length=length, label=label, file=sys.stderr, show_pos=True) as bar:
        yield lambda: bar.update(1)
    click.echo("\x1b[A\x1b[2K", nl=False, err=True)
