"""Finds submissions that are alike. It changes no mark.

`shingles` hashes each answer, `comparison` weighs pairs, and `listing` stores and shows them.
"""
