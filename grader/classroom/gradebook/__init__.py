"""The store of a class's results and manual changes, and the marks that follow from them.

`book` reads and writes the `records` in the `database`. `enrolment` joins them with the roster into
`students`, and `finals` applies `lateness`. `overrides` and `importing` make manual changes.
"""
