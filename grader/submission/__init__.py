"""Turns whatever a student hands in into programs, without running any of it."""

from .answers import Answer, Submission
from .files import read_files
from .program import Loaded, Program

__all__ = ["Answer", "Loaded", "Program", "Submission", "read_files"]
