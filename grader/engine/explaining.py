"""Adds leads to the result of the attempt that counts. They never move a point."""

from __future__ import annotations

from functools import partial

from ..leads.excerpts import syntax_errors
from ..leads.investigation import Investigation
from ..leads.ranking import MAX_PLACES
from ..sandbox.host import Sandbox
from ..submission import Answer
from .keys import key_for
from .loading import Attempt


def add_leads(attempt: Attempt, answer: Answer, sandbox: Sandbox) -> None:
    """Add the lines to look at to the attempt's result.

    The mark is known by now, so a failure here only leaves the report without leads.
    """
    result = attempt.result
    try:
        if attempt.fault and attempt.fault.kind == "broken_file":
            result.look_at = syntax_errors(answer)[:MAX_PLACES]
        elif result.status == "failed":
            investigate(attempt, answer, sandbox).add_leads(result)
    except Exception as error:
        result.notes.append(f"(The search for the lines to look at failed: {error!r}.)")


def investigate(attempt: Attempt, answer: Answer, sandbox: Sandbox) -> Investigation:
    """Return the investigation of a failed attempt, which has not gathered anything yet."""
    assert attempt.trial
    key, runner = key_for(attempt.trial.exercise), attempt.runner
    open_child = partial(sandbox.open, helpers=attempt.helpers)
    return Investigation(
        attempt.trial, answer.build, runner.program, open_child, key.right, key.sources
    )
