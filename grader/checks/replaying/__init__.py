"""Stands in for a reference's sources of randomness while it is replayed. See docs/draws.md."""
