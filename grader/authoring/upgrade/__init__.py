"""`grade upgrade`: brings an instructor's copy of the course up to date with this release.

`planning` compares three versions of each file: the copy's, the release's, and the `base` that the
copy was made from. `validation` holds back any change with which the course would not load,
and `applying` writes the rest.
"""
