"""Uses a release as an instructor and a student would, and keeps what it writes.

python tests/released/make.py PATH/TO/THAT/RELEASES/grade tests/released/VERSION
"""

import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

RIGHT = """\
def discounted_returns(rewards, gamma):
    steps = range(len(rewards))
    return [sum(gamma**k * reward for k, reward in enumerate(rewards[t:])) for t in steps]


def incremental_mean(mean, value, count):
    return mean + (value - mean) / count
"""
WRONG = RIGHT.replace("/ count", "/ (count + 1)")
ROSTER = """\
student_id,name,submitted
s1,Student 1,2027-03-01 18:00
s2,Student 2,2027-03-02 18:00
s3,Student 3,2027-03-03 18:00
s4,Student 4,2027-03-03 18:00
s5,Student 5,2027-03-01 18:00
s6,Student 6,
"""
SHEET = "Student,ID,SIS Login ID,Section,Returns (7)\n    Points Possible,,,,7.00\n" + "".join(
    f"Student {n},10{n},s{n},A,\n" for n in range(1, 7)
)
OVERRIDES = [
    ("s1", "--comment", "Très bien."),
    ("s2", "--only", "incremental_mean", "--score", "1", "--comment", "First thoughts."),
    ("s2", "--only", "incremental_mean", "--score", "1.5", "--comment", "Off by one."),
    ("s3", "--extension", "2027-03-04 17:00"),
    ("s4", "--score", "6.5"),
    ("s5", "--excused"),
]
OWN_SCENARIO = """\
def long_walks(rng):
    yield WALK | {"n_episodes": 300}


LONG = Scenario(
    "long walks",
    long_walks,
    seconds=10,
    only_for=r"range\\(\\d+\\)",
)

"""


def grade(folder, *arguments):
    done = subprocess.run([GRADE, *arguments], cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text, (path, old)
    write(path, text.replace(old, new, 1))


def make_course(desk):
    grade(desk, "init", "course", "--course")
    course, assignments = desk / "course", desk / "course" / "assignments"
    grade(course, "new", "mean-reward")
    edit(course / "course.toml", "Model-free reinforcement learning", "RL, spring term")
    for number in ("02", "08", "09", "11", "12", "13"):
        shutil.rmtree(next(assignments.glob(f"{number}-*")))
    (assignments / "10-planning").rename(assignments / "08-dyna")

    settings = assignments / "01-returns" / "assignment.toml"
    edit(settings, "discounted_returns = 2", "discounted_returns = 5")
    edit(settings, "n_step_return = 2\n", "\n[late]\npercent_per_day = 10\n")
    edit(settings, "\n\n#", "\ndue = 2027-03-01T23:59:00\n\n#")

    sampling = assignments / "04-importance-sampling"
    edit(sampling / "lesson.md", "\n\n", "\n\nRead section 5.5 before Tuesday.\n\n")
    edit(sampling / "checks.py", "usual_paths, weight=3", "usual_paths, weight=1")

    own = assignments / "14-mean-reward" / "checks.py"
    edit(own, "Converges, ", "Converges, Scenario, ")
    edit(own, "# learning_checks tests", f"\n{OWN_SCENARIO}# learning_checks tests")
    edit(own, "        truncation=", "        more=[LONG],\n        truncation=")
    for number in ("04", "14"):
        grade(course, "reference", "--assignment", number, "--jobs", "1")


def make_class(desk):
    course, folder = desk / "course", desk / "class"
    for number, source in enumerate([RIGHT, WRONG, RIGHT, WRONG, RIGHT], 1):
        write(folder / "submissions" / f"s{number}.py", source)
    write(folder / "roster.csv", ROSTER)
    write(folder / "sheet.csv", SHEET)
    out = ("--out", "../class/marks")
    run = ("class", "../class/submissions", *out, "--jobs", "1")
    grade(course, *run, "--assignment", "01", "--roster", "../class/roster.csv", "--seed", "0")
    for override in OVERRIDES:
        grade(course, "override", *override, *out, "--by", "staff")
    write(OUT / "class.json", grade(course, *run, "--json"))
    grade(course, "export", "../class/sheet.csv", *out)
    # The gradebook holds the paths of the course and of the roster.
    with closing(sqlite3.connect(folder / "marks" / "gradebook.sqlite")) as database:
        database.execute("UPDATE settings SET value = replace(value, ?, '/teaching')", [str(desk)])
        database.commit()
        database.execute("VACUUM")


def make_workspace(desk):
    for assignment in ("01", "03"):
        grade(desk, "init", "workspace", "--assignment", assignment)
    workspace = desk / "workspace"
    unwritten = (
        "\n\ndef n_step_return(rewards, tail_value, gamma):\n    raise NotImplementedError\n"
    )
    write(workspace / "exercises" / "returns.py", WRONG + unwritten)
    for name in ("incremental_mean", "incremental_mean", "n_step_return"):
        grade(workspace, "hint", name)
    submit = ("submit", ".", "--assignment", "01", "--seed", "0", "--json")
    write(OUT / "submit.json", grade(workspace, *submit))


if __name__ == "__main__":
    GRADE, OUT = sys.argv[1], Path(sys.argv[2]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        desk = Path(scratch).resolve()
        for make in (make_course, make_class, make_workspace):
            make(desk)
        for name in ("course", "class", "workspace"):
            shutil.make_archive(str(OUT / name), "zip", desk, name)
