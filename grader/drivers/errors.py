"""What a driver raises when a method's answer cannot be used."""


class IllegalActionError(Exception):
    """A method returned something that is not one of the actions that it could choose."""
