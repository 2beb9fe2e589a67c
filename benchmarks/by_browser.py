"""Gives marks as a marker does: by keyboard, in Chromium, through `grade review`."""

import os
import shutil
import subprocess
import sys

from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


def mark_in_browser(folder, ids, score, comment):
    """Search for each student, and mark their first exercise. The server is then killed."""
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or shutil.which("google-chrome")
    for flag in FLAGS.split():
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    command = [sys.executable, "-m", "grader", "review"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            with webdriver.Chrome(options, service) as browser:
                browser.get(server.stdout.readline().split()[-1].decode())
                for id in ids:
                    _press(browser, "/", id, Keys.ENTER, Keys.ENTER)
                    _press(browser, "]")
                    _press(browser, "m", str(score), Keys.ESCAPE, "c", comment, Keys.ESCAPE, "h")
        finally:
            server.kill()


def _press(browser, *keys):
    """Press keys, and wait for the page that follows."""
    browser.execute_script("window.old = true")
    for each in keys:
        browser.switch_to.active_element.send_keys(each)
    is_new = "return !window.old && document.readyState == 'complete'"
    WebDriverWait(browser, 60, 0.02).until(lambda _: browser.execute_script(is_new))
