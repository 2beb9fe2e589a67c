"""The result record as people read it: in a terminal, as a report, and for a whole class."""
