"""The first cell of a released notebook, run with a stand-in for IPython's `%pip`."""

import hashlib
import importlib.metadata
from functools import partial
from types import SimpleNamespace

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager

from grader.course import find_course
from grader.errors import InputError
from grader.kit.installing import Installer, folder_url
from grader.student.worksheet import notebook_text

WHEEL = "rlgrade-1+kit.h0-py3-none-any.whl"


def first_cell(notebook):
    parsed = nbformat.reads(notebook.decode(), 4)
    nbformat.validate(parsed)
    return parsed.cells[0].source


def cell_for(name, url=None):
    assignment = find_course().assignment(name)
    notebook = Installer(WHEEL, b"kit", url).added_to(notebook_text([]).encode(), assignment)
    return first_cell(notebook)


@pytest.fixture
def pip_calls(tmp_path, monkeypatch):
    """Runs a cell in an empty folder, where only what is in `site` is installed."""
    (tmp_path / "notebooks").mkdir()
    monkeypatch.chdir(tmp_path / "notebooks")
    distributions = importlib.metadata.distributions

    def run(cell, site=tmp_path):
        calls = []
        shell = SimpleNamespace(run_line_magic=lambda _, line: calls.append(line.format(**names)))
        names = {"get_ipython": lambda: shell}
        with monkeypatch.context() as patch:
            only_there = partial(distributions, path=[str(site)])
            patch.setattr(importlib.metadata, "distributions", only_there)
            exec(TransformerManager().transform_cell(cell), names)
        return calls

    return run


def test_a_released_notebook_installs_only_what_is_missing(released, unpacked, pip_calls, tmp_path):
    cell = first_cell((released / "student/notebooks/01-returns.ipynb").read_bytes())
    [wheel] = released.glob("student/*.whl")
    assert pip_calls(cell, unpacked) == []
    with pytest.raises(RuntimeError, match="Upload rlgrade-"):
        pip_calls(cell)
    (tmp_path / wheel.name).touch()
    assert pip_calls(cell) == [f'install --quiet "../{wheel.name}" "tiny-steps>=1"']


def test_a_kit_without_the_assignment_is_replaced_from_the_url(unpacked, pip_calls):
    [call] = pip_calls(cell_for("07-bandits", folder_url("https://example.org/rl")), unpacked)
    digest = hashlib.sha256(b"kit").hexdigest()
    assert f'"https://example.org/rl/{WHEEL.replace("+", "%2B")}#sha256={digest}"' in call


def test_the_full_grader_is_never_replaced(pip_calls, tmp_path):
    (tmp_path / "rlgrade-1.dist-info").mkdir()
    (tmp_path / "rlgrade-1.dist-info/METADATA").write_text("Name: rlgrade\nVersion: 1\n", "utf-8")
    assert pip_calls(cell_for("01-returns")) == []


def test_a_shared_folder_is_a_place(tmp_path):
    assert folder_url(str(tmp_path / "the kit")) == f"{tmp_path.as_uri()}/the%20kit/"


@pytest.mark.parametrize(
    "place", ["", "kit", "https://", "https://a.org/x?dl=1", "https://$x", "https://a.org/k.whl"]
)
def test_a_place_that_cannot_work_is_refused(place):
    with pytest.raises(InputError, match="--kit-url"):
        folder_url(place)
