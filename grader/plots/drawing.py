"""Turns an experiment's results into a picture, in one style for all."""

from __future__ import annotations

from io import BytesIO
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from ..errors import course_error
from .experiment import Experiment, Results

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
COLORS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]
STYLE = {
    "axes.edgecolor": "0.55",
    "axes.prop_cycle": f"cycler(color={COLORS})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "figure.constrained_layout.h_pad": 0.1,
    "figure.constrained_layout.w_pad": 0.12,
    "figure.titlesize": 14,
    "figure.titleweight": "bold",
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "xtick.color": "0.35",
    "ytick.color": "0.35",
}


def draw(experiment: Experiment, results: Results, source: Path) -> bytes:
    """Return the picture as a PNG. Errors are placed in `source`, the experiment's file."""
    picture = BytesIO()
    with rc_context(STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(10, 4.6), layout="constrained")
        figure.suptitle(experiment.description)
        try:
            experiment.draw(figure, results)
            figure.savefig(picture, format="png", dpi=140)
        except Exception as error:
            raise course_error(error, source) from error
    return picture.getvalue()
