"""What a student's kit has in place of the reference: its answers on a fixed pool of cases."""
