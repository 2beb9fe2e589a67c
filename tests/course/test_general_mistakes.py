"""Every course has the mistakes that the engine recognises with no forms."""

from grader.course import Course


def course_with(folder, mistakes):
    (folder / "reference/mistakes").mkdir(parents=True)
    (folder / "course.toml").write_text('format = 1\ntitle = "Own"\n')
    (folder / "reference/mistakes/own.toml").write_text(f"format = 1\n{mistakes}")
    return Course(folder)


def test_a_course_that_says_nothing_of_them_can_explain_them(tmp_path):
    mistake = course_with(tmp_path, "").mistakes["too-few-episodes"]
    assert (mistake.title, mistake.cost.get("any", None)) == ("Too few episodes", 0.15)
    assert "ends too early" in mistake.explanation


def test_a_course_replaces_only_the_fields_that_it_gives(tmp_path):
    mistake = course_with(tmp_path, "[too-few-episodes]\ncost = 0.4\n").mistakes["too-few-episodes"]
    assert (mistake.title, mistake.cost.get("any", None)) == ("Too few episodes", 0.4)
    assert mistake.shows_in == "conduct"
