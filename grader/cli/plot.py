"""`grade plot`."""

from __future__ import annotations

from pathlib import Path

import click

from ..errors import InputError
from . import options

STALLED = (
    "\nA run is taking over a minute, so an episode may never end. "
    "Ctrl-C stops this, and `grade check` finds endless loops."
)


@click.command()
@click.argument("name", required=False)
@click.argument("path", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--reference", is_flag=True, help="Run the reference in place of your code.")
@options.seed
@options.jobs
@options.out
def plot(
    name: str | None,
    path: Path | None,
    reference: bool,
    seed: int | None,
    jobs: int | None,
    out: Path | None,
) -> None:
    """Run an experiment with your code, and draw it.

    Without NAME, list the experiments. PATH is a folder, .py, .ipynb or .zip, by default
    ./exercises. Its code runs with no sandbox, so plot only code that you trust. The picture
    goes to ./plots, or to --out.
    """
    from ..course import find_course
    from ..disk import write_whole
    from ..plots.catalog import find_experiment, read_experiments
    from ..plots.functions import reference_functions, student_functions
    from ..plots.running import run_experiment
    from ..student.gathering import read_work
    from ..student.location import exercises_folder
    from ..submission import Submission

    course = find_course()
    entries = read_experiments(course)
    if not entries:
        raise InputError("This course has no experiments: no assignment has an experiments.py.")
    if name is None:
        width = max(map(len, entries))
        runnable = {exercise.name for exercise in options.runnable(course.select())}
        for experiment in (each for each, _ in entries.values() if runnable.issuperset(each.needs)):
            click.echo(f"{click.style(experiment.name.ljust(width), bold=True)}  ", nl=False)
            click.echo(
                f"{experiment.description}\n{'':{width}}  needs {', '.join(experiment.needs)}"
            )
        click.echo("\nTo run one: grade plot NAME")
        return
    if reference and path:
        raise click.UsageError("Give either PATH or --reference, not both.")
    experiment, source = find_experiment(course, name)
    if reference:
        functions = reference_functions(course, experiment.needs)
    else:
        path = path or exercises_folder("Go to your workspace, or give a PATH.")
        submission = Submission(read_work(path), course.modules)
        functions = student_functions(course, experiment.needs, submission)
    seed = options.seed_or_fresh(seed)
    file = (out or Path("plots")) / (f"{name}-reference.png" if reference else f"{name}.png")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)  # better found before the runs
    except OSError as error:
        raise InputError(f"{file} cannot be written: {error.strerror}.") from error

    length = len(experiment.settings) * experiment.repeats
    with options.progress(length, name) as advance:
        results = run_experiment(
            course,
            experiment,
            functions,
            seed,
            jobs,
            on_progress=advance,
            on_stall=lambda: click.echo(STALLED, err=True),
        )

    from ..plots.drawing import draw

    write_whole(file, draw(experiment, results, source))
    click.echo(f"Wrote {click.format_filename(file)} (seed {seed}).")
