"""For those who write a course: a new assignment to start from, and proofreading."""
