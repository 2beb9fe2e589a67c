"""For those who write a course: a copy to edit, a new assignment, and proofreading."""
