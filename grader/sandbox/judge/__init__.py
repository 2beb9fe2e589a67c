"""The judge's side of the sandbox: starts children, monitors them, and validates replies."""
