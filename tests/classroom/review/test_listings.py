"""A student's whole code, as the review shows it."""

import json

from grader.results import ExerciseResult, Place
from grader.review.listings import MOST_SHOWN, listings, prose_of


def test_a_notebook_opens_at_the_graded_cell_and_keeps_its_line_numbers():
    code = '\n\ndef f():\n    """<b>\n    """\n    return 1'
    cells = [{"cell_type": "markdown", "source": "Notes"}, {"cell_type": "code", "source": code}]
    files = {"a.py": b"x = 1", "hw.ipynb": json.dumps({"cells": cells}).encode()}
    result = ExerciseResult("f", "failed", [], "hw.ipynb, cell 2", 3, code.lstrip())
    result.look_at = [Place("hw.ipynb, cell 2", 6)]
    notebook, script = listings(files, result)
    (block,) = notebook.blocks
    assert (notebook.is_open, script.is_open, block.anchor, block.marked) == (True, False, 3, [6])
    assert "return" in block.lines[5] and "&lt;b&gt;" in block.lines[3]
    assert [passage.text for passage in prose_of(files)] == ["Notes"]


def test_unreadable_and_huge_files_are_shown_as_far_as_they_can_be():
    broken, huge = listings({"a.ipynb": b"<html>\xff", "b.py": b"x = 1\n" * MOST_SHOWN}, None)
    assert broken.blocks[0].lines[0].striptags().startswith("<html>")
    assert huge.is_cut and len("\n".join(huge.blocks[0].lines)) <= MOST_SHOWN
