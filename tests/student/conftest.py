import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from click.testing import CliRunner
from jupyter_client.manager import start_new_kernel

from grader.cli import main
from grader.course import load_course
from grader.course.discovery import builtin_root
from grader.sandbox.host import Sandbox

SOLUTIONS = Path(__file__).parent.parent / "solutions" / "right" / "book_lists"


@pytest.fixture(scope="session")
def course():
    return load_course(builtin_root())


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as box:
        yield box


@pytest.fixture
def grade():
    return lambda *words: CliRunner().invoke(main, [*map(str, words)])


@pytest.fixture
def workspace(tmp_path, monkeypatch, grade):
    """Made for the first assignment, and the working folder."""
    monkeypatch.chdir(tmp_path)
    assert grade("init", "my work", "--assignment", "1").exit_code == 0
    monkeypatch.chdir(tmp_path / "my work")
    return tmp_path / "my work"


@pytest.fixture
def solve(workspace):
    """Puts right answers in a file of the workspace, with pairs of replacements."""

    def solve(module, *edits):
        text = (SOLUTIONS / f"{module}.py").read_text(encoding="utf-8")
        for old, new in edits:
            assert old in text
            text = text.replace(old, new, 1)
        path = workspace / "exercises" / f"{module}.py"
        path.write_text(text, encoding="utf-8")
        return path

    return solve


class Kernel:
    """A real kernel, driven as JupyterLab drives it."""

    def __init__(self, folder):
        self.manager, self.client = start_new_kernel(cwd=str(folder))

    def start(self, code, cell=None):
        content = {"code": code, "silent": False, "stop_on_error": False}
        request = self.client.session.msg("execute_request", content, metadata={"cellId": cell})
        self.client.shell_channel.send(request)
        return request["header"]["msg_id"]

    def outputs(self, request):
        """Yields each output of a run as it comes, those that are later replaced included."""
        while True:
            message = self.client.get_iopub_msg(timeout=120)
            content = message["content"]
            if message["parent_header"].get("msg_id") != request:
                continue
            if content.get("execution_state") == "idle":
                return
            if message["msg_type"] == "error":
                yield {"text/plain": "\n".join(content["traceback"])}
            elif "data" in content:
                yield content["data"]

    def run(self, code, cell=None):
        """Returns the text that the cell ends by showing."""
        shown = [output["text/plain"] for output in self.outputs(self.start(code, cell))]
        return shown[-1] if shown else ""

    def close(self):
        self.client.stop_channels()
        self.manager.shutdown_kernel()


@pytest.fixture
def start_kernel(monkeypatch):
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    with ExitStack() as stack:

        def start(folder):
            kernel = Kernel(folder)
            stack.callback(kernel.close)
            kernel.run("from grader.student import notebook as grade")
            return kernel

        yield start


@pytest.fixture
def own_course(tmp_path):
    """An instructor's course of one assignment."""
    root = tmp_path / "Kurs für 2027"
    shutil.copytree(builtin_root() / "reference", root / "reference")
    shutil.copytree(builtin_root() / "assignments/01-returns", root / "assignments/01-own")
    (root / "course.toml").write_text('format = 1\ntitle = "Own course"\n', encoding="utf-8")
    return root
