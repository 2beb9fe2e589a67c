"""Writes every figure into its assignment's folder."""

from pathlib import Path

from grader.disk import write_whole

from . import FIGURES
from .drawing import as_png

ASSIGNMENTS = Path(__file__).parents[2] / "assignments"

for (assignment, name), draw in FIGURES.items():
    print(write_whole(ASSIGNMENTS / assignment / "figures" / f"{name}.png", as_png(draw)))
