"""How long the pages of `grade review` take to open, with a large class.

A few model-written submissions are graded, and the gradebook is filled with copies of their
results, files and some manual marks. Times are of whole requests to the real server.
"""

import argparse
import http.cookiejar
import re
import statistics
import subprocess
import tempfile
import time
import urllib.parse
import urllib.request
from dataclasses import replace
from pathlib import Path

import psutil

from grader.classroom.gradebook.book import open_gradebook
from grader.classroom.gradebook.enrolment import load_students
from grader.classroom.gradebook.overrides import make_changes
from grader.classroom.gradebook.records import SubmissionRecord
from grader.classroom.gradebook.stored_files import store_files, stored_files
from grader.classroom.lms.roster import Person
from grader.classroom.output.publishing import publish

from .generated_class import EXERCISES, RIGHT, edited
from .timing import GRADE, run

ORIGINALS = [
    RIGHT,
    edited("gamma * V[s2]", "V[s2]")["hw.py"],
    edited("V[s] += alpha * (", "V[s] += 0.9 * alpha * abs(")["hw.py"],
    edited("discount *= gamma", "pass")["hw.py"],
]
REPEATS = 15
TIME = "2027-03-02 10:00:00"
POLICY = {"due": "2027-03-01T23:59:00", "percent_per_day": 10}
QUESTION = {"points": 2, "prompt": "Why?", "rubric": [["Says why", 2]]}


def make_class(folder, size):
    for number, text in enumerate(ORIGINALS):
        (folder / "class").mkdir(exist_ok=True)
        (folder / "class" / f"{number}.py").write_text(text, encoding="utf-8")
    only = [f"--only={name}" for name in EXERCISES]
    run(*GRADE, "class", "class", *only, "--jobs=1", "--seed=1", "--unconfined", cwd=folder)
    with open_gradebook(folder / "marks") as book, book.writing():
        originals = book.records()
        sources = [originals[number % len(originals)] for number in range(size)]
        entries = [replace(each.entry, id=str(n)) for n, each in enumerate(sources)]
        book.register(entries)
        book.set(
            roster=[
                vars(Person([each.id], f"Student {each.id}", submitted=TIME)) for each in entries
            ]
        )
        book.set(policies=[(POLICY, EXERCISES)], questions={"why": QUESTION})
        book.set(prompts={"why": QUESTION["prompt"]})
        for entry, source in list(zip(entries, sources, strict=True))[len(originals) :]:
            intake = replace(source.intake, digest=f"{entry.id}-{source.digest}")
            files = stored_files(book.folder, source.digest) | {"why.md": b"Because. " * 100}
            store_files(book.folder, intake.digest, files)
            fingerprints = {name: mark.fingerprint for name, mark in source.marks.items()}
            results = book.results(source.entry.id).values()
            book.save(SubmissionRecord(entry, True), intake, results, fingerprints, {})
        for student in load_students(book)[::2]:
            values = {"score": 1, "comment": "Nearly right."}
            book.add_changes(make_changes(student, EXERCISES[1], values, "marker"))
    with open_gradebook(folder / "marks") as book:
        publish(book)
        return book.records()[2].marks["td0"].behaviour


class Browser:
    def __init__(self, address, server):
        cookies = urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), cookies)
        self._address, self._server = address, server
        self.first_cost = self.open(address)

    def open(self, path, form=None):
        """Return the seconds on the clock and of the server's CPU. Redirects are followed."""
        data = urllib.parse.urlencode(form).encode() if form else None
        cpu, wall = sum(self._server.cpu_times()[:2]), time.perf_counter()
        with self._opener.open(urllib.parse.urljoin(self._address, path), data) as reply:
            self.page = reply.read().decode()
        return time.perf_counter() - wall, sum(self._server.cpu_times()[:2]) - cpu

    def form(self, id, **fields):
        self.open(f"/student?id={id}&part=td0")
        return dict(re.findall(r'type="hidden" name="(\w+)" value="(\w[^"]*)"', self.page)) | fields


def measure(browser, behaviour):
    def save(n):
        form = browser.form(n, score="2", then=f"/next?id={n}&part=td0&among=failed")
        return browser.open(f"/student?id={n}&part=td0", form)

    def class_page_after_a_change(n):
        save(100 + n)
        return browser.open("/")

    def change_rubric(n):
        form = browser.form(n, text=f"Item {n}", points="1")
        return browser.open("/rubric?part=why", form)

    pages = {
        "The class page, after a change": class_page_after_a_change,
        "A student's code and diagnosis": lambda n: browser.open(f"/student?id={n}&part=td0"),
        "The next who failed": lambda n: browser.open(f"/next?id={n}&part=td0&among=failed"),
        "Save a mark, and open the next": save,
        "A written answer": lambda n: browser.open(f"/student?id={n}&part=why"),
        "Change a rubric, which works out every mark again": change_rubric,
        "A rubric": lambda n: browser.open("/rubric?part=td0"),
    }
    if behaviour:
        group = f"/group?part=td0&behaviour={urllib.parse.quote(behaviour)}"
        pages["A group of a quarter of the class"] = lambda n: browser.open(group)
    print("| Page | Median | Slowest | Server's CPU, mean |\n| --- | --- | --- | --- |")
    for name, visit in pages.items():
        walls, cpus = zip(*map(visit, range(REPEATS)), strict=True)
        figures = statistics.median(walls), max(walls), statistics.mean(cpus)
        print(f"| {name} | " + " | ".join(f"{1000 * each:.0f} ms" for each in figures) + " |")
    wall, cpu = browser.first_cost
    print(f"\nThe very first page took {1000 * wall:.0f} ms, and {1000 * cpu:.0f} ms of CPU.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    size = parser.parse_args().students
    with tempfile.TemporaryDirectory() as name:
        behaviour = make_class(Path(name), size)
        with subprocess.Popen([*GRADE, "review"], cwd=name, stdout=subprocess.PIPE) as server:
            try:
                address = server.stdout.readline().split()[-1].decode()
                measure(Browser(address, psutil.Process(server.pid)), behaviour)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
