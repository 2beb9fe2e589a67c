"""Experiments that draw what a student's own functions do.

An assignment's experiments.py lists its own in `EXPERIMENTS`.
"""

from .episodes import Recorded
from .experiment import Experiment, Results, Run

__all__ = ["Experiment", "Recorded", "Results", "Run"]
