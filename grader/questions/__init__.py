"""Written and numeric questions: what a course asks, and where a submission answers it."""

from .answers import Answer, Answers, find_answers
from .attachments import Attachment
from .documents import Passage
from .model import Question, course_questions, printed_questions, prompts_of, questions_of

__all__ = [
    "Answer",
    "Answers",
    "Attachment",
    "Passage",
    "Question",
    "course_questions",
    "find_answers",
    "printed_questions",
    "prompts_of",
    "questions_of",
]
