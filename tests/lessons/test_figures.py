import re
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

from grader.course import load_course
from grader.student.lessons import figures_of, require_figures
from scripts.figures import FIGURES
from scripts.figures.drawing import as_png

ASSIGNMENTS = load_course(Path(__file__).parents[2]).assignments
LARGEST_FIGURE = 20_000  # bytes: each student's notebook holds a copy


@pytest.mark.parametrize("assignment", ASSIGNMENTS, ids=lambda each: each.name)
def test_a_lesson_shows_the_small_described_figures_that_the_script_draws(assignment):
    require_figures(assignment)
    drawn = {name: draw for (folder, name), draw in FIGURES.items() if folder == assignment.name}
    shown = figures_of(assignment)
    assert shown and set(shown) == {f"figures/{name}.png" for name in drawn}
    assert len(list(assignment.folder.glob("figures/*"))) == len(shown)
    assert all(len(alt.split()) > 10 for alt in re.findall(r"!\[(.*?)\]", assignment.lesson()))
    for name, draw in drawn.items():
        stored = shown[f"figures/{name}.png"]
        assert len(stored) < LARGEST_FIGURE
        # The pixels differ between versions of Matplotlib and of its fonts.
        assert Image.open(BytesIO(stored)).size == Image.open(BytesIO(as_png(draw))).size
