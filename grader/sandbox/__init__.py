"""Runs student code in a process of its own, and brings back plain data."""
