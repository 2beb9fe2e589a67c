"""`grade new`, `grade upgrade` and `grade init --course`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from ..errors import InputError
from ..system import shell_quote


@click.command()
@click.argument("name")
@click.option(
    "--from",
    "source",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="An assignment that you have: a solved .py file, or an nbgrader source notebook.",
)
def new(name: str, source: Path | None) -> None:
    """Start an assignment in the course in or above this folder.

    Without --from, it comes with a small exercise to edit, and passes `grade audit` as it is.
    """
    from ..audit.bands import update_bands
    from ..audit.stubs import write_stubs
    from ..authoring.starting import starter_files
    from ..course import Course, load_course
    from ..disk import write_new

    root = _course_above()
    if root is None:
        raise InputError(
            "There is no course.toml in or above this folder. `grade init DIR --course` copies "
            "the built-in course, and with `--empty` starts one of your own."
        )
    _refuse_installed(root)
    if source:
        return _adopt(root, name, source)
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


def _adopt(root: Path, name: str, source: Path) -> None:
    from ..audit.stubs import write_stubs
    from ..authoring.adopting import adopt
    from ..course import Course
    from ..disk import write_new
    from ..reports.text import points

    adoption = adopt(Course(root), name, source)
    written = write_new(root, adoption.files)
    assignment = Course(root).assignment(adoption.folder)
    click.echo(f"Wrote, in {click.format_filename(root)}:\n")
    click.echo("\n".join(f"    {file}" for file in written))
    if (root / "exercises").is_dir():
        click.echo("\n".join(["", *write_stubs(assignment.course, assignment.exercises)]))
    exercises = ", ".join(f"{each.name} ({points(each.points)})" for each in assignment.exercises)
    click.echo("\n".join(["", f"Exercises and points: {exercises}.", *adoption.notes]))
    click.echo(
        f"\nNothing can be graded until you fill in assignments/{adoption.folder}/checks.py."
    )
    click.echo(f"Then:\n\n    grade audit --assignment {adoption.folder} --quick")


@click.command()
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
def upgrade(dry_run: bool) -> None:
    """Bring your copy of the course up to date with this grade.

    Your edits are kept, and each file that changes is backed up. Exits 1 if something is left for
    you to merge or mend.
    """
    from ..authoring.upgrade import applying, report
    from ..authoring.upgrade.base import installed_release

    done = applying.upgrade(_copy_here(), installed_release(), dry_run)
    click.echo(report.render(done, dry_run))
    sys.exit(int(report.needs_attention(done)))


def _course_above() -> Path | None:
    here = Path.cwd()
    return next((up for up in (here, *here.parents) if (up / "course.toml").is_file()), None)


def _copy_here() -> Path:
    """Return the instructor's course in or above the working folder, or say why there is none."""
    from ..course.discovery import builtin_root, find_root, is_installed
    from ..course.model import RECORDED

    root, builtin = _course_above(), builtin_root().resolve()
    advice = "Run `grade upgrade` in a copy of the course, as made by `grade init DIR --course`."
    if root is None:
        if (named := find_root().resolve()) != builtin:
            raise InputError(f"This is a workspace. Run `grade upgrade` in its course, {named}.")
        raise InputError(
            f"There is no course.toml in or above this folder. {advice} A student's workspace "
            "needs no upgrade."
        )
    if (root / RECORDED).is_dir():
        raise InputError(f"This is a student's kit, which `grade release` makes anew. {advice}")
    if root.resolve() == builtin or is_installed(root):
        raise InputError(f"This is the built-in course, which comes with grade itself. {advice}")
    return root


def init_course(folder: Path, assignment: str | None) -> None:
    """Copy the course, or one assignment of it, for an instructor to edit."""
    from ..authoring.upgrade.base import record_copy
    from ..course import find_course
    from ..disk import write_new

    course = find_course()
    _refuse_installed(folder)
    files = course.files([course.assignment(assignment)] if assignment else course.assignments)
    written = write_new(folder, files)
    record_copy(course.root, folder, written)
    name, kept = click.format_filename(folder), len(files) - len(written)
    added = [Path(file).parent.name for file in written if Path(file).name == "assignment.toml"]
    ending = f", and kept {kept} as they were." if kept else "."
    if kept and added:
        ending += f" These assignments are new there: {', '.join(added)}."
    click.echo(f"Wrote {len(written)} files to {name}{ending}")
    click.echo("\nIt holds the solutions, so keep it from students. Commands run in it use it:\n")
    click.echo(f"    cd {shell_quote(name)}\n    grade new NAME\n    grade audit --quick")
    click.echo("    grade release --out release")


def init_empty_course(folder: Path) -> None:
    """Start a course with no assignments."""
    from ..authoring.starting import empty_course_files
    from ..authoring.upgrade.base import record_no_base
    from ..disk import write_new

    _refuse_installed(folder)
    name = click.format_filename(folder)
    if (folder / "course.toml").exists():
        raise InputError(f"{name} holds a course already.")
    title = click.format_filename(folder.resolve().name)
    write_new(folder, empty_course_files(title))
    record_no_base(folder)
    click.echo(f"Started a course in {name}. It will hold solutions, so keep it from students.\n")
    click.echo(f"    cd {shell_quote(name)}\n    grade new NAME --from FILE")


def _refuse_installed(folder: Path) -> None:
    from ..course.discovery import is_installed

    if is_installed(folder):
        raise InputError(
            f"{folder} is inside the installed package, where an upgrade would delete your work. "
            "`grade init DIR --course` makes a copy elsewhere."
        )
