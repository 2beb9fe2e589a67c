"""Marking by hand in a real browser, against the real command."""

import pytest

CONTROL, ENTER, ESCAPE = "\ue009", "\ue007", "\ue00c"  # WebDriver's codes


@pytest.fixture
def find(browser):
    browser.set_width(1400)
    return lambda selector: browser.find_element("css selector", selector)


@pytest.fixture
def press(browser):
    from selenium.webdriver.support.wait import WebDriverWait

    def press(*keys, click=None):
        """Presses keys or clicks, and waits for the page that follows."""
        browser.execute_script("window.old = true")
        for each in keys:
            browser.switch_to.active_element.send_keys(each)
        if click:
            click.click()
        is_new = "return !window.old && document.readyState == 'complete'"
        WebDriverWait(browser, 60, 0.02).until(lambda _: browser.execute_script(is_new))
        return browser.title

    return press


def test_a_class_is_marked_by_keyboard_and_a_kill_loses_nothing(
    course, serving, browser, find, press
):
    with serving() as (server, address):
        assert address.startswith("http://127.0.0.1:")
        browser.get(address)
        assert "token" not in browser.current_url
        assert press(click=find("#exercises a[href*=failed]")) == "Two (s2): square"
        assert "def double" in find("#work").text and "<script>" in find("#work").text
        assert press("j") == "s3: square"
        assert press("m", "1,5", ESCAPE, "c", "jk 1", CONTROL + ENTER) == "s5: square"
        assert press("k") == "s3: square"
        assert "jk 1" in find("#history").text
        assert press("]") == "s3: bias"
        assert find(".answer").text.startswith("Noise wins. <script>")
        assert find("#work img").get_property("naturalWidth") == 1
        find("body").send_keys("12")
        assert find("[name=score]").get_attribute("placeholder") == "3"
        assert press("2", "j") == "s5: bias"
        assert press("a", "Too brief\t-0.5", ESCAPE, "1", "s") == "s5: bias"
        assert find("#total").text == "5.5 / 13"
        assert press("j") == "One (s1): bias"
        assert press("0", "j") == "Two (s2): bias"
        server.kill()
    with serving() as (server, address):
        browser.get(address)
        assert find("#roll tbody tr:nth-child(3) b").text == "7.5"
        browser.get(address.partition("?")[0] + "file?id=s3&name=bias.svg")
        assert (find(":root").tag_name, browser.execute_script("return window.ran")) == (
            "svg",
            None,
        )
    course.run("export")
    marks = course.scores("marks/final.csv")
    assert marks == {"s1": "10", "s2": "", "s3": "7.5", "s4": "", "s5": "5.5", "s6": "5.5"}


def test_a_group_and_a_rubric_are_changed_by_mouse_on_a_phone(
    course, serving, browser, find, press
):
    def fits():
        return browser.execute_script("return document.documentElement.scrollWidth") == 390

    with serving() as (_, address):
        browser.set_width(390)
        browser.get(address)
        assert fits()
        press(click=find("#mistakes .button"))
        find("[name=new_text]").send_keys("Right idea\t2")
        find("[name=members][value=s6]").click()
        press(click=find(".primary"))
        assert fits()
        press(click=find("#marks a[href^='/rubric']"))
        find("[name=points]").clear()
        find("[name=points]").send_keys("3")
        press(click=find(".rubric-item button"))
        assert fits()
        assert press(click=find("header .button")) == "Two (s2): square"
        assert fits() and find("[name=items]").is_selected()
    course.run("override", "s1", "--comment=Fine")
    squares = [row["square"] for row in course.table().values()]
    assert squares == ["6", "3", "3", "", "3", "0"]
    assert "Right idea" in course.read("marks/reports/s2.html")
