import shutil

import pytest

from grader.course import Course, find_course
from grader.course.stubs import stub_files
from grader.errors import CourseError


def test_the_committed_stubs_are_the_generated_ones():
    course = find_course()
    files = (course.root / "exercises").glob("*.py")
    assert {f.name: f.read_text(encoding="utf-8") for f in files} == stub_files(course)


def test_the_points_of_the_checks_add_up():
    for exercise in find_course().exercises.values():
        assert sum(map(exercise.points_for, exercise.checks)) == pytest.approx(exercise.points)


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("assignment.toml", "td0 =", "tdo =", "assignment.toml: exercises: tdo.*Did you mean td0"),
        ("assignment.toml", "td0 = 6", 'td0 = "6"', "assignment.toml: exercises: td0: expected a"),
        ("assignment.toml", "title =", "titel =", "assignment.toml: titel.*Did you mean title"),
        ("assignment.toml", "format = 1", "format = 2", "assignment.toml: format"),
        ("checks.py", '"td0":', '"other":', "checks.py: CHECKS: td0"),
        ("checks.py", "random_walk())", "random_wlk())", r"checks.py, line \d+: NameError"),
    ],
)
def test_a_mistake_in_a_course_file_names_the_file_and_the_field(
    tmp_path, file, old, new, expected
):
    root, folder = find_course().root, "assignments/05-td-prediction"
    shutil.copy(root / "course.toml", tmp_path)
    for name in ("reference", folder):
        shutil.copytree(root / name, tmp_path / name)
    path = tmp_path / folder / file
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(CourseError, match=expected):
        assert Course(tmp_path).exercises["td0"].checks
