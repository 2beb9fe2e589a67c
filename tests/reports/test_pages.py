import os
import shutil
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.reports import charts
from grader.reports.class_page import Standing, render_class_page
from grader.reports.html import Review, render_report
from grader.results import Chart, CheckResult, ExerciseResult, Result

HOSTILE = "<script>document.title='run'</script><img src=x>\0\x1b[2J\ud800"
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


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
    return render_report(Result(1, [exercise], [text]), "TD", text, Review([text]))


def class_page(label="Student 1"):
    def standing(label, score, mistakes, attention=()):
        statuses = {} if score is None else {"td0": "passed" if score == 10 else "failed"}
        mistakes = [("td0", mistake) for mistake in mistakes]
        return Standing(label, "s #1.html", "graded", score, [score], statuses, mistakes, attention)

    students = [
        standing(label, 3, ["a-rare-one", "common"]),
        standing("Student 2", 3.9, ["common"]),
        standing("Student 3", 10, []),
        standing("Student 4", None, [], [f"Unreadable. {label}"]),
    ]
    explain = {"common": "It forgets gamma."}.get
    return render_class_page("TD", {"td0": 10}, students, explain, ["stray.py"])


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


@pytest.fixture(scope="module")
def browser():
    webdriver = pytest.importorskip("selenium.webdriver")
    program = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    if not (program and shutil.which("chromedriver")):
        pytest.skip("needs Chromium and chromedriver on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in FLAGS.split() + ["--no-sandbox"] * as_root:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def show(browser, tmp_path):
    def show(page, width=1280):
        (tmp_path / "page.html").write_text(page, encoding="utf-8")
        browser.set_window_size(width, 900)
        browser.get((tmp_path / "page.html").as_uri())
        return lambda selector: browser.find_elements("css selector", selector)

    return show


def test_the_report_shows_the_diagnosis_beside_the_code(show):
    find = show(report())
    assert find("#total")[0].text == "1.5 / 4.5"
    diagnosis, repeat, _ = find(".check")
    code = find(".source pre")[0]
    assert code.text.startswith("def td0():")
    assert code.rect["x"] > diagnosis.rect["x"] + diagnosis.rect["width"]
    assert "lacks gamma" in diagnosis.text
    assert "Waits its turn." in repeat.text
    (dot,), (cross,), (band, _) = find("circle"), find(".outside"), find(".band")
    assert cross.rect["y"] < band.rect["y"] < dot.rect["y"] < band.rect["y"] + band.rect["height"]


def test_the_class_page_leads_from_a_mistake_to_a_report(show, browser, tmp_path):
    (tmp_path / "s #1.html").write_text(report(), encoding="utf-8")
    find = show(class_page())
    assert [each.text for each in find("dd")] == ["4", "3", "3.9 / 10", "5.63", "2"]
    assert [int(each.text) for each in find(".count")] == [0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 1]
    assert "33% of 3" in find("#exercises")[0].text
    assert "stray.py" in find("#attention")[0].text
    assert [each.text for each in find("#mistakes p")] == ["It forgets gamma.", "A rare one"]
    find("#mistakes summary")[0].click()
    assert [a.text for a in find("#mistakes details[open] a")] == ["Student 1", "Student 2"]
    find("#mistakes a")[0].click()
    assert browser.title == "TD: Student 1"


@pytest.mark.parametrize("render", [report, class_page])
def test_pages_fit_a_narrow_screen_and_load_and_run_nothing(show, browser, render):
    find = show(render(HOSTILE), width=400)
    assert "<script>" in find("body")[0].text
    assert browser.title.startswith("TD")
    assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
