"""CPU time of commands beside that of `import gymnasium`: python -m benchmarks.commands"""

import os
import shutil
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path
from statistics import median

from .timing import GRADE, ONE_BLAS_THREAD, ROOT, SOLUTIONS, measured, run

CORE = ("01", "02", "03", "04", "05", "06")
PSEUDO_CODE = SOLUTIONS / "right" / "book_lists"


def cpu_of(*command, **options):
    with measured() as cost:
        run(*command, **options)
    return cost.cpu


import_cost = partial(cpu_of, sys.executable, "-c", "import gymnasium", env=dict(os.environ))


def report(name, cost, times):
    """A machine's speed drifts, so each timing is set against an import made right after it."""
    pairs = [(cost(), import_cost()) for _ in range(times)]
    seconds, ratio = median(cpu for cpu, _ in pairs), median(cpu / unit for cpu, unit in pairs)
    print(f"{name:48}{seconds:7.3f}{ratio:9.2f}", flush=True)


def whole_commands(course, core, folder):
    shutil.copytree(PSEUDO_CODE, folder / "exercises")
    unit = median(import_cost() for _ in range(9))
    lean = median(import_cost(env=ONE_BLAS_THREAD) for _ in range(9))
    print(f"import gymnasium: {unit:.3f} s of CPU, or {lean:.3f} s with one BLAS thread\n")
    only = [f"--only={exercise.name}" for exercise in core]
    commands = {
        "grade --help": ["--help"],
        "grade check incremental_mean": ["check", "incremental_mean"],
        "grade check td0": ["check", "td0"],
        "grade check n_step_sarsa": ["check", "n_step_sarsa"],
        "grade submit, 23 core exercises, reference": ["submit", ROOT / "reference", *only],
        "grade submit, 23 core, the book's pseudo-code": ["submit", "exercises", *only],
        f"grade submit, all {len(course.exercises)}, reference": ["submit", ROOT / "reference"],
    }
    print(f"{'':48}{'CPU s':>7}{'imports':>9}")
    for name, arguments in commands.items():
        report(name, partial(cpu_of, *GRADE, *arguments, cwd=folder), times=9)


def recheck(course, saves=10):
    """What `--watch` does after a save that changes one function, with all others finished."""
    from grader.sandbox.host import Sandbox
    from grader.student.watching import Rechecker
    from grader.submission import Submission, read_files

    def watching(folder, exercise, saves):
        files = read_files([folder])
        answer = Submission(files, course.modules).find(exercise.name)
        lines = files[answer.file].decode().split("\n")
        end = answer.line - 1 + answer.code.count("\n")
        with measured() as children, Sandbox() as sandbox:
            rechecker = Rechecker(exercise.assignment.exercises, sandbox, 0, 1)
            started = time.process_time()
            for save in range(saves):
                edited = [*lines[:end], f"    edit = {save}", *lines[end:]]
                files[answer.file] = "\n".join(edited).encode()
                result, touched = rechecker.check(Submission(files, course.modules))
                assert result.passed and exercise.name in touched
            judge = time.process_time() - started
        return judge + children.cpu

    def one_save(folder, exercise):
        return (watching(folder, exercise, saves + 1) - watching(folder, exercise, 1)) / saves

    for name in ("incremental_mean", "td0", "n_step_sarsa"):
        for style, folder in (("reference", ROOT / "reference"), ("pseudo-code", PSEUDO_CODE)):
            cost = partial(one_save, folder, course.exercises[name])
            report(f"a re-check of {name}, {style}", cost, times=5)


def notebook_recheck(course, runs=10):
    """What a notebook's `check` does once its sandbox is up, on the function in the kernel."""
    from grader.engine import grade_exercise
    from grader.sandbox.host import Sandbox
    from grader.submission import Submission

    def checking(exercise, runs):
        history = [("cell [1]", course.reference.source(exercise.name))]
        with measured() as children, Sandbox() as sandbox:
            started = time.process_time()
            for seed in range(runs):
                submission = Submission({}, course.modules, history)
                assert grade_exercise(exercise, submission, sandbox, seed).status == "passed"
            judge = time.process_time() - started
        return judge + children.cpu

    def one_check(exercise):
        return (checking(exercise, runs + 1) - checking(exercise, 1)) / runs

    for name in ("td0", "n_step_sarsa"):
        report(f"a re-check of {name} in a notebook", partial(one_check, course.exercises[name]), 5)


def each_exercise(course, core, seeds=5):
    """A warm grading of the reference, beside the same calls made with no grader at all."""
    from grader.engine import grade_exercise
    from grader.sandbox.execution import prepare
    from grader.sandbox.host import Sandbox
    from grader.submission import Submission

    submission = Submission(course.reference.files(), course.modules)

    def grading(exercise, seeds):
        with measured() as children, Sandbox() as sandbox:
            started = time.process_time()
            for seed in range(seeds):
                grade_exercise(exercise, submission, sandbox, seed)
            judge = time.process_time() - started
        return judge + children.cpu

    print(f"\n{'':32}{'grading ms':>11}{'own code ms':>13}")
    for exercise in core:
        grading(exercise, 1)
        total = (grading(exercise, 3 * seeds + 1) - grading(exercise, 1)) / (3 * seeds)
        function, own = course.reference.function(exercise.name), 0.0
        scenarios = {s.name: s for check in exercise.checks for s in check.scenarios}
        for seed in range(seeds):
            for _, call in (
                c for s in scenarios.values() for c in s.calls(exercise.parameters, seed)
            ):
                arguments, started = prepare(call), time.process_time()
                for _ in range(call.repeat or 1):
                    function(*arguments)
                own += time.process_time() - started
        print(f"{exercise.name:32}{1000 * total:11.1f}{1000 * own / seeds:13.1f}")


def one_step():
    import gymnasium

    from grader.environments.env import TableEnv
    from grader.environments.textbook import jump_gridworld

    def cost(env):
        env.reset(seed=0)
        return min(timeit.repeat(lambda: env.step(0), number=20_000, repeat=5)) / 20_000 * 1e6

    ours, theirs = cost(TableEnv(jump_gridworld())), cost(gymnasium.make("FrozenLake-v1").unwrapped)
    print(f"\nOne step: {ours:.2f} µs, {ours / theirs:.2f} of unwrapped FrozenLake's")


def main():
    from grader.course import find_course

    course = find_course()
    core = [exercise for name in CORE for exercise in course.assignment(name).exercises]
    with tempfile.TemporaryDirectory() as folder:
        whole_commands(course, core, Path(folder))
    os.environ.update(ONE_BLAS_THREAD)
    recheck(course)
    notebook_recheck(course)
    each_exercise(course, core)
    one_step()


if __name__ == "__main__":
    main()
