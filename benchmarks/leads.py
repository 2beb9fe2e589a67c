"""Measures the leads on the labelled wrong solutions: python -m benchmarks.leads [--fit]"""

import os
import statistics
import time
from dataclasses import replace
from unittest.mock import patch

import click
import tomli

from .timing import ONE_BLAS_THREAD

os.environ.update(ONE_BLAS_THREAD)

import numpy as np

from grader.engine import explaining, grading
from grader.leads import investigation, ranking
from grader.sandbox.host import Sandbox
from tests.solutions.corpus import FOLDER, wrong_solutions

NEIGHBOUR = 0.1  # the credit for a line next to a faulty one, in the fit
KIT = 0.4  # the weight in the fit of a failure seen without the reference
PULL = 0.6  # of each weight towards its present value, which keeps rare clues sensible
ROUNDS, STEP = 400, 0.01  # of gradient ascent


@click.command()
@click.option("--fit", is_flag=True, help="Also print weights for grader/leads/ranking.py.")
def main(fit):
    labels = tomli.loads((FOLDER / "faulty_lines.toml").read_text(encoding="utf-8"))
    hits, firsts, kit_hits, seconds, examples = [], [], [], [], []

    def timed(*arguments):
        start = time.perf_counter()
        explaining.add_leads(*arguments)
        seconds.append(time.perf_counter() - start)

    with (
        Sandbox() as sandbox,
        patch.object(grading, "add_leads", timed),
        patch.object(investigation, "probabilities", wraps=ranking.probabilities) as spy,
    ):
        for solution in (each for each in wrong_solutions() if each.name in labels):
            spy.reset_mock()
            places, faulty = solution.grade(sandbox).look_at, labels[solution.name]
            failures = [call.args[0] for call in spy.call_args_list]
            in_kit = [replace(each, comparisons={}) for each in failures]
            hits.append(is_hit(places, faulty))
            firsts.append(is_hit(places[:1], faulty))
            kit_places = ranking.likeliest([ranking.probabilities(each) for each in in_kit])
            kit_hits.append(is_hit(kit_places, faulty))
            examples += [(each, faulty, 1 / len(failures)) for each in failures]
            examples += [(each, faulty, KIT / len(failures)) for each in in_kit]
            if not hits[-1]:
                print(f"{solution.name}: {[place.line for place in places]} misses {faulty}")
    print(f"{len(hits)} solutions. A faulty line, or one next to it, is")
    print(f"  among the places for {np.mean(hits):.0%}, and the first for {np.mean(firsts):.0%}")
    print(f"  among them for {np.mean(kit_hits):.0%} without the reference's trace")
    median, slow = statistics.median(seconds), np.percentile(seconds, 95)
    print(f"The leads take {median:.2f} s at the median, and {slow:.2f} s at the 95th percentile")
    if fit:
        for (symptom, clue), weight in fitted_weights(examples).items():
            print(f"{symptom or 'any':8} {clue.__name__:32} {weight:5.1f}")


def is_hit(places, faulty):
    return any(abs(place.line - line) <= 1 for place in places for line in faulty)


def fitted_weights(examples):
    """Return the weights under which the faulty lines are likeliest, by softmax regression."""
    tables = {None: ranking.COMMON_WEIGHTS, **ranking.WEIGHTS}
    start = {(key, clue): value for key, table in tables.items() for clue, value in table.items()}
    data = []
    for evidence, faulty, share in examples:
        lines = evidence.listing.lines
        columns = [
            ranking.strengths(clue, evidence) if key in (None, evidence.symptom) else {}
            for key, clue in start
        ]
        features = np.array([[column.get(line, 0.0) for column in columns] for line in lines])
        gaps = np.array([min(abs(line.place.line - each) for each in faulty) for line in lines])
        if (credit := (gaps == 0) + NEIGHBOUR * (gaps == 1)).any():
            data.append((features, credit, share))
    weights = prior = np.array(list(start.values()), float)
    for _ in range(ROUNDS):
        gradient = PULL * (prior - weights)
        for features, credit, share in data:
            odds = np.exp(features @ weights)
            gradient += share * (odds * credit / (odds @ credit) - odds / odds.sum()) @ features
        weights = weights + STEP * gradient
    return dict(zip(start, weights, strict=True))


if __name__ == "__main__":
    main()
