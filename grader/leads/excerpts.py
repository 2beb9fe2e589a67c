"""The student's code that a report shows beside their function."""

from __future__ import annotations

from ..results import Excerpt, Place
from ..submission import Answer
from ..submission.syntax import ProblemAtLine

# A result is stored for every student, so a pasted table of data must not be copied into each.
MAX_HELPERS = 30
MAX_HELPER_LENGTH = 20_000


def helpers_of(answer: Answer) -> list[Excerpt]:
    """Return the other top-level statements that the function seems to use, less imports."""
    if answer.problem or not answer.started:
        return []
    helpers = [
        Excerpt(statement.cell.label, statement.first_line, statement.code[:MAX_HELPER_LENGTH])
        for statement in answer.build.used
        if not statement.is_import
    ]
    return [h for h in helpers if (h.file, h.line) != (answer.file, answer.line)][:MAX_HELPERS]


def syntax_errors(answer: Answer) -> list[Place]:
    """Return the places at which the function, or code that it uses, does not compile."""
    problems = [(answer.file, answer.line, answer.problem)]
    if not answer.problem:
        problems = [(each.cell.label, each.first_line, each.problem) for each in answer.build.used]
    return [
        Place(file, problem.line if isinstance(problem, ProblemAtLine) else first)
        for file, first, problem in problems
        if problem
    ]
