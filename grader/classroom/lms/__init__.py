"""Reads what a learning management system (LMS) gives: downloads, sheets and dates.

`download` and `layouts` find each student's files. `sheets` reads a table, `columns` and
`mark_columns` say what its columns hold, and `roster` gives its people. `matching` pairs the two.
"""
