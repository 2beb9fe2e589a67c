"""The text that sets a question and makes room for its answer, in a notebook or a Markdown file.

All of it is visible text, since editors and cleaners strip a notebook's metadata.
"""

from __future__ import annotations

from collections.abc import Sequence

from .model import Question

WRITE_HERE = "Write your answer here."
NUMBER_HERE = "Write one number here."
CELL_ID_PREFIX = "answer-"

HOW_TO = """\
Keep the headings, and write below each "Answer". You can also answer in a picture or a PDF: link
to it from your answer, or name it after the question, such as `{name}.pdf`, and hand it in too."""
PRACTICE_ONLY = 'These are for practice, and carry no points. Write below each "Answer".'


def question_text(question: Question) -> str:
    """Return a question's heading and prompt, in Markdown."""
    if question.points:
        worth = f"{question.points:g} {'point' if question.points == 1 else 'points'}"
    else:
        worth = "practice"
    quoted = "\n".join(f"> {line}".rstrip() for line in question.prompt.splitlines())
    return f"### Question `{question.name}` ({worth})\n\n{quoted}"


def answer_text(question: Question) -> str:
    """Return the label and the placeholder of a question's answer, in Markdown."""
    unit = f" (in {question.unit})" if question.unit else ""
    placeholder = NUMBER_HERE if question.is_numeric else WRITE_HERE
    return f"**Answer to `{question.name}`{unit}:**\n\n*{placeholder}*"


def introduction(questions: Sequence[Question]) -> str:
    """Return the text that stands above an assignment's questions."""
    if not any(question.points for question in questions):
        return f"## Questions\n\n{PRACTICE_ONLY}"
    return f"## Questions\n\n{HOW_TO.format(name=questions[0].name)}"


def answers_path(assignment: str) -> str:
    """Return where a workspace keeps an assignment's answers.

    It lies beside the code, so that whoever hands in that folder hands in the answers.
    """
    return f"exercises/{assignment}-answers.md"


def answers_file(title: str, questions: Sequence[Question]) -> str:
    """Return the Markdown file in which to answer one assignment's questions."""
    parts = [text for each in questions for text in (question_text(each), answer_text(each))]
    return "\n\n".join([f"# {title}", introduction(questions), *parts]) + "\n"
