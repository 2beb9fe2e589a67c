"""`grade new`, and `grade init --course`."""

from __future__ import annotations

import shlex
from pathlib import Path

import click

from ..errors import InputError


@click.command()
@click.argument("name")
def new(name: str) -> None:
    """Start an assignment in the course in or above this folder.

    It comes with a small exercise to edit, and passes `grade audit` as it is.
    """
    from ..audit.bands import update_bands
    from ..audit.stubs import write_stubs
    from ..authoring.starting import starter_files
    from ..course import Course, load_course
    from ..disk import write_new

    here = Path.cwd()
    root = next((up for up in (here, *here.parents) if (up / "course.toml").is_file()), None)
    if root is None:
        raise InputError(
            "There is no course.toml in or above this folder. `grade init DIR --course` makes a "
            "course of your own."
        )
    _refuse_installed(root)
    folder, files = starter_files(Course(root), name)
    written = write_new(root, files)
    load_course.cache_clear()
    assignment = load_course(root).assignment(folder)
    update_bands(assignment, jobs=1)
    click.echo(f"Wrote, in {click.format_filename(root)}:\n")
    click.echo("\n".join(f"    {file}" for file in [*written, f"assignments/{folder}/bands.json"]))
    if (root / "exercises").is_dir():
        list(write_stubs(assignment.course, assignment.exercises))
        click.echo(f"    exercises/{assignment.exercises[0].module}.py")
    click.echo(f"\nEdit {written[0]} first. After each change:\n")
    click.echo(f"    grade audit --assignment {folder} --quick")


def init_course(folder: Path, assignment: str | None) -> None:
    from ..course import find_course
    from ..disk import write_new

    course = find_course()
    _refuse_installed(folder)
    files = course.files([course.assignment(assignment)] if assignment else course.assignments)
    written = write_new(folder, files)
    name, kept = click.format_filename(folder), len(files) - len(written)
    added = [Path(file).parent.name for file in written if Path(file).name == "assignment.toml"]
    click.echo(
        f"Wrote {len(written)} files to {name}"
        + f", and kept {kept} as they were" * bool(kept)
        + "."
        + f" These assignments are new there: {', '.join(added)}." * bool(kept and added)
    )
    click.echo("\nIt holds the solutions, so keep it from students. Commands run in it use it:\n")
    click.echo(f"    cd {shlex.quote(name)}\n    grade new NAME\n    grade audit --quick")
    click.echo("    grade release --out release")


def _refuse_installed(folder: Path) -> None:
    from ..course.finding import is_installed

    if is_installed(folder):
        raise InputError(
            f"{folder} is inside the installed package, where an upgrade would delete your work. "
            "`grade init DIR --course` makes a copy elsewhere."
        )
