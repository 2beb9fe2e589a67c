"""A course as it stands on disk: its assignments, reference, known mistakes and stubs."""

from .discovery import find_course
from .model import Assignment, Course, Exercise, assignments_of, load_course

__all__ = ["Assignment", "Course", "Exercise", "assignments_of", "find_course", "load_course"]
