"""`grade release`."""

from __future__ import annotations

from pathlib import Path

import click

from ..errors import CourseError, not_in_kit
from . import options


@click.command()
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where to write.",
)
@click.option(
    "--assignment",
    "names",
    metavar="NAME",
    multiple=True,
    help="One assignment. May be repeated.  [default: the whole course]",
)
@click.option(
    "--unconfined", is_flag=True, help="Let Gradescope grade where it cannot confine student code."
)
@click.option(
    "--kit-url",
    metavar="URL",
    help="The web or shared folder where you will put the kit's wheel. A notebook on Colab then "
    "installs it from there.  [default: students upload the wheel]",
)
@options.jobs
def release(
    out: Path, names: tuple[str, ...], unconfined: bool, kit_url: str | None, jobs: int | None
) -> None:
    """Write the student kit and the Gradescope autograder.

    DIR/student holds no solutions. DIR/gradescope.zip holds them all, and is for staff only.
    """
    from ..authoring.proofreading import ignored_skeletons, missing_texts, proofread
    from ..course import assignments_of, find_course
    from ..kit.destination import refuse_changed, write_release
    from ..kit.gradescope import autograder_zip
    from ..kit.imports import refuse_undeclared_imports
    from ..kit.installing import folder_url
    from ..kit.student import student_kit
    from ..questions import questions_of
    from ..reports.text import points

    course = find_course()
    if course.is_kit:
        raise not_in_kit("grade release")
    url = None if kit_url is None else folder_url(kit_url)
    chosen = {exercise.assignment for name in names or [None] for exercise in course.select(name)}
    exercises = options.runnable([each for each in course.select() if each.assignment in chosen])
    assignments = assignments_of(exercises)
    secret = refuse_changed(out).secret  # a changed file is better found before the work
    refuse_undeclared_imports(course, assignments)
    proofread(exercises)
    if missing := missing_texts(exercises):
        raise CourseError("\n".join(missing))
    for line in ignored_skeletons(exercises):
        click.echo(line, err=True)
    with options.progress(len(exercises), "Recording answers") as advance:
        kit = student_kit(course, assignments, jobs, advance, url)
    files = {f"student/{name}": content for name, content in kit.items()}
    files["gradescope.zip"] = autograder_zip(course, assignments, unconfined, secret)
    write_release(out, files, secret)
    questions = [question for question in questions_of(exercises) if question.points]
    numeric = sum(question.points for question in questions if question.is_numeric)
    total = points(sum(exercise.points for exercise in exercises) + numeric)
    click.echo(f"For students:    {click.format_filename(out / 'student')}  (no solutions)")
    click.echo(
        f"For Gradescope:  {click.format_filename(out / 'gradescope.zip')}  "
        f"({total} points; holds the solutions)"
    )
    given = [name for name in course.modules.given if f"exercises/{name}" in kit]
    if given:
        click.echo(f"Given whole:     {', '.join(given)}  (less any marked regions)")
    if url:
        [wheel] = [out / name for name in files if name.endswith(".whl")]
        click.echo(f"For notebooks:   put {click.format_filename(wheel)} in {url}")
    if written := [question for question in questions if not question.is_numeric]:
        click.echo(
            f"The autograder leaves {points(sum(each.points for each in written))} more points to "
            "Gradescope's manual grading. Enable that, and add these written questions to the "
            f"outline: {', '.join(f'{each.name} ({points(each.points)})' for each in written)}."
        )
