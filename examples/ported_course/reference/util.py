"""Small tools for the Pacman agents. There is nothing to change here."""

import random


class Counter(dict):
    """A dict in which a missing key has the value 0."""

    def __missing__(self, key):
        return 0


def flipCoin(p):
    """Return True with probability p."""
    return random.random() < p
