"""Takes a generated class from an LMS's download to its upload and feedback, and checks each row.

    python -m benchmarks.term [--size 300] [--jobs N]

It does so for Canvas and for a German Moodle. What each student must get is worked out here from
how their work was made, and the exports are read by the rules of the LMS's own importer. Some
marks are given in a browser, which needs Chromium and chromedriver.
"""

import argparse
import csv
import io
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

from .by_browser import mark_in_browser
from .generated_class import GREEDY, IMPORTS, notebook, zipped

EXERCISE = "epsilon_greedy_probabilities"
SETTINGS = "format = 1\n[assignments.{}]\ndue = 2027-03-01T23:59:00\nlate.percent_per_day = 10\n"
WEEKDAYS = ["Montag", "Dienstag", "Mittwoch", "Donnerstag", "Freitag"]  # 1 to 5 March 2027
MAXIMUM = 50  # in the LMS
CODE = IMPORTS + GREEDY
# Each kind of work, with the share of the points that it earns. None is no mark.
WORK = [
    ({"hw.py": CODE}, 1),
    ({"20270301_hw.ipynb": notebook([IMPORTS, GREEDY])}, 1),
    ({"hw.zip": zipped({"hw/exploration.py": CODE})}, 1),
    ({"hw.py": CODE.replace("return chances", "return None")}, 0),
    ({"hw.py": CODE}, 1),
    ({"hw.py": b""}, None),
    ({}, None),
]


@dataclass
class Student:
    """Each trait has a period of its own, so that they occur in many combinations."""

    number: int

    def __post_init__(self) -> None:
        n = self.number
        self.id, self.name = str(4000 + n), f"Müller {'ABCDEFGH'[n % 8]}"  # many namesakes
        self.files, self.share = WORK[n % len(WORK)]
        self.days_late = max(n % 5 - 2, 0)
        self.extension_days = 1 if n % 3 == 0 else 0
        self.is_locked = n % 41 == 40
        self.is_marked_by_hand = n % 43 == 3 and self.share is not None

    def mark(self, points: float, days_late: int) -> float | None:
        if self.share is None:
            return None
        earned = points / 2 if self.is_marked_by_hand else points * self.share
        return round((earned - round(earned * days_late / 10, 2)) * MAXIMUM / points, 2)


def german_time(days_after_due: int, clock: str) -> str:
    return f"{WEEKDAYS[days_after_due]}, {1 + days_after_due}. März 2027, {clock}"


def table(rows: list[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


class Canvas:
    """Its names say only whether work is late, which the policy here counts as one day."""

    settings = "late.assume_days = 1\n"

    def path(self, student: Student, file: str) -> str:
        late = "_LATE" if student.days_late else ""
        return f"müller{late}_{student.id}_{9_900_000 + student.number}_{file}"

    def sheet(self, students: list[Student]) -> bytes:
        header = ["Student", "ID", "SIS User ID", "Section", "Quiz (7)", "Week 1 (8)"]
        rows = [[each.name, each.id, f"u{each.number}", "A", "3.00", ""] for each in students]
        return table([header, ["    Points Possible", "", "", "", "5.00", f"{MAXIMUM}.00"], *rows])

    def expected(self, student: Student, points: float) -> float | None:
        return student.mark(points, min(student.days_late, 1))

    def read_upload(self, rows: list[dict[str, str]]) -> dict[str, float]:
        assert "Quiz (7)" not in rows[0], "an old mark of another assignment would be uploaded"
        return {row["ID"]: float(row["Week 1 (8)"]) for row in rows if row["ID"]}

    def recipient(self, name: str) -> str:
        user, attachment = [part for part in name.split("_") if part.isdigit()][:2]
        assert int(attachment) - 9_900_000 == int(user) - 4000, name
        return user


class Moodle:
    settings = ""

    def path(self, student: Student, file: str) -> str:
        return f"{student.name}_{student.id}_assignsubmission_file/{file}"

    def sheet(self, students: list[Student]) -> bytes:
        header = ["ID", "Vollständiger Name", "E-Mail-Adresse", "Status", "Bewertung"]
        header += ["Bestwertung", "Bewertung kann geändert werden", "Zuletzt geändert (Abgabe)"]
        header += ["Zuletzt geändert (Bewertung)", "Feedback als Kommentar"]
        return table([header, *map(self._row, students)])

    def _row(self, student: Student) -> list[str]:
        status = "Zur Bewertung abgegeben" if student.files else "Keine Abgabe"
        if student.extension_days:
            until = german_time(student.extension_days, "23:59")
            status += f" - Verlängertes Abgabeende bis: {until}"
        return [
            *(f"Teilnehmer/in{student.id}", student.name, f"u{student.number}@example.org"),
            *(status, "", f"{MAXIMUM},00", "Nein" if student.is_locked else "Ja"),
            *(german_time(student.days_late, "18:30") if student.files else "-", "-", ""),
        ]

    def expected(self, student: Student, points: float) -> float | None:
        days = max(student.days_late - student.extension_days, 0)
        return None if student.is_locked else student.mark(points, days)

    def read_upload(self, rows: list[dict[str, str]]) -> dict[str, float]:
        assert "Zuletzt geändert (Bewertung)" in rows[0], "Moodle would refuse the file"
        return {
            row["ID"].removeprefix("Teilnehmer/in"): float(row["Bewertung"].replace(",", "."))
            for row in rows
        }

    def recipient(self, name: str) -> str:
        _, participant, *plugin, _ = name.split("_", 4)
        assert plugin == ["assignsubmission", "file"], name
        return participant


def grade(folder: Path, *arguments: object) -> float:
    """Run a command, and return the seconds that it took."""
    command = [sys.executable, "-c", "from grader.cli import main; main()", *map(str, arguments)]
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"grade {arguments[0]} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - start


def wrong_rows(folder: Path, lms: Canvas | Moodle, students: list[Student], points: float) -> list:
    with (folder / "marks/upload.csv").open(encoding="utf-8-sig", newline="") as file:
        marks = lms.read_upload(list(csv.DictReader(file)))
    with zipfile.ZipFile(folder / "marks/feedback.zip") as archive:
        pages = {lms.recipient(name): archive.read(name).decode() for name in archive.namelist()}
    wrong = []
    for student in students:
        mark, page = lms.expected(student, points), pages.get(student.id, "")
        text = " ".join(re.sub(r"<[^>]+>", " ", page).split())
        if mark is not None:
            shown = [f"({student.id})", f"{mark:g} / {MAXIMUM}"]
            shown += ["Half right."] if student.is_marked_by_hand else []
            is_right = all(each in text for each in shown)
        elif student.files and student.share is None:
            is_right = "could not be graded" in text
        else:
            is_right = not page
        if marks.get(student.id) != mark or not is_right:
            wrong.append((student.id, marks.get(student.id), mark, is_right))
    print(f"  {len(marks)} marks and {len(pages)} reports, of {len(students)} students")
    return wrong


def run(lms: Canvas | Moodle, size: int, options: list[str]) -> list:
    from grader.course import find_course

    exercise = find_course().exercises[EXERCISE]
    students = [Student(number) for number in range(size)]
    files = {
        lms.path(student, name): content
        for student in students
        for name, content in student.files.items()
    }
    print(type(lms).__name__)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "submissions.zip").write_bytes(zipped(files))
        (folder / "grades.csv").write_bytes(lms.sheet(students))
        settings = SETTINGS.format(exercise.assignment.name) + lms.settings
        (folder / "grade.toml").write_text(settings, encoding="utf-8")
        choice = ["--only", EXERCISE, "--roster", "grades.csv", *options]
        print(f"  class: {grade(folder, 'class', 'submissions.zip', *choice):.1f} s")
        by_hand = [student.id for student in students if student.is_marked_by_hand]
        mark_in_browser(folder, by_hand, exercise.points / 2, "Half right.")
        print(f"  {len(by_hand)} marked in the browser")
        column = ["--column", "Week 1"] if isinstance(lms, Canvas) else []
        print(f"  export: {grade(folder, 'export', 'grades.csv', '--scale', *column):.1f} s")
        wrong = wrong_rows(folder, lms, students, exercise.points)
    print(f"  {len(wrong)} wrong", *wrong[:5])
    return wrong


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=int, default=300)
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    jobs = ["--jobs", str(given.jobs)] if given.jobs else []
    results = [run(lms, given.size, jobs) for lms in (Canvas(), Moodle())]
    sys.exit(any(results))
