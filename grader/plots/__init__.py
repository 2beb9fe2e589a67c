"""Experiments that draw what a student's own functions do.

An assignment's experiments.py lists its own in `EXPERIMENTS`.
"""

from .experiment import Experiment, Results, Run
from .recorded import Recorded

__all__ = ["Experiment", "Recorded", "Results", "Run"]
