"""`grade release`: the student kit, and the autograder for Gradescope."""
