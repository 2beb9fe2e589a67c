from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.reports import charts
from grader.reports.class_page import Overview, PartStanding, Standing, render_class_page
from grader.reports.html import Part, Review, render_report
from grader.results import Chart, CheckResult, Excerpt, ExerciseResult, Place, Result

LONG_NAME = "per_decision_weighted_importance_sampling"
HOSTILE = "<script>document.title='run'</script><img src=x>\0\x1b[2J\ud800"


def report(text="Student 1"):
    chart = Chart("estimates", ["V[0]", text], [0.5, 0.9], [0.5, 0.2], [0.1, 0.1])
    message = f"The target lacks `gamma`. {text}\n\n  yours  expected\n    0.9       0.2"
    checks = [
        CheckResult("update rule", "failed", 0, 2, message, reproduce=text, chart=chart),
        CheckResult("truncation", "failed", 0, 1, "Waits its turn.", same_cause_as="update rule"),
        CheckResult("action choice", "passed", 1.5, 1.5),
    ]
    code = f"def td0():\n    return {'1 + ' * 99}1  # {text}"
    exercise = ExerciseResult("td0", "failed", checks, text, 7, code, text, [text])
    exercise.why, exercise.look_at = text, [Place("steps.py", 4)]
    exercise.helpers = [Excerpt("steps.py", 3, f"def step():\n    return 2  # {text}")]
    passed = ExerciseResult(LONG_NAME, "passed", checks[2:], "a.py", 1, "def folded(): ...")
    parts = [
        Part.of(exercise),
        Part.of(passed),
        Part("why", "manual", 1, 2, None, text, [(text, 1)]),
    ]
    review = Review(3.2, 8, parts, comment=text, earned=4, penalty=0.8, lateness="2 days late")
    return render_report(Result(1, [], [text]), "TD", text, review)


def class_page(name="Student 1"):
    def standing(id, name, score, mistakes=(), behaviour="", attention=(), **more):
        status = "" if score is None else "passed" if score == 10 else "failed"
        cells = {"td0": PartStanding(score, status, status, mistakes, behaviour)}
        return Standing(id, name, "s #1.html", "graded", score, cells, attention, **more)

    students = [
        standing("s1", name, 3, ["a-rare-one", "common"], comments=[name]),
        standing("s2", "Zoë", 3.9, ["common"], final=3.12, lateness="2 days late"),
        standing("s3", "Student 3", 10, extension="2027-03-04 17:00:00+02:00"),
        standing("s4", "Student 4", None, attention=[f"Unreadable. {name}"]),
        *(standing(f"s{n}", "Alike", 0, behaviour="KeyError") for n in (10, 11, 12)),
        standing("s13", "Alone", 1, behaviour="slow"),
    ]
    mistakes = {"common": ("No discount", "It forgets gamma.")}
    return render_class_page(Overview("TD", {"td0": 10}, students, mistakes, ["stray.py"]))


def tags(page):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append(tag)
    parser.feed(page)
    return found


@pytest.mark.parametrize("render", [report, class_page])
def test_users_text_adds_no_markup_and_no_control_code(render):
    page = render(HOSTILE)
    assert tags(page) == tags(render())
    assert not set(page.encode()) & {0, 27}


def test_a_fault_of_the_grader_is_not_shown_as_a_score():
    exercise = ExerciseResult("td0", "error", [CheckResult("grading", "error", 0, 6)])
    page = render_report(Result(1, [exercise]), "TD")
    assert "No mark yet" in page
    assert "0 / 6" not in page


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.sampled_from(["estimates", "frequencies"]),
    st.lists(st.tuples(st.floats(), st.floats(), st.floats(min_value=0)), max_size=5),
)
def test_any_numbers_are_drawn_inside_the_picture(kind, rows):
    numbers = ([row[index] for row in rows] for index in range(3))
    drawing = charts.draw(Chart(kind, ["x"] * len(rows), *numbers))
    assert 2 <= len(drawing.ticks) <= 7
    for column in drawing.columns:
        heights = (column.actual, column.expected, column.band_top, column.band_bottom)
        assert all(charts.TOP <= height <= charts.BOTTOM for height in heights)


@pytest.fixture
def show(browser, tmp_path):
    def show(page, width=1280):
        (tmp_path / "page.html").write_text(page, encoding="utf-8")
        browser.set_width(width)
        browser.get((tmp_path / "page.html").as_uri())
        return lambda selector: browser.find_elements("css selector", selector)

    return show


def texts(elements):
    return [each.text for each in elements if each.is_displayed()]


def test_the_report_shows_the_diagnosis_beside_the_code(show):
    find = show(report())
    assert find("#total")[0].text == "3.2 / 8"
    assert "4 earned − 0.8 late penalty = 3.2" in find("#lateness")[0].text
    diagnosis, repeat, *_ = find(".check")
    code = find(".source pre")[0]
    assert code.text.startswith("def td0():")
    assert texts(find(".look")) == ["    return 2  # Student 1"]
    assert code.rect["x"] > diagnosis.rect["x"] + diagnosis.rect["width"]
    assert "lacks gamma" in diagnosis.text
    assert "Waits its turn." in repeat.text
    (dot,), (cross,), (band, _) = find("circle"), find(".outside"), find(".band")
    assert cross.rect["y"] < band.rect["y"] < dot.rect["y"] < band.rect["y"] + band.rect["height"]


def test_printing_keeps_folded_code(show, browser):
    body = show(report())("body")[0]
    assert "def folded" not in body.text
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    printed = body.text
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})
    assert "def folded" in printed


def test_the_class_page_leads_from_a_mistake_to_its_place_in_a_report(show, browser, tmp_path):
    (tmp_path / "s #1.html").write_text(report(), encoding="utf-8")
    find = show(class_page())
    assert texts(find("dd")) == ["8", "7", "1 / 10", "2.56", "2"]
    assert [int(each.text) for each in find(".count")] == [3, 1, 0, 2, 0, 0, 0, 0, 0, 0, 1]
    assert "14% of 7" in find("#exercises")[0].text
    assert "stray.py" in find("#attention")[0].text
    assert list(
        zip(texts(find("#mistakes td.number")), texts(find("#mistakes h3")), strict=True)
    ) == [
        ("3", "A failure with no name"),
        ("2", "No discount"),
        ("1", "A rare one"),
        ("1", "Other failures with no name"),
    ]
    find("#mistakes summary")[1].click()
    assert texts(find("#mistakes [open] + .folded a")) == ["Student 1 (s1)", "Zoë (s2)"]
    find("#mistakes [open] + .folded a")[0].click()
    assert find("section:target h2")[0].text.startswith("td0")


def test_the_class_page_sorts_filters_and_searches(show):
    find = show(class_page())
    assert "3.12 2 days late" in find("#roll")[0].text
    assert "extended to 2027-03-04 17:00 UTC+02:00" in find("#roll")[0].text

    def ids():
        return " ".join(texts(find("#roll td:first-child")))

    find("#roll th")[0].click()
    assert ids() == "s13 s12 s11 s10 s4 s3 s2 s1"
    find("#roll th")[2].click()
    assert ids().endswith("s13 s1 s2 s3")
    find("#filter option[value^=failed]")[0].click()
    assert ids() == "s12 s11 s10 s13 s1 s2"
    find("body")[0].send_keys("/")
    find(":focus")[0].send_keys("zoe\n")
    assert (ids(), texts(find(":focus"))) == ("s2", ["s2"])


@pytest.mark.parametrize("render", [report, class_page])
def test_pages_fit_a_phone_and_load_and_run_nothing_of_a_student(show, browser, render):
    find = show(render(HOSTILE), width=390)
    assert "<script>" in find("body")[0].text
    assert browser.title.startswith("TD")
    assert browser.execute_script("return document.documentElement.scrollWidth") == 390
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert all(label.rect["height"] >= 12 for label in find("svg text") if label.text)
