"""`grade init` and `grade hint`."""

from __future__ import annotations

from pathlib import Path

import click

from ..errors import not_in_kit
from ..system import shell_quote
from . import options


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@options.assignment
@click.option(
    "--course", "editable", is_flag=True, help="For instructors: copy the course itself, to edit."
)
@click.option("--empty", is_flag=True, help="With --course: start one with no assignments.")
def init(folder: Path, assignment: str | None, editable: bool, empty: bool) -> None:
    """Write a workspace: exercises, lessons and notebooks.

    Files that are already there are kept as they are.
    """
    from ..course import find_course
    from ..disk import write_new
    from ..student.lessons import workspace_figures
    from ..student.location import write_record
    from ..student.workspace import workspace_files

    if empty and (assignment or not editable):
        raise click.UsageError("--empty goes with --course, and without --assignment.")
    course = find_course()
    if editable:
        if course.is_kit:
            raise not_in_kit("grade init --course")
        from .authoring import init_course, init_empty_course

        return init_empty_course(folder) if empty else init_course(folder, assignment)
    exercises = course.select(assignment)
    files = {name: text.encode() for name, text in workspace_files(course, exercises).items()}
    files |= workspace_figures(exercises)
    write_record(folder, course, [exercises[0].assignment.name] if assignment else None)
    written = write_new(folder, files)
    name, kept = click.format_filename(folder), len(files) - len(written)
    ending = f", and kept {kept} as they were." if kept else "."
    click.echo(f"Wrote {len(written)} files to {name}{ending}")
    click.echo(f"\nStart with lessons/{exercises[0].assignment.name}.md, and leave this running:\n")
    click.echo(f"    cd {shell_quote(name)}\n    grade check --watch")
    click.echo("\nOr work in notebooks/, with Jupyter.")


@click.command()
@click.argument("name")
def hint(name: str) -> None:
    """Show the next hint for an exercise."""
    from ..course import find_course
    from ..reports.terminal import prose
    from ..student.hints import next_hints
    from ..student.location import workspace_root

    [exercise] = find_course().select(only=[name])
    paragraphs = next_hints(exercise, workspace_root(), f"grade hint {name}")
    newest = max(len(paragraphs) - 2, 0)
    shown = (click.style(prose(text), dim=n != newest) for n, text in enumerate(paragraphs))
    click.echo("\n\n".join(shown))
