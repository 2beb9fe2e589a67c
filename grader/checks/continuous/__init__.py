"""Continuous actions: the replay of normal draws, their test, and its wording."""
