"""Turns whatever a student hands in into programs, without running any of it."""

from .answers import Answer, Submission
from .files import read_files

__all__ = ["Answer", "Submission", "read_files"]
