"""One-way derivation of seeds, so that no seed reveals its parent or its siblings."""

import hashlib
import os


def derive(*parts: object) -> int:
    """Return a seed of 48 bits, which JSON readers and spreadsheets hold exactly."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=6).digest(), "big")


def fresh_seed() -> int:
    """Return a random seed that is short enough to type again."""
    return derive(os.urandom(16)) % 10**9
