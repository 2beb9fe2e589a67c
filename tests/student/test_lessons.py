import base64
import json
import re
from urllib.parse import unquote

import pytest

from grader.course import Course
from grader.errors import CourseError
from grader.questions import find_answers, printed_questions, questions_of
from grader.review.listings import prose_of
from grader.student.lessons import figures_of, lesson_cell, lesson_file, require_figures

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
DATA_URL = "data:image/png;base64," + base64.b64encode(PICTURE).decode()


@pytest.fixture
def with_lesson(own_course):
    """Returns the assignment, once it has that lesson and a few pictures."""
    folder = own_course / "assignments/01-own"
    (folder / "figures").mkdir(exist_ok=True)
    for name in ("figures/a.png", "figures/b c.PNG", "figures/d.svg", "solution.png", "../e.png"):
        (folder / name).write_bytes(PICTURE)

    def write(text):
        (folder / "lesson.md").write_text(text, encoding="utf-8")
        return Course(own_course).assignments[0]

    return write


@pytest.mark.parametrize(
    ("form", "target", "name"),
    [
        ("![One [1]\nline (more)]({})", "figures/a.png", "figures/a.png"),
        ('![The `V` table]({} "Title")', "./figures/a.png", "figures/a.png"),
        ("![](<{}>)", "figures/b c.PNG", "figures/b c.PNG"),
        ("![]({})", "figures/b%20c.PNG", "figures/b c.PNG"),
        ('<img width="300" src="{}">', "figures/a.png", "figures/a.png"),
        ("![A][a]\n\n[a]: {}", "figures/a.png", "figures/a.png"),
    ],
)
def test_a_figure_is_linked_in_the_file_and_held_by_the_cell(with_lesson, form, target, name):
    assignment = with_lesson(form.format(target))
    require_figures(assignment)
    assert figures_of(assignment) == {name: PICTURE}
    assert lesson_cell(assignment) == form.format(DATA_URL)
    assert unquote(lesson_file(assignment.exercises)).startswith(form.format(f"01-own/{name}"))


def test_code_and_web_addresses_stay_as_they_are(with_lesson):
    text = (
        "`![](solution.png)`\n```\n![](no.png) `grade plot a`\n```\n![](https://example.org/a.png)"
    )
    assignment = with_lesson(text)
    require_figures(assignment)
    assert figures_of(assignment) == {} and lesson_cell(assignment) == text


@pytest.mark.parametrize(
    ("target", "advice"),
    [
        ("figures/none.png", "no such file"),
        ("figures/d.svg", "as PNG"),
        ("checks.py", "as PNG"),
        ("../e.png", "in this assignment's folder"),
        ("figures/../../e.png", "in this assignment's folder"),
        (r"C:\figures\a.png", "in this assignment's folder"),
    ],
)
def test_a_picture_that_cannot_reach_students_is_refused(with_lesson, target, advice):
    assignment = with_lesson(f"![]({target})")
    assert figures_of(assignment) == {}
    with pytest.raises(CourseError, match=f"lesson.md: .*{advice}"):
        require_figures(assignment)


def test_commands_become_calls_in_a_notebook_and_only_the_file_names_files(with_lesson):
    text = "Run `grade plot n-step`, `grade check` or `grade hint td0`."
    assignment = with_lesson(text)
    calls = 'Run `grade.plot("n-step")`, `grade.check()` or `grade.hint("td0")`.'
    assert lesson_cell(assignment) == calls
    in_file = lesson_file(assignment.exercises)
    assert in_file.startswith(text) and "`exercises/returns.py`" in in_file
    assert "`exercises/01-own-answers.md`" in in_file


def test_a_workspace_has_the_figures_and_none_passes_for_an_answer(
    with_lesson, own_course, grade, monkeypatch
):
    with_lesson("# Own\n\n![A](figures/a.png)\n")
    monkeypatch.chdir(own_course)
    assert grade("init", "../work").exit_code == 0
    work = own_course.parent / "work"
    [link] = re.findall(r"\]\((.*)\)", (work / "lessons/01-own.md").read_text(encoding="utf-8"))
    assert list(work.rglob("*.png")) == [work / "lessons" / link]
    notebook = (work / "notebooks/01-own.ipynb").read_bytes()
    assert DATA_URL in "".join(json.loads(notebook)["cells"][0]["source"])
    files = {f"lessons/{link}": PICTURE, "01-own.ipynb": notebook}
    assert not find_answers(files, {"a": "Why?"}).has_any
    assert not any("base64" in passage.text for passage in prose_of(files))


@pytest.mark.parametrize(("points", "handed_in"), [(0, 0), (1, 2)])
def test_practice_alone_is_printed_and_not_handed_in(own_course, points, handed_in):
    text = f"format = 1\n[a]\npoints = 0\nprompt = 'A?'\n[b]\npoints = {points}\nprompt = 'B?'"
    (own_course / "assignments/01-own/questions.toml").write_text(text, encoding="utf-8")
    exercises = Course(own_course).select()
    assert (len(printed_questions(exercises)), len(questions_of(exercises))) == (2, handed_in)
