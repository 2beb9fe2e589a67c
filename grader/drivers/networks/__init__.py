"""Drivers for exercises with networks. Only `live.py` imports torch, and only once one is run."""
