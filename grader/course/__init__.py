"""A course as it stands on disk: its assignments, reference, known mistakes and stubs."""

from .loading import Assignment, Course, Exercise, find_course, load_course

__all__ = ["Assignment", "Course", "Exercise", "find_course", "load_course"]
