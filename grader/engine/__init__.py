"""Submission in, result out. Every interface grades through here, so all give one verdict."""

from .grading import grade_exercise, grade_submission

__all__ = ["grade_exercise", "grade_submission"]
