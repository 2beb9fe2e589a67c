"""Drivers: the code that uses a class or a network, both in the child and in the judge."""
