"""Writes the files that people and the LMS read.

`publishing` keeps the `tables` and pages up to date. `export` adds the `upload` and the `feedback`.
"""
