import base64
import re
import subprocess
from contextlib import contextmanager

import pytest

from grader.review.server import create_app
from grader.review.state import Classroom

HOSTILE = "<script>document.title='run'</script><img src=x onerror=alert(1)>"
QUESTIONS = """format = 1
[bias]
points = 3
prompt = "Why is the largest estimate biased?"
rubric = [{ text = "Names the bias", points = 2 }, { text = "Gives an example", points = 1 }]
"""
PICTURE = base64.b64decode(  # one pixel
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)


@pytest.fixture
def course(desk):
    """Two exercises and a written question. s2, s3 and the team of s5 and s6 fail alike."""
    crashes = desk.RIGHT.replace("x ** 2", f"x.squared()  # {HOSTILE}")
    desk.hand_in({"s1.py": desk.RIGHT, "s2.py": crashes, "Team A.py": crashes})
    answer = f"**Answer to `bias`:**\n\nNoise wins. {HOSTILE}\n![](sketch.png)"
    desk.hand_in({"s3/s3.py": crashes, "s3/answers.md": answer, "s3/sketch.png": PICTURE})
    drawing = "<svg xmlns='http://www.w3.org/2000/svg'><script>window.ran = true</script></svg>"
    desk.hand_in({"s3/bias.svg": drawing, "s3/scan.pdf": "%PDF-1.4"})
    desk.write("assignments/hw1/questions.toml", QUESTIONS)
    desk.write("roster.csv", "id,name,group\ns1,One,\ns2,Two,\ns3,,\ns4,,\ns5,,Team A\ns6,,Team A")
    desk.grade("--roster=roster.csv")
    return desk


class Marker:
    """A person at a browser, less the browser."""

    def __init__(self, app, name):
        self.client = app.test_client()
        self.client.get("/?token=secret")
        self.send("/marker", self.form("/"), marker=name)

    def read(self, address):
        reply = self.client.get(address, follow_redirects=True)
        assert reply.status_code == 200, reply.text
        return reply.text

    def form(self, address):
        return self.fields(self.read(address))

    @staticmethod
    def fields(page):
        """What the page's forms would send if nothing were touched."""
        fields = {}
        for tag in re.findall(r"<input[^>]*>", page):
            found = dict(re.findall(r'([\w-]+)="([^"]*)"', tag))
            if "name" in found and (found.get("type") != "checkbox" or " checked" in tag):
                values = fields.setdefault(found["name"], [])
                values += [] if found.get("value", "on") in values else [found.get("value", "on")]
        fields["comment"] = re.findall(r"(?s)<textarea[^>]*>(.*?)</textarea>", page)
        return fields | {"then": ""}

    def send(self, address, form, code=303, **edits):
        reply = self.client.post(address, data=form | edits)
        assert reply.status_code == code, reply.text
        return reply.text

    def save(self, address, code=303, **edits):
        return self.send(address, self.form(address), code, **edits)


@pytest.fixture
def app(course):
    app = create_app(Classroom(course.folder / "marks"), "secret")
    app.testing = True
    return app


@pytest.fixture
def markers(app):
    return Marker(app, "A"), Marker(app, "B")


@pytest.fixture
def serving(course):
    @contextmanager
    def serving():
        """Runs the real command, and gives its process and its address."""
        command = [*course.COMMAND, "review", "--out", "marks"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
            try:
                yield process, process.stdout.readline().split()[-1]
            finally:
                process.terminate()

    return serving
