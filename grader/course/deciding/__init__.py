"""Rewrites a reference so that a replay can follow its draws. See docs/draws.md."""
