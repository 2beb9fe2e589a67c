"""Grades a download into a gradebook.

`class_run` makes `jobs` of what the gradebook lacks, for the `local` cores or a `cluster`.
"""
