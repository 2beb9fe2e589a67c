"""Shows a student where a failure comes from. Leads word a report, and never move a point."""
