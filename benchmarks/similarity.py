"""Measures how well copies are found, and what that costs as a class grows. Nothing is graded.

    python -m benchmarks.similarity [--students 250 --students 1000]

All solutions are model-written. It exits 1 if a disguised copy of a whole style is missed.
"""

import random
import sys
import tempfile
import time
import tracemalloc
from itertools import combinations
from pathlib import Path

import click

from grader.classroom.gradebook.book import open_gradebook
from grader.classroom.gradebook.enrolment import load_students
from grader.classroom.gradebook.records import Intake
from grader.classroom.lms.layouts import Entry
from grader.classroom.similarity.listing import find_similar
from grader.classroom.similarity.shingles import shingles_of
from grader.results import ExerciseResult
from tests.solutions.copies import disguised, generated_student, listed, shingles_in, styles
from tests.solutions.corpus import COURSE

COPIES = 10  # of each kind in a generated class: as they were generated, and with an odd mistake
MISTAKEN = 0.3  # the share of generated students who make a mistake of their own accord
MISTAKES = 200  # how many different ones there are, the commonest first


def measure_styles(reference):
    """Print what is found with the whole course, one assignment or one exercise as the task."""
    written = styles() | {"": COURSE.reference.files()}
    copies = {id: shingles_in(disguised(files)) for id, files in written.items()}
    own = {id: shingles_in(files) for id, files in written.items() if id}
    tasks = {
        "the course": [list(COURSE.exercises)],
        "an assignment": [[e.name for e in each.exercises] for each in COURSE.assignments],
        "an exercise": [[name] for name in COURSE.exercises],
    }
    missed = {}
    for label, choices in tasks.items():
        planted = found = false = pairs = 0
        for names in choices:
            authors = {id: code for id, code in own.items() if code.keys() & names}
            false += len(listed(authors, reference, names))
            pairs += len([*combinations([*authors, ""], 2)])
            for id in [*authors, ""]:
                planted += 1
                found += {id, "copy"} in listed(authors | {"copy": copies[id]}, reference, names)
        missed[label] = planted - found
        print(f"{label}: {found} of {planted} copies found; {false} of {pairs} other pairs listed")
    return missed["the course"]


def measure_class(size, reference):
    rng = random.Random(size)
    ranks = range(1, MISTAKES + 1)
    drawn = rng.choices(ranks, [1 / rank for rank in ranks], k=size - 2 * COPIES)
    mistakes = {str(id): each if rng.random() < MISTAKEN else 0 for id, each in enumerate(drawn)}
    plain, odd = [*mistakes][:COPIES], [*mistakes][COPIES : 2 * COPIES]
    mistakes |= dict.fromkeys(plain, 0) | {id: MISTAKES + int(id) for id in odd}
    texts = {id: generated_student(rng, mistake) for id, mistake in mistakes.items()}
    for id in plain + odd:
        mistakes[f"copy of {id}"] = mistakes[id]
        files = disguised({name: text.encode() for name, text in texts[id].items()})
        texts[f"copy of {id}"] = {name: text.decode() for name, text in files.items()}
    behaviours = {id: str(mistake or "") for id, mistake in mistakes.items()}
    started = time.process_time()
    code = {id: {n: shingles_of([text]) for n, text in own.items()} for id, own in texts.items()}
    parsed = time.process_time()
    pairs = listed(code, reference, ["td0", "q_learning"], behaviours)
    compared = time.process_time()
    tracemalloc.start()
    listed(code, reference, ["td0", "q_learning"], behaviours)
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    found = [sum({id, f"copy of {id}"} in pairs for id in ids) for ids in (plain, odd)]
    print(
        f"{size} generated students: of {COPIES} copies, {found[0]} found, and {found[1]} with an "
        f"odd mistake; {len(pairs) - sum(found)} other pairs listed; "
        f"parsing {parsed - started:.2f} s, comparing {compared - parsed:.2f} s and {peak:.1f} MB"
    )


def measure_runs(size):
    """Print what the search adds to `grade class`, with a gradebook of generated answers."""
    rng, exercises = random.Random(size), COURSE.select(only=["td0", "q_learning"])
    points = {each.name: each.points for each in exercises}

    def hand_in(record, digest):
        answers = generated_student(rng, 0).items()
        results = [ExerciseResult(name, "passed", [], code=code) for name, code in answers]
        book.save(record, Intake(digest), results, dict.fromkeys(points, ""), {})

    def seconds():
        students, started = load_students(book), time.process_time()
        find_similar(book, exercises, students)
        return f"{time.process_time() - started:.2f} s"

    with tempfile.TemporaryDirectory() as folder, open_gradebook(Path(folder), create=True) as book:
        book.set(exercises=points)
        book.register(Entry(str(id), "", "plain") for id in range(size))
        with book.writing():
            for record in book.records():
                hand_in(record, record.entry.id)
        first, second = seconds(), seconds()
        hand_in(record, "resubmitted")
        print(f"{size} students: first run {first}, second {second}, one resubmits {seconds()}")


@click.command(help=__doc__)
@click.option("--students", type=click.IntRange(4 * COPIES), multiple=True)
def main(students):
    reference = shingles_in(COURSE.reference.files())
    missed = measure_styles(reference)
    for size in students or (100, 300, 1000, 3000):
        measure_class(size, reference)
    measure_runs(max(students, default=1000))
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
