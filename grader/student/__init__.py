"""The student's side: workspaces, notebooks, hints, watching, pytest, and handing in."""
