"""Drivers for exercises with networks. `live` and `serving` import torch, and are loaded on use."""
