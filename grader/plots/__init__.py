"""Experiments that draw what a student's own functions do.

An assignment's experiments.py lists its own in `EXPERIMENTS`.
"""

from .episodes import Recorded
from .experiment import Experiment, Results, Run
from .learning_curves import LearningCurve, draw_learning_curves
from .networks import perceptron

__all__ = [
    "Experiment",
    "LearningCurve",
    "Recorded",
    "Results",
    "Run",
    "draw_learning_curves",
    "perceptron",
]
