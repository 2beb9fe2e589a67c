"""Discrete draws: their test, and the wording of its failure."""
