"""Proves a course's checks fair and sharp."""
