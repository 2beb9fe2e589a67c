import re
from pathlib import Path

import pytest

from grader.course import load_course
from grader.course.settings import read_settings
from grader.plots.catalog import experiments_of
from grader.questions import printed_questions
from grader.student.lessons import lesson_cell

ASSIGNMENTS = load_course(Path(__file__).parents[2]).assignments
each_assignment = pytest.mark.parametrize("assignment", ASSIGNMENTS, ids=lambda a: a.name)


@each_assignment
def test_every_exercise_has_three_hints_and_is_named_by_the_lesson(assignment):
    hints = read_settings(assignment.folder / "hints.toml")
    lesson = (assignment.folder / "lesson.md").read_text(encoding="utf-8")
    assert lesson.startswith("# ")
    for exercise in assignment.exercises:
        assert len(set(hints.pop(exercise.name))) == 3
        assert f"`{exercise.name}`" in lesson.partition("## Exercises")[2]
    assert not hints


@each_assignment
def test_formulas_hold_nothing_that_markdown_would_take_for_its_own(assignment):
    prompts = [question.prompt for question in printed_questions(assignment.exercises)]
    lesson = "\n".join([assignment.lesson(), *prompts, ""])
    formulas = re.findall(r"\$\$\n(.+)\n\$\$|\$([^$\n]+)\$", lesson)
    assert sum(4 if display else 2 for display, _ in formulas) == lesson.count("$")
    for formula in map("".join, formulas):
        assert not re.search(r"\\\W|[*<>|]", formula), formula
        assert formula.count("{") == formula.count("}"), formula
        # GitHub reads Markdown first, where these are a link and emphasis, and bans this macro.
        assert not re.search(r"\]\(|\W_.*_\W|\\operatorname", formula), formula
    for inline in re.finditer(r"(?<!\$)\$[^$\n]+\$", lesson):
        before, after = lesson[inline.start() - 1], lesson[inline.end()]
        assert before in " \n(" and not after.isalnum(), inline[0]


@each_assignment
def test_in_a_notebook_a_lesson_names_its_plots_and_no_file_or_shell_command(assignment):
    prompts = [question.prompt for question in printed_questions(assignment.exercises)]
    text = "\n".join([lesson_cell(assignment), *prompts])
    assert not re.search(r"\.py\b|`grade\s|\]\(figures", text)
    plots = re.findall(r'`grade\.plot\("(.+?)"\)`', text)
    assert sorted(plots) == sorted(each.name for each in experiments_of(assignment))


@each_assignment
def test_no_mark_depends_on_the_lesson_its_figures_or_the_practice(assignment):
    assert {path.suffix for path in assignment.marking_files()} <= {".py", ".json"}
