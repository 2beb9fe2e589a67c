"""Marks a class of `dqn` answers by `grade class`, and by training each to a threshold.

python -m benchmarks.deep
"""

import csv
import io
import os
import tempfile
import time
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import click

from .timing import GRADE, ONE_BLAS_THREAD, ROOT, measured, run

os.environ.update(ONE_BLAS_THREAD)

import gymnasium as gym
import numpy as np
import torch

from grader.engine.pool import run_all
from grader.plots import perceptron
from grader.sandbox.child.in_process import LocalFunction
from grader.sandbox.program import Plan
from grader.submission import Submission
from tests.solutions.corpus import COURSE, right_solutions, wrong_solutions

STEPS = 10_000
# The settings of the lesson's experiment, with which the reference learns.
BATCH_SIZE, TARGET_EVERY, EPSILON, GAMMA, LEARNING_RATE = 32, 50, 0.1, 0.95, 2e-3
LAST_EPISODES = 20  # whose mean return is the score


def by_grade(answers, copies):
    """Return whether each answer got full marks, and the CPU seconds of the whole command."""
    with tempfile.TemporaryDirectory() as folder:
        download, out = Path(folder, "download"), Path(folder, "marks")
        students = {f"s{n:03}": answer for n, answer in enumerate(answers * copies)}
        for student, answer in students.items():
            (download / student).mkdir(parents=True)
            for name, content in answer.files().items():
                # Identical files would be graded only once.
                (download / student / name).write_bytes(content + f"\n# {student}\n".encode())
        with measured() as cost:
            run(*GRADE, "class", download, "--only", "dqn", "--out", out, cwd=ROOT)
        with open(out / "gradebook.csv", encoding="utf-8-sig") as sheet:
            scores = {row["student_id"]: float(row["score"]) for row in csv.DictReader(sheet)}
    points = COURSE.exercises["dqn"].points
    return [(answer, scores[student] == points) for student, answer in students.items()], cost.cpu


def train(seed, answer):
    """Return the answer, its late mean return on CartPole, and the CPU seconds of the training."""
    program = Submission(answer.files(), COURSE.modules).find("dqn").program
    dqn = LocalFunction(replace(program, plan=Plan(all_imports=True)))
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    env = gym.wrappers.RecordEpisodeStatistics(gym.make("CartPole-v1"), LAST_EPISODES)
    env.reset(seed=seed)
    q_net = perceptron(torch, [4, 64, 64, 2])
    optimizer = torch.optim.Adam(q_net.parameters(), LEARNING_RATE)
    buffer = COURSE.reference.function("ReplayBuffer")(STEPS, rng)
    start = time.process_time()
    try:
        with redirect_stdout(io.StringIO()):  # some answers report their progress
            dqn(env, q_net, optimizer, buffer, STEPS, BATCH_SIZE, TARGET_EVERY, EPSILON, GAMMA, rng)
    except Exception:
        return answer, 0.0, None  # a crash is quick, and is left out of the times
    return answer, np.mean(env.return_queue or [0.0]), time.process_time() - start


def row(method, seconds, marks, right):
    failed = [not passed for answer, passed in marks if answer in right]
    missed = [passed for answer, passed in marks if answer not in right]
    counts = f"{sum(failed)} of {len(failed)}", f"{sum(missed)} of {len(missed)}"
    return f"| {method} | {seconds:.2f} | {' | '.join(counts)} |"


@click.command()
@click.option("--wrong", "n_wrong", default=12, help="How many wrong answers, drawn by the seed.")
@click.option("--copies", default=4, help="How often `grade class` meets each answer.")
@click.option("--seed", default=0)
@click.option("--jobs", type=int, help="Processes to train in.  [default: all cores]")
def main(n_wrong, copies, seed, jobs):
    right = [each for each in right_solutions() if each.exercise == "dqn"]
    wrong = [each for each in wrong_solutions() if each.exercise == "dqn"]
    answers = right + Random(seed).sample(wrong, min(n_wrong, len(wrong)))
    graded, seconds = by_grade(answers, copies)
    trained = list(run_all(partial(train, seed), answers, jobs))
    # The kindest threshold there is: the highest that fails none of these right answers.
    threshold = min(score for answer, score, _ in trained if answer in right)
    passed = [(answer, score >= threshold) for answer, score, _ in trained]
    ours = seconds / len(graded)
    theirs = np.mean([cpu for *_, cpu in trained if cpu is not None])
    print("| Method | CPU s an answer | Right answers failed | Wrong answers passed |")
    print("| --- | --- | --- | --- |")
    print(row("`grade class`, with its start", ours, graded, right))
    print(
        row(f"{STEPS:,} steps of CartPole, to a return of {threshold:.0f}", theirs, passed, right)
    )
    print(f"\nTraining takes {theirs / ours:.1f} times the CPU. The goal is 20.")


if __name__ == "__main__":
    main()
