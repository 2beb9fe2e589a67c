"""Measures what PyTorch adds to a cold check and to a class. Linux only.

    python -m benchmarks.torch_overhead [--students 60]

One step of gradient descent is graded twice: written in plain Python, and with an optimizer.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import click
import psutil

from .timing import GRADE, measured

HEAD = 'def step(x):\n    """Return x after a step down its square."""\n'
PLAIN = f"{HEAD}    return x - 0.25 * 2 * x\n"
DEEP = f"""import torch

{HEAD}    weight = torch.tensor(x, requires_grad=True)
    optimizer = torch.optim.SGD([weight], lr=0.25)
    weight.square().backward()
    optimizer.step()
    return weight
"""
CHECKS = """from grader.checks import Exact
CHECKS = {"step": [Exact("values", lambda rng: [{"x": rng.uniform(3, 9)} for _ in range(3)])]}
"""
ASSIGNMENT = 'format = 1\ntitle = "Step"\npackages = {}\n[exercises]\nstep = 1\n'
SMALL_CLASS = 4
SAMPLE_SECONDS = 0.1


def write_course(root, code, packages, students):
    files = {
        "course.toml": 'format = 1\ntitle = "Step"\n',
        "reference/steps.py": code,
        "exercises/steps.py": code,
        "assignments/step/assignment.toml": ASSIGNMENT.format(packages),
        "assignments/step/checks.py": CHECKS,
    }
    for folder, size in (("small", SMALL_CLASS), ("large", students)):
        files |= {f"{folder}/s{number}.py": code for number in range(size)}
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def measure(root, *arguments):
    """Return the CPU seconds and the peak MB of all processes. A shared page counts once."""
    peak = 0
    with measured() as cost:
        process = psutil.Popen([*GRADE, *arguments], cwd=root, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
            time.sleep(SAMPLE_SECONDS)
    if process.returncode:
        sys.exit(f"grade {' '.join(arguments)} exited with {process.returncode}")
    return cost.cpu, peak / 2**20


@click.command()
@click.option("--students", default=60, type=click.IntRange(SMALL_CLASS + 1))
def main(students):
    for label, code, packages in (("Plain", PLAIN, []), ("PyTorch", DEEP, ["torch"])):
        with tempfile.TemporaryDirectory() as folder:
            write_course(Path(folder), code, packages, students)
            check = measure(folder, "check")
            small, large = (
                measure(folder, "class", name, f"--out=marks-{name}", "--jobs=2")
                for name in ("small", "large")
            )
        each = 1000 * (large[0] - small[0]) / (students - SMALL_CLASS)
        print(
            f"{label}: cold check {check[0]:.2f} s, {check[1]:.0f} MB; class of {students} "
            f"{large[0]:.2f} s, {large[1]:.0f} MB; each further student {each:.0f} ms"
        )


if __name__ == "__main__":
    main()
