"""CPU time of a student's commands, as a multiple of that of `import gymnasium`.

python -m benchmarks.commands [cold] [submit] [watch] [notebook] [grading] [step]
"""

import argparse
import gc
import os
import shutil
import sys
import tempfile
import time
import timeit
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

import psutil

from .timing import GRADE, ONE_BLAS_THREAD, ROOT, SOLUTIONS, measured, run

CORE = [f"{number:02}" for number in range(1, 7)]
TABULAR = [f"{number:02}" for number in range(1, 12)]
PSEUDO_CODE = SOLUTIONS / "right" / "book_lists"
USERS_ENVIRONMENT = dict(os.environ)
RIGHT_RECHECKS = 3  # of each exercise, averaged since the kernel counts CPU time in ticks of 10 ms
SLOWEST_SHOWN = 5


def exercises_of(course, assignments):
    return [exercise for name in assignments for exercise in course.assignment(name).exercises]


def cpu_of(*command, **options):
    """Return the CPU seconds of a command."""
    with measured() as cost:
        run(*command, **options)
    return cost.cpu


import_cost = partial(cpu_of, sys.executable, "-c", "import gymnasium", env=USERS_ENVIRONMENT)


def cpu_so_far():
    """Return the CPU seconds of this process and of the sandbox's, living or ended."""
    descendants = psutil.Process().children(recursive=True)
    return time.process_time() + sum(sum(each.cpu_times()[:4]) for each in descendants)


def cpu_of_call(function, *arguments):
    """Return the CPU seconds of a call, with what it costs in the sandbox."""
    before = cpu_so_far()
    function(*arguments)
    return cpu_so_far() - before


def report_commands(commands, times):
    """Time each command against an import made right after it, since a machine's speed drifts."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(PSEUDO_CODE, Path(folder, "exercises"))
        print(f"\n{'':48}{'CPU s':>7}{'imports':>9}")
        for name, arguments in commands.items():
            pairs = [(cpu_of(*GRADE, *arguments, cwd=folder), import_cost()) for _ in range(times)]
            seconds, ratio = median(cpu for cpu, _ in pairs), median(a / b for a, b in pairs)
            print(f"{name:48}{seconds:7.3f}{ratio:9.2f}", flush=True)


def cold(course, options):
    """Time short commands from a cold start."""
    unit = median(import_cost() for _ in range(options.times))
    lean = median(import_cost(env=ONE_BLAS_THREAD) for _ in range(options.times))
    print(f"\nimport gymnasium: {unit:.3f} s of CPU, or {lean:.3f} s with one BLAS thread")
    lines = ("--help", "check incremental_mean", "check td0", "check n_step_sarsa")
    report_commands({f"grade {line}": line.split() for line in lines}, options.times)


def submit(course, options):
    """Time `grade submit` of many exercises."""
    reference = ROOT / "reference"
    only = [f"--only={exercise.name}" for exercise in exercises_of(course, CORE)]
    commands = {
        f"grade submit, {len(only)} core exercises, reference": ["submit", reference, *only],
        f"grade submit, {len(only)} core, the book's pseudo-code": ["submit", "exercises", *only],
        f"grade submit, all {len(course.exercises)}, reference": ["submit", reference],
    }
    report_commands(commands, options.times)


def wrong_answers(exercise, wanted):
    """Return the files of some of the tests' wrong answers, evenly spaced in order of name."""
    paths = sorted((SOLUTIONS / "wrong" / exercise.name).glob("*.py"))
    return paths[:: max(1, len(paths) // wanted)][:wanted]


def report_rechecks(title, course, options, checker):
    """Check each tabular exercise once, and time re-checks of the right answer and of wrong ones.

    `checker(exercise, sandbox)` returns a function that checks a source text. The first wrong
    answer also pays for reading and compiling the known mistakes, as it does for a student.
    """
    from grader.sandbox.host import Sandbox

    right, wrong = {}, {}
    with Sandbox() as sandbox:
        for exercise in exercises_of(course, TABULAR):
            check, source = checker(exercise, sandbox), course.reference.source(exercise.name)
            assert check(source).status == "passed"
            unit = import_cost()
            costs = [cpu_of_call(check, source) for _ in range(RIGHT_RECHECKS)]
            right[exercise.name] = sum(costs) / len(costs) / unit
            for path in wrong_answers(exercise, options.wrong):
                cost = cpu_of_call(check, path.read_text(encoding="utf-8"))
                wrong[f"{exercise.name}/{path.stem}"] = cost / unit
    print(f"\nA re-check {title}, in imports")
    for kind, ratios in (("right", right), ("wrong", wrong), ("all", right | wrong)):
        print(f"{len(ratios):4} {kind:6} median {median(ratios.values()):.2f}", end="")
        print(f", slowest {max(ratios.values()):.2f}")
    for name, ratio in sorted((right | wrong).items(), key=lambda pair: -pair[1])[:SLOWEST_SHOWN]:
        print(f"{ratio:9.2f}  {name}", flush=True)


def watch(course, options):
    """Time what `--watch` does after a save that changes one function."""
    from grader.cli import GC_THRESHOLD
    from grader.student.watching import Rechecker
    from grader.submission import Submission

    def checker(exercise, sandbox):
        rechecker, saves = Rechecker([exercise], sandbox, 0, 1), count()

        def check(source):
            edited = f"{source}\nassert {next(saves)} >= 0\n"  # so that each save is graded
            files = {f"{exercise.module}.py": edited.encode()}
            result, touched = rechecker.check(Submission(files, course.modules))
            assert touched == [exercise.name]
            return result.exercises[0]

        return check

    usual = gc.get_threshold()
    gc.set_threshold(GC_THRESHOLD)  # as the command does, and a notebook's kernel does not
    report_rechecks("under --watch", course, options, checker)
    gc.set_threshold(*usual)


def notebook(course, options):
    """Time what a notebook's `check` does with the function in the kernel, on a fresh seed."""
    from grader.engine import grade_exercise
    from grader.submission import Submission

    def checker(exercise, sandbox):
        seeds = count()

        def check(source):
            submission = Submission({}, course.modules, [("cell [1]", source)])
            return grade_exercise(exercise, submission, sandbox, next(seeds))

        return check

    report_rechecks("in a notebook", course, options, checker)


def grading(course, options):
    """Time a warm grading of the reference, beside the same calls made with no grader at all."""
    from grader.engine import grade_exercise
    from grader.sandbox.host import Sandbox
    from grader.submission import Submission

    submission, seeds = Submission(course.reference.files(), course.modules), range(options.times)
    print(f"\n{'':32}{'grading ms':>11}{'own code ms':>13}")
    with Sandbox() as sandbox:
        for exercise in exercises_of(course, CORE):
            grade = partial(grade_exercise, exercise, submission, sandbox)
            grade(0)
            total = sum(cpu_of_call(grade, seed) for seed in seeds) / len(seeds)
            own = sum(own_cost(course, exercise, seed) for seed in seeds) / len(seeds)
            print(f"{exercise.name:32}{1000 * total:11.1f}{1000 * own:13.1f}")


def own_cost(course, exercise, seed):
    """Return the CPU seconds that the reference itself takes over an exercise's calls."""
    from grader.sandbox.child.execution import prepare

    function, seconds = course.reference.function(exercise.name), 0.0
    scenarios = {s.name: s for check in exercise.checks for s in check.scenarios}
    for scenario in scenarios.values():
        for _, call in scenario.calls(exercise.parameters, seed):
            arguments, started = prepare(call), time.process_time()
            for _ in range(call.repeat or 1):
                function(*arguments)
            seconds += time.process_time() - started
    return seconds


def step(course, options):
    """Time one step of an environment."""
    import gymnasium

    from grader.environments.env import TableEnv
    from grader.environments.textbook import jump_gridworld

    def cost(env):
        env.reset(seed=0)
        return min(timeit.repeat(lambda: env.step(0), number=20_000, repeat=5)) / 20_000 * 1e6

    ours, theirs = cost(TableEnv(jump_gridworld())), cost(gymnasium.make("FrozenLake-v1").unwrapped)
    print(f"\nOne step: {ours:.2f} µs, {ours / theirs:.2f} of unwrapped FrozenLake's")


def main():
    parts = {part.__name__: part for part in (cold, submit, watch, notebook, grading, step)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="by default, all")
    parser.add_argument("--times", type=int, default=9, help="runs of each command")
    parser.add_argument("--wrong", type=int, default=3, help="wrong answers of each exercise")
    options = parser.parse_args()
    if unknown := set(options.parts).difference(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    os.environ.update(ONE_BLAS_THREAD)  # before numpy is imported, as `grade` does
    from grader.course import find_course

    course = find_course()
    for name in options.parts or parts:
        parts[name](course, options)


if __name__ == "__main__":
    main()
