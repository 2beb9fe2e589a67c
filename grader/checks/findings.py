"""The findings that several kinds of check report in the same words."""

from __future__ import annotations

from ..general_mistakes import WRONG_FORM
from .base import Finding
from .runs import Run
from .values import FormError
from .wording import called_with, experience


def about_call(
    run: Run, message: str, mistake: str | None = None, *, disagreement: bool = False
) -> Finding:
    """Return a finding that shows the message, and then the run's arguments."""
    return Finding(
        lambda: f"{message}\n\n{called_with(run)}", run, mistake, disagreement=disagreement
    )


def malformed(run: Run, error: FormError) -> Finding:
    """Return the finding for a result of the wrong type or shape."""
    return about_call(run, f"Your function returned {error}.", WRONG_FORM)


def impossible_steps(run: Run) -> Finding:
    """Return the finding for a trajectory that the solution could not have produced."""
    text = "Your code took steps that the docstring's rule could not have taken."
    return Finding(lambda: f"{text}\n\n{experience(run.tape)}", run, disagreement=True)
