"""The smallest problem on which control methods show real learning."""

from .table import Table


def fork() -> Table:
    """Return a problem with two decisions.

    From state 0, end at once for 0.5, or probably go on to state 1 and choose 2 or -1 there.
    """
    return Table(
        outcomes=[
            [[(0.8, 1, 0.0, False), (0.2, 2, 1.0, True)], [(1.0, 2, 0.5, True)]],
            [[(1.0, 2, 2.0, True)], [(1.0, 2, -1.0, True)]],
            [[(1.0, 2, 0.0, True)], [(1.0, 2, 0.0, True)]],
        ],
        start=[1.0, 0.0, 0.0],
        noise=0.5,
    )
